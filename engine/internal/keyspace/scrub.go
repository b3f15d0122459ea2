package keyspace

import (
	"bytes"
	"slices"

	"github.com/throngdb/throng/engine/internal/wire"
)

// DecodeTable reads what Table.Encode wrote.
func DecodeTable(r *wire.Reader) *Table { return decodeTable(r) }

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
	changed := false
	for _, p := range t.pages {
		var traces []Cell
		for _, c := range loadRun(p.base).under(loadRun(p.recent).under(nil)) {
			if isGone(c.Key) {
				traces = append(traces, Cell{Rank: c.Rank, Key: c.Key, Gone: true})
			}
		}
		if len(traces) == 0 && !isGone(p.start.Key) {
			pages = append(pages, p)
			continue
		}
		folded := p.folded(traces)
		if changed = true; len(folded) > 0 {
			first := folded[0].cells(nil)[0]
			folded[0].start = Cell{Rank: first.Rank, Key: bytes.Clone(first.Key)}
		}
		pages = append(pages, folded...)
	}
	if !changed {
		return t
	}
	return newTable(slices.Clip(pages))
}
