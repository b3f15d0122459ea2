package main

import (
	"context"
	"slices"
	"time"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/engine/value"
)

// windowSuite asks the reference workload's month of an event that has the same days.
func windowSuite(ctx context.Context, b *bench) error {
	const rolledUp, late = "Throng", "after a late event"
	a, random := newAudience(b.users), b.random()
	days := numbered("day", 0, eventDays-1)
	for _, name := range days {
		a.add(name, uniform(random, b.users, 0.05))
	}
	a.add("d1", uniform(random, b.users, 0.5))
	dir, err := b.createDatabase(ctx, a, stageDays)
	if err != nil {
		return err
	}
	month := anyWithin("month", days, "d1")
	q := engine.Query{Expression: "e IN LAST 30 DAYS AND d1", AsOf: value.DayStart(firstEventDay + eventDays - 1).String()}

	var r race
	for _, contender := range []string{rolledUp, late} {
		db, err := b.openCopy(dir)
		if err != nil {
			return err
		}
		count := timed(func() (uint64, error) {
			s, err := db.Current().Segment(q)
			if err != nil {
				return 0, err
			}
			return s.Count(ctx)
		})
		if _, _, err := count(); err != nil { // the roll-up is built by the next
			return err
		}
		r.enter(month.name, contender, func() (uint64, time.Duration, error) {
			if contender == late {
				// Someone who is in the window already, so that the answer stays the peers'.
				user, _ := a.tags[0].users.Select(random.Uint32N(uint32(a.tags[0].users.GetCardinality())))
				id, day := engine.IDs{Integers: []uint32{user}}.Strings()[0], firstEventDay+random.IntN(eventDays)
				if _, err := db.Write(ctx, engine.Record{Event: "e", ID: id, Time: value.DayStart(day)}); err != nil {
					return 0, 0, err
				}
			}
			return count()
		})
	}
	libraries := []string{goRoaring, kelindar, cRoaring}
	if _, err := b.enterPeers(ctx, &r, a, []query{month}, cores(), libraries...); err != nil {
		return err
	}
	if err := r.measure(ctx, b.rounds); err != nil {
		return err
	}
	b.printf("\n## A window on an event\n\nMilliseconds for `%s`, over %d users.\n", q.Expression, b.users)
	b.printRace(&r, time.Millisecond, ratio{"best library / Throng", libraries, rolledUp}, ratio{"best library / late", libraries, late})
	return nil
}

// stageDays makes an event of an audience's first tags, and keeps the others.
func stageDays(ctx context.Context, im *engine.Import, a *audience) error {
	for day, t := range a.tags[:eventDays] {
		times := slices.Repeat([]value.Time{value.DayStart(firstEventDay + day)}, batchIDs)
		err := inBatches(t.users, func(ids []uint32) error {
			return im.AddEvents(ctx, engine.EventRows{Events: []string{"e"}, IDs: engine.IDs{Integers: ids}, Times: times[:len(ids)]})
		})
		if err != nil {
			return err
		}
	}
	return stageIntegers(ctx, im, &audience{a.known, a.tags[eventDays:]})
}
