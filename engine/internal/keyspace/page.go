package keyspace

import (
	"bytes"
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

func (p *page) find(rank uint64, key []byte) (Cell, bool) {
	// Fetching all ranks at once is quicker than a search's misses one after another.
	ranks := p.base.Peek()
	kernel.PrefetchAll(ranks[:min(len(ranks), 8*p.count, 2<<10)])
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
	if e.overlay(p, changes); p.base == nil || e.recent.size()*foldRatio > p.base.Size() {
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
	for first, end, start := 0, 0, p.start; first < len(all.ranks); first = end {
		left := all.size() - all.sizeBefore(first)
		cut := all.sizeBefore(first) + left/max(1, left/pageBytes)
		end = sort.Search(len(all.ranks), func(n int) bool { return all.sizeBefore(n) >= cut })
		if first > 0 {
			start = all.placeOf(first)
		}
		e.part.reset()
		e.part.addFrom(all, first, end)
		pages = append(pages, &page{start: start, base: e.part.stored(), count: end - first, due: e.part.due()})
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
