package bitmap

import (
	"math"
	"slices"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/radix"
)

// Has reports whether the bitmap holds a position.
func (b *Bitmap) Has(position uint64) bool {
	e := b.extentAt(Key(position))
	if e == nil {
		return false
	}
	var y body
	e.load(&y)
	return y.has(position) != e.flips(position)
}

// Prefetch starts fetching what Has will read for some positions, as far as that
// is loaded. Each step is taken for all of them, so that they wait for memory together.
func (b *Bitmap) Prefetch(positions []uint64) {
	const together = 64
	for part := range slices.Chunk(positions, together) {
		var homes [together]*extent
		for i, position := range part {
			if e := b.extentAt(Key(position)); e != nil {
				homes[i] = e
				e.prefetchTable()
				e.prefetchEdits(position)
			}
		}
		for i, position := range part {
			if e := homes[i]; e != nil && e.base.Peek() != nil {
				var block Block
				e.storedBlock(Key(position), &block)
				block.prefetchOffset(uint16(position))
			}
		}
	}
}

// prefetchOffset guesses that the block is filled evenly.
func (b *Block) prefetchOffset(offset uint16) {
	switch size := len(b.data); b.form {
	case Packed:
		const masks = kernel.BlockBytes / 8
		kernel.PrefetchValue(&b.data[offset>>6])
		kernel.PrefetchValue(&b.data[masks])
		prefetchAround(b.data, masks+(size-masks)*int(offset)>>16)
	case Dense, DenseArray:
		kernel.PrefetchValue(&b.data[offset>>3])
	default:
		kernel.PrefetchAll(b.data[:min(size, 1<<10)])
	}
}

func prefetchAround(data []byte, at int) {
	kernel.PrefetchAll(data[max(at-96, 0):min(at+96, len(data))])
}

// Flips is changes of single positions, in any order. Each must differ from the
// bitmap that it is applied to, so that nothing needs to be looked up again.
type Flips []uint64

// Add notes that a position is to be held, or no longer.
func (f *Flips) Add(position uint64, held bool) { *f = append(*f, uint64(newEdit(position, held))) }

// Flipped returns b with the flips, which it sorts.
func (b *Bitmap) Flipped(flips Flips) *Bitmap {
	if len(flips) == 0 {
		return b
	}
	radix.Sort(flips, 0)
	flips = slices.Compact(flips)
	if len(b.extents) == 0 {
		out := NewBuilder(b.layout)
		for _, flip := range flips {
			out.AddPosition(edit(flip).position())
		}
		return out.Bitmap()
	}
	extents := slices.Grow([]*extent(nil), len(b.extents))
	for i, e := range b.extents {
		n := 0
		for end := b.territoryEnd(i); n < len(flips) && edit(flips[n]).key() < end; {
			n++
		}
		if n == 0 {
			extents = append(extents, e)
		} else if e = e.flipped(flips[:n]); e.count > 0 && len(e.edits) <= e.flipLimit(n) {
			extents = append(extents, e)
		} else {
			extents = append(extents, e.rebuilt(b.layout, kernel.Or, &walker{key: noKey}, noKey)...)
		}
		flips = flips[n:]
	}
	return newBitmap(b.layout, extents)
}

// flipLimit is how long an overlay may grow while it gains n edits at a time.
// Each time copies it whole, so this is about where the copies have cost as much
// as folding it in.
func (e *extent) flipLimit(n int) int {
	return min(e.base.Size()/16, int(math.Sqrt(float64(2*n*e.base.Size()))))
}

func (e *extent) flipped(flips Flips) *extent {
	next, old := *e, e.edits
	next.edits = make([]edit, 0, len(old)+len(flips))
	done := 0
	for _, flip := range flips {
		wanted := edit(flip)
		at := e.editsBelow(wanted.position())
		next.edits = append(next.edits, old[done:at]...)
		if done = at; at < len(old) && old[at] == wanted^1 {
			done++
		} else {
			next.edits = append(next.edits, wanted)
		}
		next.first, next.last = min(next.first, wanted.key()), max(next.last, wanted.key())
		next.residues |= 1 << (wanted.key() % 64)
		next.count += uint64(wanted.sign())
	}
	next.edits = append(next.edits, old[done:]...)
	return &next
}
