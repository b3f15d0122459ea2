package bitmap

import (
	"math"
	"slices"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/radix"
)

// Has reports whether the bitmap holds a position.
func (b *Bitmap) Has(position uint64) bool {
	b, late := b.parts()
	if len(late) > 0 {
		if at := b.editsBelow(late, position); at < len(late) && late[at].position() == position {
			return late[at].adds()
		}
	}
	e := b.extentAt(Key(position))
	if e == nil {
		return false
	}
	e.prefetchEdits(position)
	var block Block
	e.storedBlock(Key(position), &block)
	return block.Has(uint16(position)) != e.flips(position)
}

// MaxExpected is how many positions Expect takes.
const MaxExpected = 32

// Expect starts fetching what Has will read for some positions, so that they wait
// for memory together and not in turn. It loads no extent.
func (b *Bitmap) Expect(positions []uint64) {
	b, _ = b.parts()
	var homes [MaxExpected]*extent
	for i, position := range positions {
		if e := b.extentAt(Key(position)); e != nil && e.base.Peek() != nil {
			homes[i] = e
			e.prefetchEdits(position)
		}
	}
	var block Block
	for i, position := range positions {
		if e := homes[i]; e != nil {
			e.storedBlock(Key(position), &block)
			block.prefetchOne(uint16(position))
		}
	}
}

// editsBelow returns how many of some edits to b come before a position.
func (b *Bitmap) editsBelow(edits []edit, position uint64) int {
	return editsBelow(edits, position, b.merged[0].first, b.merged[len(b.merged)-1].last)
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
	fresh := make([]edit, 0, len(flips))
	for _, flip := range slices.Compact(flips) {
		fresh = append(fresh, edit(flip))
	}
	if b.count == 0 {
		out := NewBuilder(b.layout)
		for _, e := range fresh {
			out.AddPosition(e.position())
		}
		return out.Bitmap()
	}
	base, edits := b.parts()
	if b.wasRead() {
		base, edits = &Bitmap{merged: b.extents()}, fresh
	} else if edits = overlaid(edits, fresh, func(p uint64) int { return base.editsBelow(edits, p) }); base.mayWait(fresh, len(edits)) {
		return &Bitmap{late: &late{base: base, edits: edits}, count: b.count + uint64(net(fresh)), size: base.size + 8*uint64(len(edits)), layout: b.layout}
	}
	return newBitmap(b.layout, base.withEdits(edits, func(all []*extent, e *extent, gained int) []*extent {
		if e.count > 0 && len(e.edits) <= e.flipLimit(gained) {
			return append(all, e)
		}
		return append(all, e.rebuilt(b.layout, kernel.Or, &walker{key: noKey}, noKey)...)
	}))
}

// withEdits returns b's extents with sorted edits. Place appends each that has gained some.
func (b *Bitmap) withEdits(edits []edit, place func(all []*extent, e *extent, gained int) []*extent) []*extent {
	all := make([]*extent, 0, len(b.merged))
	for i, e := range b.merged {
		n := 0
		for end := b.territoryEnd(i); n < len(edits) && edits[n].key() < end; {
			n++
		}
		if n == 0 {
			all = append(all, e)
		} else {
			all, edits = place(all, e.flipped(edits[:n]), n), edits[n:]
		}
	}
	return all
}

// flipLimit is how long an overlay may grow while it gains n edits at a time.
// Each time copies it whole, so this is about where the copies have cost as much
// as folding it in.
func (e *extent) flipLimit(n int) int {
	return min(e.longestOverlay(), int(math.Sqrt(float64(2*n*e.base.Size()))))
}

func (e *extent) longestOverlay() int { return e.base.Size() / 16 }

func (e *extent) flipped(edits []edit) *extent {
	next := *e
	next.edits = overlaid(e.edits, edits, e.editsBelow)
	for _, edit := range edits {
		next.first, next.last = min(next.first, edit.key()), max(next.last, edit.key())
		next.residues |= 1 << (edit.key() % 64)
		next.count += uint64(edit.sign())
	}
	return &next
}
