package engine

import (
	"sync"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/radix"
)

// stagedSet gathers positions, and compresses them whenever many have come. The
// parts are joined only at the end, so each position is rewritten once.
type stagedSet struct {
	// Positions wait in pages, because growing one slice would copy each of them
	// several times.
	page  []uint64
	full  [][]uint64
	parts []*bitmap.Bitmap
}

// Pages start small, since an import may have a million tags, and grow to this.
const pagePositions = 4096

var (
	pages       = sync.Pool{New: func() any { return new([pagePositions]uint64) }}
	sortBuffers = sync.Pool{New: func() any { return new([]uint64) }}
)

func (s *stagedSet) add(position uint64) {
	if len(s.page) == cap(s.page) {
		s.turnPage()
	}
	s.page = append(s.page, position)
}

func (s *stagedSet) turnPage() {
	s.full = append(s.full, s.page)
	if size := max(8, 2*len(s.page)); size < pagePositions {
		s.page = make([]uint64, 0, size)
	} else {
		s.page = pages.Get().(*[pagePositions]uint64)[:0]
	}
}

func (s *stagedSet) flush() {
	if len(s.page) == 0 {
		return
	}
	buffer := sortBuffers.Get().(*[]uint64)
	defer sortBuffers.Put(buffer)
	positions := (*buffer)[:0]
	for _, page := range append(s.full, s.page) {
		if positions = append(positions, page...); cap(page) == pagePositions {
			pages.Put((*[pagePositions]uint64)(page[:pagePositions]))
		}
	}
	radix.Sort(positions, 0)
	*buffer, *s = positions, stagedSet{parts: append(s.parts, bitmap.FromSorted(Auto, positions))}
}
