package keyspace

import (
	"iter"
	"slices"
	"sort"

	"github.com/throngdb/throng/engine/internal/wire"
)

// Table is an immutable sorted set of cells. The zero value is empty.
//
// The cells lie in pages, which are loaded on first use and hold no pointers
// for the collector to follow. A page is a base and a short run of recent
// changes, so a write copies, and a checkpoint stores, a kilobyte or two.
type Table struct {
	pages  []*page
	starts []uint64 // their ranks, side by side for searching
	count  int
}

func newTable(pages []*page) *Table {
	t := &Table{pages, make([]uint64, len(pages)), countOf(pages)}
	for i, p := range pages {
		t.starts[i] = p.start.Rank
	}
	return t
}

func countOf(pages []*page) (count int) {
	for _, p := range pages {
		count += p.count
	}
	return count
}

// Len returns how many cells the table has.
func (t *Table) Len() int { return t.count }

// pageOf returns the index of the page that a place belongs to.
func (t *Table) pageOf(rank uint64, key []byte) int {
	return sort.Search(len(t.pages)-1, func(i int) bool { return t.startsAfter(i+1, rank, key) })
}

func (t *Table) startsAfter(page int, rank uint64, key []byte) bool {
	return t.starts[page] > rank || t.starts[page] == rank && t.pages[page].start.compare(rank, key) > 0
}

// Find returns the cell at a place.
func (t *Table) Find(rank uint64, key []byte) (Cell, bool) {
	if len(t.pages) == 0 {
		return Cell{}, false
	}
	return t.pages[t.pageOf(rank, key)].find(rank, key)
}

// From yields the cells from a rank on.
func (t *Table) From(rank uint64) iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		if len(t.pages) == 0 {
			return
		}
		for _, p := range t.pages[t.pageOf(rank, nil):] {
			cells := p.cells()
			first, _ := cells.search(0, rank, nil)
			for c := range cells.from(first) {
				if !yield(c) {
					return
				}
			}
		}
	}
}

// After yields all but the first skip cells.
func (t *Table) After(skip int) iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		for _, p := range t.pages {
			if skip >= p.count {
				skip -= p.count
				continue
			}
			for c := range p.cells().from(skip) {
				if !yield(c) {
					return
				}
			}
			skip = 0
		}
	}
}

// With returns t after changes at distinct places, which it sorts.
func (t *Table) With(changes []Cell) *Table {
	if len(changes) == 0 {
		return t
	}
	slices.SortFunc(changes, func(a, b Cell) int { return a.compare(b.Rank, b.Key) })
	e := editors.Get().(*editor)
	defer e.release()
	if len(t.pages) == 0 {
		return newTable(e.appendChanged(nil, &page{start: new(Cell)}, changes))
	}
	pages, count, kept := make([]*page, 0, len(t.pages)), t.count, 0
	recut := false
	for len(changes) > 0 {
		i, n := t.pageOf(changes[0].Rank, changes[0].Key), len(changes)
		if i+1 < len(t.pages) {
			n = sort.Search(n, func(n int) bool { return !t.startsAfter(i+1, changes[n].Rank, changes[n].Key) })
		}
		pages = append(pages, t.pages[kept:i]...)
		first := len(pages)
		pages = e.appendChanged(pages, t.pages[i], changes[:n])
		count += countOf(pages[first:]) - t.pages[i].count
		kept, changes, recut = i+1, changes[n:], recut || len(pages) != first+1
	}
	if pages = append(pages, t.pages[kept:]...); recut {
		return newTable(pages)
	}
	return &Table{pages, t.starts, count}
}

// Encode writes the list of pages.
func (t *Table) Encode(w *wire.Writer) {
	w.Len(len(t.pages))
	for _, p := range t.pages {
		w.Uint(p.start.Rank)
		w.Text(string(p.start.Key))
		w.Uint(uint64(p.count))
		w.Int(p.due)
		w.Object(p.base)
		if w.Bool(p.recent != nil); p.recent != nil {
			w.Object(p.recent)
		}
	}
}

// DecodeTable reads what Encode wrote.
func DecodeTable(r *wire.Reader) *Table {
	pages := make([]*page, r.Len())
	for i := range pages {
		pages[i] = &page{start: &Cell{Rank: r.Uint(), Key: []byte(r.Text())}, count: int(r.Uint()), due: r.Int(), base: r.Object()}
		if r.Bool() {
			pages[i].recent = r.Object()
		}
	}
	return newTable(pages)
}
