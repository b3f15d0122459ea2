package kernel

import (
	"encoding/binary"
	"slices"
)

// searchBytes is how many bytes of a needle are compared.
const searchBytes = 8

// Needle is a text to search for, without regard to ASCII case.
type Needle struct {
	// The generator in gen/ relies on the layout of these two.
	bytes  [searchBytes]uint64 // each eight times over, with caseBits set
	places [searchBytes]uint64
}

const eachByte, caseBits, topBits = 0x0101010101010101, 0x20 * eachByte, 0x80 * eachByte

// NewNeedle prepares a text that is not empty.
func NewNeedle(text string) *Needle {
	n := new(Needle)
	for i := range searchBytes {
		place := i * (len(text) - 1) / (searchBytes - 1)
		n.bytes[i], n.places[i] = uint64(text[place])*eachByte|caseBits, uint64(place)
	}
	return n
}

// Suspects marks where in text the needle may start, and each byte outside ASCII.
// It may mark other places too. Place i is bit i%32 of word i/32. It reuses marks.
func (n *Needle) Suspects(marks []uint32, text []byte) []uint32 {
	words := (len(text) + 31) / 32
	marks = slices.Grow(marks[:0], words)[:words]
	whole := max(0, len(text)-int(n.places[searchBytes-1])) / 32
	if whole > 0 {
		n.mark(marks[:whole], text)
	}
	for i := whole; i < words; i++ {
		marks[i] = ^uint32(0) >> max(0, 32*(i+1)-len(text))
	}
	return marks
}

func (n *Needle) markPortable(marks []uint32, text []byte) {
	clear(marks)
	for at := 0; at < 32*len(marks); at += 8 {
		var differ uint64
		for i, place := range &n.places {
			differ |= binary.LittleEndian.Uint64(text[at+int(place):]) | caseBits ^ n.bytes[i]
		}
		tops := (^(differ&^topBits + (topBits - eachByte) | differ) | binary.LittleEndian.Uint64(text[at:])) & topBits
		marks[at/32] |= uint32(tops*0x0002040810204081>>56) << (at % 32)
	}
}
