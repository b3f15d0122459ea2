package export

import (
	"encoding/binary"
	"math/bits"
)

const eachLane = 0x0001_0001_0001_0001

// setBits lists the set bits of each byte from the highest on, in 16-bit lanes.
var setBits = func() (table [256]struct {
	lanes [2]uint64
	count uint64
}) {
	for b := range table {
		for bit, entry := uint64(0), &table[b]; bit < 8; bit++ {
			if b&(0x80>>bit) != 0 {
				entry.lanes[entry.count/4] |= bit << (entry.count % 4 * 16)
				entry.count++
			}
		}
	}
	return table
}()

// offsetList has room for the offsets in a stretch, at two bytes each.
type offsetList [2 * (1024 + 8)]byte

// of lists the set bits of part of a stretch, which starts at the offset first.
// A table stands in for a loop over the bits, whose end could not be predicted.
func (l *offsetList) of(data []byte, first uint32) []byte {
	base, n := uint64(first)*eachLane, uint64(0)
	for _, b := range data {
		entry, to := &setBits[b], l[2*(n%1024):]
		binary.LittleEndian.PutUint64(to, entry.lanes[0]+base)
		binary.LittleEndian.PutUint64(to[8:], entry.lanes[1]+base)
		base, n = base+8*eachLane, n+entry.count
	}
	return l[:2*n]
}

func countBits(data []byte) (n int) {
	for ; len(data) >= 8; data = data[8:] {
		n += bits.OnesCount64(binary.LittleEndian.Uint64(data))
	}
	for _, b := range data {
		n += bits.OnesCount8(b)
	}
	return n
}
