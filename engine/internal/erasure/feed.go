package erasure

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/catalog"
)

// feed returns f without the users, but owing an exit for each whom its receiver
// may hold. It returns f itself if nothing changes.
func (r *removal) feed(name string, f *catalog.Feed) (_ *catalog.Feed, err error) {
	next := *f
	if next.Expression, _, err = r.expression(name, f.Expression); err != nil {
		return nil, err
	}
	next.Confirmed, next.Offered = r.delta(f.Confirmed), r.delta(f.Offered)
	if next.Confirmed == f.Confirmed && next.Offered == f.Offered && next.Expression == f.Expression {
		return f, nil
	}
	next.Owed = r.withFarewells(f.Owed, f.Holdings())
	if next.Confirmed != f.Confirmed { // which may be repeated, with those who left in it
		next.Confirmed.Farewells = r.withFarewells(f.Confirmed.Farewells, f.Confirmed.From)
	}
	return &next, nil
}

func (r *removal) withFarewells(all []catalog.Farewell, holdings []catalog.Holding) []catalog.Farewell {
	for _, h := range holdings {
		if users := r.within(h.Maybe); users.Count() > 0 {
			all = append(slices.Clip(all), r.catalog.NewFarewell(h, users))
		}
	}
	return all
}

// delta returns d without the users, or d itself if it has no trace of them.
func (r *removal) delta(d *catalog.Delta) *catalog.Delta {
	if d == nil {
		return nil
	}
	next := *d
	next.From = slices.Clone(d.From)
	changed := r.holding(&next.To)
	for i := range next.From {
		changed = r.holding(&next.From[i]) || changed
	}
	if !changed {
		return d
	}
	return &next
}

func (r *removal) holding(h *catalog.Holding) (changed bool) {
	old := *h
	h.Sure, h.Maybe, h.Columns = h.Sure.Scrubbed(r.Positions), h.Maybe.Scrubbed(r.Positions), slices.Clone(h.Columns)
	for i, column := range h.Columns {
		if column.Attribute != nil {
			h.Columns[i].Attribute = r.attribute(column)
		}
	}
	return h.Sure != old.Sure || h.Maybe != old.Maybe || !slices.Equal(h.Columns, old.Columns)
}
