package bitmap

import (
	"iter"

	"github.com/throngdb/throng/engine/internal/kernel"
)

// With returns b plus the ascending positions.
func (b *Bitmap) With(positions []uint64) *Bitmap {
	if b.takesOneByOne(positions) {
		return b.edit(positions, true)
	}
	return b.Union(FromSorted(b.layout, positions))
}

// Without returns b less the ascending positions.
func (b *Bitmap) Without(positions []uint64) *Bitmap {
	if b.takesOneByOne(positions) {
		return b.edit(positions, false)
	}
	return b.Difference(FromSorted(RoaringLayout, positions))
}

// Union returns the positions in either bitmap, in b's layout.
func (b *Bitmap) Union(other *Bitmap) *Bitmap {
	if b.count == 0 {
		return other.InLayout(b.layout)
	}
	return b.merge(kernel.Or, other)
}

// Difference returns b less the positions in other.
func (b *Bitmap) Difference(other *Bitmap) *Bitmap { return b.merge(kernel.AndNot, other) }

// fitsOverlays reports whether that many changes are better kept as edits.
func (b *Bitmap) fitsOverlays(changes uint64) bool {
	return len(b.extents()) > 0 && changes <= b.size/1024+1
}

// takesOneByOne reports whether positions are few enough to look up. That spares
// rebuilding a small bitmap which has most of them as they should be.
func (b *Bitmap) takesOneByOne(positions []uint64) bool {
	n := uint64(len(positions))
	return n == 0 || n <= 1024 && len(b.extents()) > 0 || b.fitsOverlays(n)
}

// Offsets yields the offsets in each block that has any. They are valid until
// the next.
func (b *Bitmap) Offsets() iter.Seq2[uint32, []uint16] {
	return func(yield func(uint32, []uint16) bool) {
		scratch := scratchBlocks.Get().(*kernel.Dense)
		defer scratchBlocks.Put(scratch)
		var offsets []uint16
		for key, block := range b.Blocks() {
			if offsets = block.AppendOffsets(offsets[:0], scratch); !yield(key, offsets) {
				return
			}
		}
	}
}

// InLayout returns the same positions under another layout.
func (b *Bitmap) InLayout(layout Layout) *Bitmap {
	if layout == b.layout {
		return b
	}
	out := NewBuilder(layout)
	for key, block := range b.Blocks() {
		out.Add(key, block)
	}
	return out.Bitmap()
}

// territoryEnd returns the first key that belongs to an extent after the i-th.
// The gap between two extents belongs to the earlier one.
func (b *Bitmap) territoryEnd(i int) uint32 {
	if i+1 >= len(b.extents()) {
		return noKey
	}
	return b.extents()[i+1].first / ChunkBlocks * ChunkBlocks
}

// editLimit keeps the cost of folding an overlay near 256 bytes for each edit.
//
// Scattered writes fill all overlays at one pace, so they would be at their longest
// together, and then all be folded at once. Each large extent's first fold therefore
// comes early by a share of its own, which puts them out of step for good.
func (e *extent) editLimit() int {
	const longest, shortest, goldenRatio = 512, 64, 0x9e3779b9
	if limit := e.base.Size() / 256; limit < longest || e.wasFolded {
		return min(limit, longest)
	}
	return shortest + int(uint64(e.first*goldenRatio)*(longest-shortest)>>32)
}

func (b *Bitmap) edit(positions []uint64, adds bool) *Bitmap {
	if len(positions) == 0 {
		return b
	}
	var edits []edit
	for i, has := range b.HasEach(positions) {
		if repeated := i > 0 && positions[i] == positions[i-1]; !repeated && has != adds {
			edits = append(edits, newEdit(positions[i], adds))
		}
	}
	if len(edits) == 0 {
		return b
	}
	return newBitmap(b.layout, b.withEdits(edits, func(all []*extent, e *extent, _ int) []*extent {
		if len(e.edits) <= e.editLimit() {
			return append(all, e)
		}
		return append(all, e.folded(b.layout)...)
	}))
}

// folded returns what holds e's positions without an overlay.
func (e *extent) folded(layout Layout) []*extent {
	extents := e.rebuilt(layout, kernel.Or, &walker{key: noKey}, noKey)
	for _, e := range extents {
		e.wasFolded = true
	}
	return extents
}

// merge rebuilds the extents in whose territory other has a block.
func (b *Bitmap) merge(op kernel.Op, other *Bitmap) *Bitmap {
	if other.count == 0 || b.count == 0 {
		return b
	}
	if b.fitsOverlays(other.count) {
		var positions []uint64
		for key, offsets := range other.Offsets() {
			for _, offset := range offsets {
				positions = append(positions, Position(key, offset))
			}
		}
		return b.edit(positions, op == kernel.Or)
	}
	var theirs walker
	theirs.start(other)
	var extents []*extent
	for i, e := range b.extents() {
		if end := b.territoryEnd(i); theirs.key < end {
			rebuilt := e.rebuilt(b.layout, op, &theirs, end)
			// Both ops change the count if they change anything.
			if newBitmap(b.layout, rebuilt).count != e.count {
				extents = append(extents, rebuilt...)
				continue
			}
		}
		extents = append(extents, e)
	}
	return newBitmap(b.layout, extents)
}

// rebuilt folds in e's overlay and applies the blocks of theirs before end.
func (e *extent) rebuilt(layout Layout, op kernel.Op, theirs *walker, end uint32) []*extent {
	out := NewBuilder(layout)
	if e.base.Size() < 2*extentTarget {
		// Cutting at the usual size would shed a sliver on every rebuild.
		out.target = 4 * extentTarget
	}
	var ours walker
	ours.start(&Bitmap{merged: []*extent{e}})
	var c *combiner
	for ours.key != noKey || theirs.key < end {
		switch {
		case ours.key < theirs.key:
			out.keep(ours.key, &ours.block)
			ours.advance()
			continue
		case ours.key == theirs.key:
			if c == nil {
				c = new(combiner)
			}
			block := c.combine(op, &ours.block, &theirs.block)
			out.Add(ours.key, &block)
			ours.advance()
		case op == kernel.Or:
			out.Add(theirs.key, &theirs.block)
		}
		theirs.advance()
	}
	return out.Bitmap().merged
}

// combiner is the scratch space for combining two blocks.
type combiner struct{ x, y kernel.Dense }

func (c *combiner) combine(op kernel.Op, a, b *Block) Block {
	a.CopyTo(&c.x)
	b.CopyTo(&c.y)
	steps := [...]kernel.Step{
		kernel.DenseStep(kernel.Load, &c.x), kernel.DenseStep(op, &c.y), kernel.DenseStep(kernel.Store, &c.x),
	}
	return DenseBlock(&c.x, kernel.Run(steps[:], kernel.BlockTiles))
}
