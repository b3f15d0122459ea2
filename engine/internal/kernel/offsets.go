package kernel

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"
)

// Scatter sets the offsets in each list.
func (d *Dense) Scatter(lists ...[]uint16) { scatter(d, lists) }

func scatterPortable(d *Dense, lists [][]uint16) {
	for _, offsets := range lists {
		for _, offset := range offsets {
			d[offset>>3] |= bit(offset)
		}
	}
}

// extractSlack is how far past its last offset a vector store may write.
const extractSlack = 64

// AppendOffsets appends the offsets that are set, in order. There must be at
// most limit of them.
func (d *Dense) AppendOffsets(dst []uint16, limit int) []uint16 {
	dst = slices.Grow(dst, limit+extractSlack)
	return dst[:len(dst)+extract(dst[len(dst):cap(dst)], d)]
}

func extractPortable(dst []uint16, d *Dense) (n int) {
	for at := 0; at < BlockBytes; at += 8 {
		word := binary.BigEndian.Uint64(d[at:])
		// Clearing the lowest bit is cheapest, and it is the highest offset.
		n += bits.OnesCount64(word)
		for i := n - 1; word != 0; i, word = i-1, word&(word-1) {
			dst[i] = uint16(at*8 + 63 - bits.TrailingZeros64(word))
		}
	}
	return n
}

// Shape is what decides the best form for a block.
type Shape struct {
	Count     int // offsets that are set
	Runs      int // stretches of consecutive ones
	UsedBytes int // bytes that are not zero
}

// Shape measures d.
func (d *Dense) Shape() Shape { return shape(d) }

func shapePortable(d *Dense) (s Shape) {
	const low7 = 0x7f7f7f7f7f7f7f7f
	var carry uint64
	for at := 0; at < BlockBytes; at += 8 {
		word := binary.BigEndian.Uint64(d[at:])
		s.Count += bits.OnesCount64(word)
		s.Runs += bits.OnesCount64(word &^ (word>>1 | carry))
		s.UsedBytes += bits.OnesCount64((word&low7 + low7 | word) &^ low7)
		carry = word << 63
	}
	return s
}

// Prefetch starts loading the bytes of data at each offset>>shift, so that
// probes of many blocks wait for memory together and not in turn.
func Prefetch(data []byte, offsets []uint16, shift uint) { prefetchOffsets(data, offsets, shift) }

// Keep filters positions in place, to those whose bit in dense is as wanted.
func Keep(positions []uint32, dense []byte, wanted bool) []uint32 {
	kept, flip := 0, byte(1)
	if wanted {
		flip = 0
	}
	// Loads that depend on nothing all wait for memory together.
	var loaded [256]byte
	for part := range slices.Chunk(positions, len(loaded)) {
		for i, position := range part {
			loaded[byte(i)] = dense[position>>3]
		}
		for i, position := range part {
			positions[kept] = position
			kept += int(loaded[byte(i)]>>(7-position&7)&1 ^ flip)
		}
	}
	return positions[:kept]
}

// PrefetchAll starts loading all of data.
func PrefetchAll(data []byte) { prefetchLines(data) }

// PrefetchValue starts loading what p points to.
func PrefetchValue[T any](p *T) {
	prefetchLines(unsafe.Slice((*byte)(unsafe.Pointer(p)), unsafe.Sizeof(*p)))
}

// Seek returns the index of the first sorted offset that is at least target.
// It is quickest when that lies near the start.
func Seek[T uint16 | uint32](offsets []T, target T) int {
	low, step := 0, 1
	for low+step <= len(offsets) && offsets[low+step-1] < target {
		low, step = low+step, step*2
	}
	for step /= 2; step > 0; step /= 2 {
		if low+step <= len(offsets) && offsets[low+step-1] < target {
			low += step
		}
	}
	return low
}
