package bitmap

import (
	"slices"
	"sync/atomic"
)

// origins numbers the bases of this process, so that one can be recognized
// without being kept alive.
var origins atomic.Uint64

// Imprint is enough of a bitmap to tell how a later one differs from it by
// small writes. It refers to no object, so it keeps none from being deleted.
type Imprint []mark

type mark struct {
	origin uint64
	edits  []edit
}

// Imprint returns the bitmap's imprint, and about how many bytes that takes.
func (b *Bitmap) Imprint() (imprint Imprint, bytes int) {
	imprint = make(Imprint, len(b.extents()))
	for i, e := range b.extents() {
		imprint[i], bytes = mark{e.origin, e.edits}, bytes+32+8*len(e.edits)
	}
	return imprint, bytes
}

// FlippedSince returns, in order, the positions that just one of the two holds.
// It gives up if they are more than limit, or if an extent was rebuilt.
func (b *Bitmap) FlippedSince(old Imprint, limit int) (positions []uint64, ok bool) {
	if len(old) != len(b.extents()) {
		return nil, false
	}
	for i, e := range b.extents() {
		if e.origin != old[i].origin {
			return nil, false
		}
		if positions = appendFlipped(positions, e.edits, old[i].edits); len(positions) > limit {
			return nil, false
		}
	}
	return positions, true
}

// appendFlipped appends the positions that just one of two overlays edits.
func appendFlipped(positions []uint64, x, y []edit) []uint64 {
	if len(x) == len(y) && (len(x) == 0 || &x[0] == &y[0]) {
		return positions
	}
	for len(x) > 0 || len(y) > 0 {
		if len(x) == 0 || len(y) > 0 && y[0] < x[0] {
			x, y = y, x
		}
		if len(y) > 0 && y[0] == x[0] {
			y = y[1:]
		} else {
			positions = append(positions, x[0].position())
		}
		x = x[1:]
	}
	return positions
}

// HasEach reports which of the ascending positions the bitmap holds. It looks
// for many of them at a time, so that they wait for memory together.
func (b *Bitmap) HasEach(positions []uint64) []bool {
	const together = 64
	has, extents := make([]bool, 0, len(positions)), b.extents()
	for part := range slices.Chunk(positions, together) {
		var homes [together]*extent
		var blocks [together]Block
		for i, position := range part {
			for len(extents) > 0 && extents[0].last < Key(position) {
				extents = extents[1:]
			}
			if len(extents) > 0 && extents[0].first <= Key(position) {
				homes[i] = extents[0]
				homes[i].prefetchTable()
			}
		}
		for i, position := range part {
			if homes[i] != nil {
				homes[i].storedBlock(Key(position), &blocks[i])
				blocks[i].Prefetch([]uint16{uint16(position)})
			}
		}
		for i, position := range part {
			has = append(has, homes[i] != nil && blocks[i].Has(uint16(position)) != homes[i].flips(position))
		}
	}
	return has
}
