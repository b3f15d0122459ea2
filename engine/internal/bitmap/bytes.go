package bitmap

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/throngdb/throng/engine/internal/kernel"
)

// This file views a bitmap as a string of bytes in Redis's bit order. Ranges
// run from their first place up to, but not including, their end.

// FromBytes returns the bits of data, placed from a byte offset on.
func FromBytes(offset uint64, data []byte) *Bitmap {
	out := NewBuilder(AutoLayout)
	d := scratchBlocks.Get().(*kernel.Dense)
	defer scratchBlocks.Put(d)
	for len(data) > 0 {
		clear(d[:])
		n := copy(d[offset%kernel.BlockBytes:], data)
		block := DenseBlock(d, d.CountRange(0, kernel.BlockBits-1))
		out.Add(Key(offset*8), &block)
		offset, data = offset+uint64(n), data[n:]
	}
	return out.Bitmap()
}

// FromRange returns the positions in a range.
func FromRange(first, end uint64) *Bitmap {
	out := NewBuilder(AutoLayout)
	for ; first < end; first = blockEnd(first) {
		last := min(end, blockEnd(first)) - 1
		out.begin(Key(first), Runs, int(last-first+1))
		for _, n := range [...]uint16{1, uint16(first), uint16(last)} {
			out.body.data = binary.LittleEndian.AppendUint16(out.body.data, n)
		}
	}
	return out.Bitmap()
}

func blockEnd(position uint64) uint64 { return Position(Key(position)+1, 0) }

// AppendBytes appends a range of bytes.
func (b *Bitmap) AppendBytes(dst []byte, first, end uint64) []byte {
	dst = slices.Grow(dst, int(end-first))
	d := scratchBlocks.Get().(*kernel.Dense)
	defer scratchBlocks.Put(d)
	var block Block
	for first < end {
		b.Block(Key(first*8), &block)
		block.CopyTo(d)
		part := d[first%kernel.BlockBytes:]
		part = part[:min(uint64(len(part)), end-first)]
		dst, first = append(dst, part...), first+uint64(len(part))
	}
	return dst
}

// CountRange returns how many positions of a range the bitmap holds.
func (b *Bitmap) CountRange(first, end uint64) (count uint64) {
	d := scratchBlocks.Get().(*kernel.Dense)
	defer scratchBlocks.Put(d)
	var block Block
	for ; first < end; first = blockEnd(first) {
		b.Block(Key(first), &block)
		if last := min(end, blockEnd(first)) - 1; last-first == kernel.BlockBits-1 {
			count += uint64(block.Count())
		} else {
			block.CopyTo(d)
			count += uint64(d.CountRange(uint16(first), uint16(last)))
		}
	}
	return count
}

// Find returns the first position of a range that is held, or not, as wanted.
// It returns end if there is none.
func (b *Bitmap) Find(held bool, first, end uint64) uint64 {
	d := scratchBlocks.Get().(*kernel.Dense)
	defer scratchBlocks.Put(d)
	var block Block
	for ; first < end; first = blockEnd(first) {
		if b.Block(Key(first), &block); block.Count() == int(kernel.OneIf[byte](!held))*kernel.BlockBits {
			continue
		}
		block.CopyTo(d)
		if offset := FindInBytes(d[:], held, first%kernel.BlockBits); offset < kernel.BlockBits {
			return min(end, Position(Key(first), uint16(offset)))
		}
	}
	return end
}

// FindInBytes is Find from a position to the end of data.
func FindInBytes(data []byte, held bool, first uint64) uint64 {
	invert, mask := -kernel.OneIf[byte](!held), byte(0xff)>>(first%8)
	for at := first / 8; at < uint64(len(data)); at, mask = at+1, 0xff {
		if found := (data[at] ^ invert) & mask; found != 0 {
			return at*8 + uint64(bits.LeadingZeros8(found))
		}
	}
	return uint64(len(data)) * 8
}

// End returns one more than the highest position, or 0 if there is none.
func (b *Bitmap) End() uint64 {
	for _, e := range slices.Backward(b.extents()) {
		var last Block
		key := e.last
		if b.Block(key, &last); last.Count() == 0 { // edits have emptied it
			for k, block := range (&Bitmap{merged: []*extent{e}}).Blocks() {
				key, last = k, *block
			}
		}
		if last.Count() == 0 {
			continue
		}
		d := scratchBlocks.Get().(*kernel.Dense)
		last.CopyTo(d)
		at, word := kernel.BlockBytes, uint64(0)
		for word == 0 {
			at -= 8
			word = binary.BigEndian.Uint64(d[at:])
		}
		scratchBlocks.Put(d)
		return Position(key, 0) + uint64(at*8+64-bits.TrailingZeros64(word))
	}
	return 0
}
