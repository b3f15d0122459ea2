package bitmap

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/kernel"
)

// Scrubbed is Difference without traces. That one may note a removal in an
// overlay and leave the position in the object beneath; here neither keeps it.
// Only the extents with such a trace are made anew, and b is returned if none has.
func (b *Bitmap) Scrubbed(gone *Bitmap) *Bitmap {
	var extents []*extent
	var theirs *walker
	for i, e := range b.extents() {
		if !e.mentions(gone) {
			if theirs != nil {
				extents = append(extents, e)
			}
			continue
		}
		if theirs == nil {
			extents, theirs = slices.Clone(b.extents()[:i]), new(walker)
			theirs.start(gone)
		}
		extents = append(extents, e.rebuilt(b.layout, kernel.AndNot, theirs, b.territoryEnd(i))...)
	}
	if theirs == nil {
		return b
	}
	return newBitmap(b.layout, extents)
}

// Mentions reports whether b holds one of the positions, or a trace of one.
func (b *Bitmap) Mentions(positions *Bitmap) bool {
	return slices.ContainsFunc(b.extents(), func(e *extent) bool { return e.mentions(positions) })
}

func (e *extent) mentions(positions *Bitmap) bool {
	bare := *e
	bare.edits = nil
	return slices.ContainsFunc(e.edits, func(edit edit) bool { return positions.Has(edit.position()) }) ||
		IntersectionCount(&Bitmap{merged: []*extent{&bare}}, positions) > 0
}
