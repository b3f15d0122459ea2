package bitmap

import (
	"slices"
	"sync/atomic"
)

// late is flips that have yet to reach the overlays.
//
// A few flips that are spread over many extents would each copy a whole overlay.
// So they wait in one short list until there are many for each extent, or until
// somebody needs more than Has and Count.
type late struct {
	base    *Bitmap // has nothing late
	edits   []edit  // sorted; each one differs from base
	extents atomic.Pointer[[]*extent]
}

const (
	maxLate = 2048
	// Flips wait while they are under fewLate for each extent, until they are enoughLate.
	fewLate, enoughLate = 4, 32
)

func (b *Bitmap) extents() []*extent {
	if b.late == nil {
		return b.merged
	}
	return b.late.merge()
}

// merge folds no overlay in, so it loads nothing and cannot fail.
func (l *late) merge() []*extent {
	if l.extents.Load() == nil {
		merged := l.base.withEdits(l.edits, func(all []*extent, e *extent, _ int) []*extent { return append(all, e) })
		l.extents.CompareAndSwap(nil, &merged)
	}
	return *l.extents.Load()
}

// parts returns b as a bitmap with nothing late, and the edits that it lacks.
func (b *Bitmap) parts() (*Bitmap, []edit) {
	if b.late == nil {
		return b, nil
	}
	return b.late.base, b.late.edits
}

// wasRead reports whether waiting has only moved the work to a reader.
func (b *Bitmap) wasRead() bool { return b.late != nil && b.late.extents.Load() != nil }

// mayWait reports whether fresh flips, which make that many in all, can be late.
func (b *Bitmap) mayWait(fresh []edit, all int) bool {
	if n := len(b.merged); n < fewLate || len(fresh) >= fewLate*n || all >= min(enoughLate*n, maxLate) {
		return false
	}
	// Readers' merges alone would let an overlay grow without end.
	if all <= len(fresh) && slices.ContainsFunc(b.merged, func(e *extent) bool { return len(e.edits) > e.longestOverlay() }) {
		return false
	}
	return !slices.ContainsFunc(fresh, func(e edit) bool {
		if e.adds() {
			return false
		}
		home := b.extentAt(e.key()) // which must not end up empty
		return home == nil || home.count <= maxLate
	})
}

// overlaid returns sorted edits with later ones, of which each either undoes one
// of them or is new. It is told how many of the old come before a position.
func overlaid(old, later []edit, below func(position uint64) int) []edit {
	all, done := make([]edit, 0, len(old)+len(later)), 0
	for _, e := range later {
		at := below(e.position())
		all = append(all, old[done:at]...)
		if done = at; at < len(old) && old[at] == e^1 {
			done++
		} else {
			all = append(all, e)
		}
	}
	return append(all, old[done:]...)
}
