package engine

import (
	"slices"
	"sync"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/radix"
)

// stagedSet gathers positions, and compresses them whenever many have come. The
// parts are joined only at the end, so each position is rewritten once.
type stagedSet struct {
	// waiting has the low 32 bits of the integer IDs' positions, then the text IDs'.
	waiting [2]pagedList
	parts   []*bitmap.Bitmap
}

// pagedList grows by pages, because growing one slice would copy each item
// several times.
type pagedList struct {
	page []uint32
	full [][]uint32
}

// Pages start small, since an import may have a million tags, and grow to this.
const pagePositions = 4096

var (
	pages       = sync.Pool{New: func() any { return new([pagePositions]uint32) }}
	sortBuffers = sync.Pool{New: func() any { return new([]uint32) }}
)

func (l *pagedList) add(item uint32) {
	if len(l.page) == cap(l.page) {
		l.turnPage()
	}
	l.page = append(l.page, item)
}

func (l *pagedList) turnPage() {
	if len(l.page) > 0 {
		l.full = append(l.full, l.page)
	}
	if size := max(16, 2*len(l.page)); size < pagePositions {
		l.page = make([]uint32, 0, size)
	} else {
		l.page = pages.Get().(*[pagePositions]uint32)[:0]
	}
}

func (l *pagedList) len() int {
	n := len(l.page)
	for _, page := range l.full {
		n += len(page)
	}
	return n
}

// drain empties the list into a buffer.
func (l *pagedList) drain(buffer []uint32) []uint32 {
	buffer = slices.Grow(buffer[:0], l.len())
	for _, page := range append(l.full, l.page) {
		if buffer = append(buffer, page...); cap(page) == pagePositions {
			pages.Put((*[pagePositions]uint32)(page[:pagePositions]))
		}
	}
	*l = pagedList{}
	return buffer
}

func (s *stagedSet) add(position uint64) { s.waiting[position>>32].add(uint32(position)) }

func (s *stagedSet) len() int { return s.waiting[0].len() + s.waiting[1].len() }

// compress takes the waiting positions out as a bitmap.
func (s *stagedSet) compress() *bitmap.Bitmap {
	buffer := sortBuffers.Get().(*[]uint32)
	defer sortBuffers.Put(buffer)
	out := bitmap.NewBuilder(Auto)
	for high := range s.waiting {
		*buffer = s.waiting[high].drain(*buffer)
		radix.Sort(*buffer, 0)
		for _, low := range *buffer {
			out.AddPosition(uint64(high)<<32 | uint64(low))
		}
	}
	return out.Bitmap()
}
