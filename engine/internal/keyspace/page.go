package keyspace

import (
	"bytes"
	"math"
	"sort"
	"sync"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/object"
)

// page is a stretch of a table. Only its recent run holds deletions.
type page struct {
	start        *Cell // the place at which it begins, unless it is the first
	base, recent *object.Object
	count        int
	due          int64 // the soonest expiry
}

// pageBytes is half the size at which a page is cut.
const pageBytes = 12 << 10

// recentLimit is how large a recent run may grow while it gains so many bytes at
// a time. Each time copies it whole, so this is about where the copies have cost
// as much as folding it in.
func recentLimit(base, gained int) int {
	return min(max(base/8, int(math.Sqrt(2*float64(gained)*float64(base)))), base/3)
}

// sooner returns the earlier of two expiries, of which 0 means never.
func sooner(a, b int64) int64 {
	if a == 0 || b != 0 && b < a {
		return b
	}
	return a
}

// IsDue reports whether an expiry has passed.
func IsDue(expiry, now int64) bool { return expiry != 0 && expiry < now }

func (p *page) find(rank uint64, key []byte) (Cell, bool) {
	if base := p.base.Peek(); base != nil { // so that the waits for the two runs pass together
		kernel.PrefetchAll(base[:8])
	}
	recent := loadRun(p.recent)
	if c, ok := recent.find(rank, key); ok {
		return c, !c.Gone
	}
	base := loadRun(p.base)
	return base.find(rank, key)
}

// cells returns all that the page holds.
func (p *page) cells() run {
	base, recent := loadRun(p.base), loadRun(p.recent)
	if p.recent == nil {
		return base
	}
	all := run{make([]uint64, 0, p.count), make([]uint32, 0, p.count), make([]byte, 0, len(base.rest)+len(recent.rest))}
	all.merge(&base, &recent, applyDeletions)
	return all
}

// editor is the scratch space for changing pages.
type editor struct{ part, recent, all run }

var editors = sync.Pool{New: func() any { return new(editor) }}

// release lets an editor that a bulk load has blown up go to the collector.
func (e *editor) release() {
	if cap(e.all.rest)+cap(e.recent.rest) < 1<<20 {
		editors.Put(e)
	}
}

// overlay puts the sorted changes over the page's recent ones, in e.recent.
func (e *editor) overlay(p *page, changes []Cell) {
	e.part.reset()
	for i := range changes {
		e.part.add(&changes[i])
	}
	recent := loadRun(p.recent)
	e.recent.merge(&recent, &e.part, keepDeletions)
}

// appendChanged appends the pages, possibly none, that hold p with the changes.
func (e *editor) appendChanged(pages []*page, p *page, changes []Cell) []*page {
	if e.overlay(p, changes); p.base == nil || e.recent.size() > recentLimit(p.base.Size(), e.part.size()) {
		return e.appendFolded(pages, p)
	}
	next := *p
	for _, c := range changes {
		var old Cell
		var found bool
		if !c.New {
			old, found = p.find(c.Rank, c.Key)
		}
		if found {
			if next.count--; next.count == 0 || old.Expiry == p.due && old.Expiry != c.Expiry && p.due != 0 {
				return e.appendFolded(pages, p) // which finds the next expiry
			}
		}
		if !c.Gone {
			next.count, next.due = next.count+1, sooner(next.due, c.Expiry)
		}
	}
	next.recent = e.recent.stored()
	p.recent.Unload()
	return append(pages, &next)
}

// appendFolded appends pages of even size that hold p's base under e.recent.
func (e *editor) appendFolded(pages []*page, p *page) []*page {
	base, all := loadRun(p.base), &e.all
	all.merge(&base, &e.recent, applyDeletions)
	expires := p.due != 0 || e.recent.due() != 0
	for first, end, start := 0, 0, p.start; first < len(all.ranks); first = end {
		left := all.size() - all.sizeBefore(first)
		cut := all.sizeBefore(first) + left/max(1, left/pageBytes)
		end = sort.Search(len(all.ranks), func(n int) bool { return all.sizeBefore(n) >= cut })
		if first > 0 {
			start = all.placeOf(first)
		}
		part := all
		if end-first < len(all.ranks) {
			part = &e.part
			part.reset()
			part.addFrom(all, first, end)
		}
		folded := &page{start: start, base: part.stored(), count: end - first}
		if pages = append(pages, folded); expires {
			folded.due = part.due()
		}
	}
	p.base.Unload()
	p.recent.Unload()
	return pages
}

// placeOf returns the place of the i-th cell, which keeps nothing of the run alive.
func (r *run) placeOf(i int) *Cell { return &Cell{Rank: r.ranks[i], Key: bytes.Clone(r.cell(i).Key)} }

// due returns the soonest expiry.
func (r *run) due() (soonest int64) {
	for i := range r.ranks {
		soonest = sooner(soonest, r.cell(i).Expiry)
	}
	return soonest
}
