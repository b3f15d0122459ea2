package kernel

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"
	"sync"
)

const (
	// MaxLine is the longest line: 8 bytes, a number of 10 digits, and 4 bytes.
	MaxLine = 8 + 10 + 4
	// LinesSlack is how far past the last line AppendLines may write.
	LinesSlack = 64
	// A myriad is the numbers that share all but their last four digits.
	myriad = 10_000
)

// linePattern is a line of a myriad, with zeros for the last four digits.
type linePattern struct {
	text            [32]byte
	digitsAt, width int
}

// AppendLines appends each set bit's number in decimal, between before (up to 8
// bytes) and after (up to 4). The bits are in Redis's order, and numbered from
// first, which is a multiple of 8.
func AppendLines(text []byte, first uint32, data []byte, before, after string) []byte {
	var w lineWriter
	for len(data) > 0 {
		start := int(first % myriad)
		piece := data[:min(len(data), (myriad-start)/8)]
		if first < myriad {
			text = appendShortLines(text, start, piece, before, after)
		} else {
			var p linePattern
			head := strconv.AppendUint(append(p.text[:0], before...), uint64(first/myriad), 10)
			p.digitsAt, p.width = len(head), len(append(append(head, "0000"...), after...))
			text = slices.Grow(text, 8*len(piece)*p.width+LinesSlack)
			text = text[:len(text)+p.width*w.write(text[len(text):cap(text)], start, piece, &p)]
		}
		first, data = first+8*uint32(len(piece)), data[len(piece):]
	}
	return text
}

// appendShortLines is for the first myriad, whose numbers differ in length.
func appendShortLines(text []byte, start int, data []byte, before, after string) []byte {
	for i := range 8 * len(data) {
		if data[i/8]&(0x80>>(i%8)) != 0 {
			text = append(strconv.AppendInt(append(text, before...), int64(start+i), 10), after...)
		}
	}
	return text
}

// fourDigits has a byte for each digit of the numbers in a myriad.
var fourDigits = sync.OnceValue(func() *[myriad + 64]uint32 {
	table := new([myriad + 64]uint32)
	for n := range uint32(myriad) {
		table[n] = n/1000 | n/100%10<<8 | n/10%10<<16 | n%10<<24
	}
	return table
})

// writeLinesPortable writes the lines of a myriad from its number start on, and
// returns how many. A line is two fixed stores, which the next one overlaps.
func writeLinesPortable(text []byte, start int, data []byte, p *linePattern) int {
	head, tail := [16]byte(p.text[:]), binary.LittleEndian.Uint64(p.text[p.digitsAt:])
	digits, digitsAt, width, n := fourDigits()[start:], p.digitsAt&15, p.width, 0
	for i := 0; i < len(data); i += 8 {
		var word uint64
		if len(data)-i >= 8 {
			word = binary.BigEndian.Uint64(data[i:])
		} else {
			var last [8]byte
			copy(last[:], data[i:])
			word = binary.BigEndian.Uint64(last[:])
		}
		these := (*[64]uint32)(digits[8*i:])
		for word = bits.Reverse64(word); word != 0; word &= word - 1 {
			line := (*[24]byte)(text[n : n+24])
			*(*[16]byte)(line[:]) = head
			binary.LittleEndian.PutUint64(line[digitsAt:], tail|uint64(these[bits.TrailingZeros64(word)&63]))
			n += width
		}
	}
	return n / width
}
