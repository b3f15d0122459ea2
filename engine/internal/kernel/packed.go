package kernel

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// Packed is a dense block with its zero bytes left out. At 5% it is under half
// the size of either a dense block or an array, and one instruction expands 64
// bytes of it, so a scan that is bound by memory runs twice as fast.
//
//	masks    1,024 bytes: bit i (lowest first) says that dense byte i is not zero
//	ranks    16 uint16s: how many mask bits precede each 64 bytes of masks
//	bytes    the dense bytes that are not zero
//	padding  64 bytes, which vector loads may run into, and one more to an even size
//
// The slice may go on past the padding.
type Packed []byte

const (
	maskBytes     = BlockBytes / 8
	packedHeader  = maskBytes + 2*maskBytes/64
	packedPadding = 64
)

// PackedSize returns the size of a packed block with that many bytes in use.
func PackedSize(usedBytes int) int { return (packedHeader + usedBytes + packedPadding + 1) &^ 1 }

// AppendPacked appends the packed form of d.
func AppendPacked(dst []byte, d *Dense) []byte {
	start := len(dst)
	dst = slices.Grow(dst, PackedSize(BlockBytes))
	p := Packed(dst[start : start+PackedSize(BlockBytes)])
	used := pack(p, d)
	rank := 0
	for at := 0; at < maskBytes; at += 64 {
		binary.LittleEndian.PutUint16(p[maskBytes+at/32:], uint16(rank))
		rank += onesIn(p[at : at+64])
	}
	clear(p[packedHeader+used : PackedSize(used)])
	return dst[:start+PackedSize(used)]
}

// packPortable fills in p's masks and bytes, and returns how many bytes are used.
func packPortable(p Packed, d *Dense) (used int) {
	out := p[packedHeader:]
	for i := range maskBytes {
		var mask byte
		for j, b := range d[i*8 : i*8+8] {
			isUsed := (int(b) + 255) >> 8
			out[used] = b
			used += isUsed
			mask |= byte(isUsed) << j
		}
		p[i] = mask
	}
	return used
}

// Size returns the length of the packed block that p starts with.
func (p Packed) Size() int {
	return PackedSize(p.rank(BlockBytes-1) + int(p[maskBytes-1]>>7))
}

// Has reports whether an offset is set.
func (p Packed) Has(offset uint16) bool {
	at := int(offset >> 3)
	return p[at>>3]>>(at&7)&1 != 0 && p[packedHeader+p.rank(at)]&bit(offset) != 0
}

// PrefetchRanks starts loading what Has reads after the mask.
func (p Packed) PrefetchRanks() { PrefetchValue(&p[maskBytes]) }

// rank returns how many of the dense bytes before the given one are in use.
func (p Packed) rank(at int) int {
	line, word := at>>9, at>>6
	below := binary.LittleEndian.Uint64(p[word*8:]) & (1<<(at&63) - 1)
	return int(binary.LittleEndian.Uint16(p[maskBytes+line*2:])) + onesIn(p[line*64:word*8]) + bits.OnesCount64(below)
}

func onesIn(words []byte) (n int) {
	for ; len(words) >= 8; words = words[8:] {
		n += bits.OnesCount64(binary.LittleEndian.Uint64(words))
	}
	return n
}
