package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/plan"
	"github.com/throngdb/throng/engine/value"
)

func (s *stagedEvents) apply(k *committing) error {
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
	for i, staged := range s.order {
		if err := staged.finish(k, entries[i], days); err != nil {
			return err
		}
	}
	return nil
}

// start returns the day that the staged rows are to be added to.
func (d *stagedDay) start(k *committing, e *catalog.Entry) (*catalog.Day, error) {
	day, date := *e.Event.Day(d.number), value.DayStart(d.number)
	if k.Replace {
		day = *catalog.NewDay(d.number)
	} else if day.Users.Count() > 0 && !k.Append {
		return nil, errorf(ErrDayLoaded, "%q already has data on %v", e.Name, date)
	}
	day.Loads = slices.Clone(day.Loads)
	for _, source := range slices.Sorted(maps.Keys(d.digests)) {
		if slices.Contains(day.Loads, *d.digests[source]) {
			return nil, errorf(ErrLoadedBefore, "these rows of %q on %v have been loaded already, and would count twice", e.Name, date)
		}
		day.Loads = append(day.Loads, *d.digests[source])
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
		if next := int(words[keyWord] >> positionBits); next != index {
			finish()
			index = next
			addition, err = days[index].Add(s.days[index].scale)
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
	if event.Ever, err = k.db.executor.Bitmap(k.ctx, plan.Union(users)); err != nil {
		return err
	}
	if k.Events++; len(staged.days) > 0 {
		k.meet(event.Ever)
	}
	return k.put(&catalog.Entry{Name: e.Name, Kind: Event, Event: event})
}
