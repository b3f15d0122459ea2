package kernel

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"
)

// Fill sets the offsets of runs, given as each one's first and last in turn.
func (d *Dense) Fill(runs []uint16) { fill(d, runs) }

func fillPortable(d *Dense, runs []uint16) {
	words := (*[BlockBytes / 8]uint64)(unsafe.Pointer(d))
	for i := 1; i < len(runs); i += 2 {
		first, last := runs[i-1], runs[i]
		mask := ^uint64(0) >> (first & 63)
		if from, to := int(first>>6), int(last>>6); from < to {
			words[from] |= bits.ReverseBytes64(mask)
			if mask = ^uint64(0); from+1 < to {
				copy(d[from*8+8:to*8], Full[:])
			}
		}
		words[last>>6] |= bits.ReverseBytes64(mask & (^uint64(0) << (63 - last&63)))
	}
}

// Full has every offset set. It must not be written to.
var Full = (*Dense)(slices.Repeat([]byte{0xff}, BlockBytes))

// CountRange returns how many offsets from first to last are set.
func (d *Dense) CountRange(first, last uint16) int {
	from, to := int(first>>6)*8, int(last>>6)*8
	before := binary.BigEndian.Uint64(d[from:]) &^ (^uint64(0) >> (first & 63))
	after := binary.BigEndian.Uint64(d[to:]) << (last & 63) << 1
	return onesIn(d[from:to+8]) - bits.OnesCount64(before) - bits.OnesCount64(after)
}

// Overlap returns how many offsets two lists of runs share. Neither may be empty.
func Overlap(a, b []uint16) int {
	if len(a) > len(b) {
		a, b = b, a
	}
	return overlap(a, b)
}

func overlapPortable(a, b []uint16) (count int) {
	for i, j := 1, 1; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j-1]:
			i += 2
		case b[j] < a[i-1]:
			j += 2
		case a[i] < b[j]:
			count += int(a[i]-max(a[i-1], b[j-1])) + 1
			i += 2
		default:
			count += int(b[j]-max(a[i-1], b[j-1])) + 1
			j += 2
		}
	}
	return count
}
