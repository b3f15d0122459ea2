package bitmap

import (
	"math"
	"slices"
	"sort"

	"github.com/throngdb/throng/engine/internal/radix"
)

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
		return append(all, e.folded(b.layout)...)
	}))
}

// Including returns b plus some positions, which it reorders and overwrites.
func (b *Bitmap) Including(positions []uint64) *Bitmap {
	radix.Sort(positions, 0)
	flips := Flips(positions[:0])
	for i, has := range b.HasEach(positions) {
		if !has {
			flips.Add(positions[i], true)
		}
	}
	return b.Flipped(flips)
}

// withEdits returns b's extents with sorted edits. Place appends each that has gained some.
func (b *Bitmap) withEdits(edits []edit, place func(all []*extent, e *extent, gained int) []*extent) []*extent {
	old, copied := b.extents(), 0
	all := make([]*extent, 0, len(old))
	for len(edits) > 0 {
		i := copied + sort.Search(len(old)-copied, func(i int) bool { return b.territoryEnd(copied+i) > edits[0].key() })
		n := editsBefore(edits, b.territoryEnd(i))
		all = place(append(all, old[copied:i]...), old[i].flipped(edits[:n]), n)
		edits, copied = edits[n:], i+1
	}
	return append(all, old[copied:]...)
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
