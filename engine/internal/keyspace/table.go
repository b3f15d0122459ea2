package keyspace

import (
	"bytes"
	"iter"
	"slices"
	"sort"

	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/wire"
)

// Table is an immutable sorted set of cells. The zero value is empty.
//
// The cells lie in pages, which are loaded on first use and hold no pointers
// for the collector to follow. A page is a base and a short run of recent
// changes, so a write copies, and a checkpoint stores, a kilobyte or two.
type Table struct {
	pages []*page
	count int
}

type page struct {
	start        Cell // the place at which it begins, unless it is the first
	base, recent *object.Object
	count        int
	due          int64 // the soonest expiry
}

const (
	pageBytes = 12 << 10 // a page is cut at twice this
	foldRatio = 8        // recent changes are folded in at this part of the base
)

// sooner returns the earlier of two expiries, of which 0 means never.
func sooner(a, b int64) int64 {
	if a == 0 || b != 0 && b < a {
		return b
	}
	return a
}

// IsDue reports whether an expiry has passed.
func IsDue(expiry, now int64) bool { return expiry != 0 && expiry < now }

func newTable(pages []*page) *Table {
	t := &Table{pages: pages}
	for _, p := range pages {
		t.count += p.count
	}
	return t
}

// Len returns how many cells the table has.
func (t *Table) Len() int { return t.count }

// pageOf returns the index of the page that a place belongs to.
func (t *Table) pageOf(rank uint64, key []byte) int {
	return sort.Search(len(t.pages)-1, func(i int) bool { return t.pages[i+1].start.compare(rank, key) > 0 })
}

// Find returns the cell at a place.
func (t *Table) Find(rank uint64, key []byte) (Cell, bool) {
	if len(t.pages) == 0 {
		return Cell{}, false
	}
	return t.pages[t.pageOf(rank, key)].find(rank, key)
}

func (p *page) find(rank uint64, key []byte) (Cell, bool) {
	recent := loadRun(p.recent)
	if c, ok := recent.find(rank, key); ok {
		return c, !c.Gone
	}
	base := loadRun(p.base)
	return base.find(rank, key)
}

// cells returns the page's cells as they would be after some changes.
func (p *page) cells(changes []Cell) []Cell {
	return slices.DeleteFunc(loadRun(p.base).under(loadRun(p.recent).under(changes)), func(c Cell) bool { return c.Gone })
}

// From yields the cells from a rank on.
func (t *Table) From(rank uint64) iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		if len(t.pages) == 0 {
			return
		}
		for _, p := range t.pages[t.pageOf(rank, nil):] {
			for _, c := range p.cells(nil) {
				if c.Rank >= rank && !yield(c) {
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
			for _, c := range p.cells(nil)[skip:] {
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
	if len(t.pages) == 0 {
		return newTable(new(page).folded(changes))
	}
	pages, kept := make([]*page, 0, len(t.pages)+1), 0
	for len(changes) > 0 {
		i, n := t.pageOf(changes[0].Rank, changes[0].Key), len(changes)
		if i+1 < len(t.pages) {
			next := &t.pages[i+1].start
			n = sort.Search(n, func(n int) bool { return changes[n].compare(next.Rank, next.Key) >= 0 })
		}
		pages = append(append(pages, t.pages[kept:i]...), t.pages[i].with(changes[:n])...)
		kept, changes = i+1, changes[n:]
	}
	return newTable(append(pages, t.pages[kept:]...))
}

func (p *page) with(changes []Cell) []*page {
	next, size := *p, sizeOf(changes)
	if p.recent != nil {
		size += p.recent.Size()
	}
	if size*foldRatio > p.base.Size() {
		return p.folded(changes)
	}
	for _, c := range changes {
		if old, ok := p.find(c.Rank, c.Key); ok {
			if next.count--; next.count == 0 || old.Expiry == p.due && old.Expiry != c.Expiry && p.due != 0 {
				return p.folded(changes) // which finds the next expiry
			}
		}
		if !c.Gone {
			next.count, next.due = next.count+1, sooner(next.due, c.Expiry)
		}
	}
	next.recent = newRun(loadRun(p.recent).under(changes))
	return []*page{&next}
}

// folded returns the pages, possibly none, that hold p with the changes.
func (p *page) folded(changes []Cell) (pages []*page) {
	cells, start := p.cells(changes), p.start
	for left := sizeOf(cells); len(cells) > 0; {
		next := &page{start: start}
		for size, share := 0, left/max(1, left/pageBytes); next.count < len(cells) && size < share; next.count++ {
			c := &cells[next.count]
			size, left, next.due = size+c.size(), left-c.size(), sooner(next.due, c.Expiry)
		}
		next.base, cells = newRun(cells[:next.count]), cells[next.count:]
		if pages = append(pages, next); len(cells) > 0 {
			start = Cell{Rank: cells[0].Rank, Key: bytes.Clone(cells[0].Key)}
		}
	}
	return pages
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

func decodeTable(r *wire.Reader) *Table {
	pages := make([]*page, r.Len())
	for i := range pages {
		pages[i] = &page{start: Cell{Rank: r.Uint(), Key: []byte(r.Text())}, count: int(r.Uint()), due: r.Int(), base: r.Object()}
		if r.Bool() {
			pages[i].recent = r.Object()
		}
	}
	return newTable(pages)
}
