package bitmap

import (
	"math"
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

// Flips wait only in a bitmap with this many extents, and only if this many batches
// like theirs would fit.
const fewLate = 4

// lateLimit is how many flips may wait while they come n at a time. Each time
// copies their list, so this is about where the copies have cost as much as one
// of all the overlays. Visiting an extent has its cost even if it has none.
func (b *Bitmap) lateLimit(n int) int {
	return max(min(32*len(b.merged), 2048), int(math.Sqrt(2*float64(n)*float64(b.edits))))
}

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
	if limit := b.lateLimit(len(fresh)); len(b.merged) < fewLate || fewLate*len(fresh) >= limit || all >= limit {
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
		return home == nil || home.count <= uint64(all)
	})
}

// overlaid returns sorted edits with later ones, of which each either undoes one
// of them or is new. It is told how many of the old come before a position.
func overlaid(old, later []edit, below func(position uint64) int) []edit {
	all, done := make([]edit, 0, len(old)+len(later)), 0
	near := len(old) < 32*len(later) // so that a search would not pay
	for _, e := range later {
		at := done
		if !near {
			at = below(e.position())
		}
		for at < len(old) && old[at] < e&^1 {
			at++
		}
		all = append(all, old[done:at]...)
		if done = at; at < len(old) && old[at] == e^1 {
			done++
		} else {
			all = append(all, e)
		}
	}
	return append(all, old[done:]...)
}
