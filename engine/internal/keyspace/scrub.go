package keyspace

import "slices"

// Scrubbed returns m without a trace of some members, or m itself if it has none.
// Removing a member is not enough for that: its name stays in the page until the
// next fold, and may mark where the page starts.
func (m *Members) Scrubbed(isGone func(name []byte) bool) *Members {
	if next := (Members{m.byName.scrubbed(isGone), m.byScore.scrubbed(isGone)}); next != *m {
		return &next
	}
	return m
}

func (t *Table) scrubbed(isGone func(key []byte) bool) *Table {
	var pages []*page
	var e editor
	changed := false
	for _, p := range t.pages {
		var traces []Cell
		base, recent := loadRun(p.base), loadRun(p.recent)
		e.all.merge(&base, &recent, keepDeletions)
		for c := range e.all.from(0) {
			if isGone(c.Key) {
				traces = append(traces, Cell{Rank: c.Rank, Key: c.Key, Gone: true})
			}
		}
		if len(traces) == 0 && !isGone(p.start.Key) {
			pages = append(pages, p)
			continue
		}
		e.overlay(p, traces)
		folded := e.appendFolded(nil, p)
		if changed = true; len(folded) > 0 {
			cells := folded[0].cells()
			folded[0].start = cells.placeOf(0)
		}
		pages = append(pages, folded...)
	}
	if !changed {
		return t
	}
	return newTable(slices.Clip(pages))
}

// Folded returns s without what short strings held before. An overwritten or
// deleted value otherwise stays in its page until the next fold.
func (s *Space) Folded() *Space {
	next := *s
	for i, sh := range &s.shards {
		if t := sh.inline.table(); slices.ContainsFunc(t.pages, func(p *page) bool { return p.recent != nil }) {
			next.shards[i] = &shard{journalOf(t.folded()), sh.large}
		}
	}
	return &next
}

func (t *Table) folded() *Table {
	var pages []*page
	var e editor
	for _, p := range t.pages {
		if p.recent == nil {
			pages = append(pages, p)
		} else {
			e.overlay(p, nil)
			pages = e.appendFolded(pages, p)
		}
	}
	return newTable(slices.Clip(pages))
}
