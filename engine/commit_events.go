package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/value"
)

func (s *stagedEvents) apply(k *committing) error {
	if k.Replace {
		if err := s.clearParts(k.catalog); err != nil {
			return err
		}
	}
	names := make([]string, len(s.order))
	for i, staged := range s.order {
		names[i] = staged.name
	}
	entries, err := k.entries(names, Event)
	if err != nil {
		return err
	}
	days := make([]*catalog.Day, len(s.days)) // by index: to add to, and then with the additions
	for i, staged := range s.order {
		for _, d := range staged.sortedDays() {
			if days[d.index], err = d.start(k, entries[i]); err != nil {
				return err
			}
		}
	}
	if err := s.addRows(k, days); err != nil {
		return err
	}
	if err := s.alignDays(k, days); err != nil {
		return err
	}
	for i, staged := range s.order {
		if err := staged.finish(k, entries[i], days); err != nil {
			return err
		}
	}
	return nil
}

// clearParts stages each replaced day in the stored parts of its event too, so
// that a part which the new rows lack does not keep the old ones.
func (s *stagedEvents) clearParts(c *catalog.Catalog) error {
	staged := map[string][]*stagedEvent{} // by folded name
	for _, e := range s.order {
		staged[value.Fold(e.name)] = append(staged[value.Fold(e.name)], e)
	}
	for e := range c.Names.After("") {
		if e.Kind != Event {
			continue
		}
		// The import may spell the part in another case.
		name := e.Name
		if alike := staged[value.Fold(name)]; len(alike) == 1 && c.Names.Exact(alike[0].name) == nil {
			name = alike[0].name
		}
		for _, whole := range staged[value.Fold(e.Event.PartOf)] {
			for _, d := range whole.sortedDays() {
				if !e.Event.Has(d.number) {
					continue
				}
				part, err := s.event(name)
				if err != nil {
					return err
				}
				s.day(part, d.number)
			}
		}
	}
	return nil
}

// start returns the day that the staged rows are to be added to.
func (d *stagedDay) start(k *committing, e *catalog.Entry) (*catalog.Day, error) {
	day, date := *e.Event.Day(d.number), value.DayStart(d.number)
	if k.Replace {
		day = *catalog.NewDay(d.number)
	} else if e.Event.Has(d.number) && !k.Append {
		return nil, errorf(ErrDayLoaded, "%q already has data on %v", e.Name, date)
	}
	day.Loads = slices.Clone(day.Loads)
	for _, source := range slices.Sorted(maps.Keys(d.digests)) {
		// The same file is also known again if only one of its loads had amounts.
		// Loads with different amounts are different purchases at the same times.
		sum := d.digests[source]
		if slices.Contains(day.Loads, sum.rows) || slices.Contains(day.Loads, sum.bare) || slices.Contains(day.Loads, ^sum.rows) {
			return nil, errorf(ErrLoadedBefore, "these rows of %q on %v have been loaded already, and would count twice", e.Name, date)
		}
		day.Loads = append(day.Loads, sum.rows, ^sum.bare)
	}
	return &day, nil
}

// addRows builds one day at a time, as the rows come sorted by day.
func (s *stagedEvents) addRows(k *committing, days []*catalog.Day) (err error) {
	var addition *catalog.Addition
	index := -1
	finish := func() {
		if index >= 0 {
			days[index] = addition.Finish()
		}
	}
	for words := range s.rows.Blocks() {
		if words = k.timely(words, eventWords); len(words) == 0 {
			continue
		}
		if next := int(words[keyWord] >> positionBits); next != index {
			finish()
			index = next
			addition, err = days[index].AddSpilling(s.days[index].scale, k.staged.overflow)
		}
		if err == nil {
			err = addBlock(addition, words)
		}
		if err != nil {
			return errorf(ErrInvalid, "on %v, %v", value.DayStart(days[index].Number), err)
		}
		if err := k.ctx.Err(); err != nil {
			return err
		}
	}
	finish()
	return nil
}

func addBlock(to *catalog.Addition, words []uint64) error {
	offsets, all, err := activities(to, words)
	if err != nil {
		return err
	}
	return to.Block(blockKey(words[keyWord]), offsets, all)
}

func (staged *stagedEvent) finish(k *committing, e *catalog.Entry, built []*catalog.Day) (err error) {
	var days []*catalog.Day
	for _, d := range staged.sortedDays() {
		if days = append(days, built[d.index]); k.Replace {
			label := fmt.Sprintf("%s on %v", e.Name, value.DayStart(d.number))
			if err := k.checkShrink(e.Event.Day(d.number).Users, built[d.index].Users, label); err != nil {
				return err
			}
		}
	}
	event, users := e.Event.WithDays(days...), []*bitmap.Bitmap{e.Event.Ever}
	if k.Replace { // someone may have had the event on a replaced day only
		days, users = event.Days, nil
	}
	for _, day := range days {
		users = append(users, day.Users)
	}
	if event.Ever, err = k.staged.unite(k.ctx, users); err != nil {
		return err
	}
	event.PartOf = cmp.Or(staged.partOf, event.PartOf)
	if k.Events++; slices.ContainsFunc(staged.sortedDays(), func(d *stagedDay) bool { return len(d.digests) > 0 }) {
		k.meet(event.Ever)
	}
	return k.put(&catalog.Entry{Name: e.Name, Kind: Event, Event: event})
}
