package bitmap

import "sync/atomic"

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
