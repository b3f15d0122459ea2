package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// A form is a kind of condition. One that tests users one by one reads the whole
// of an attribute, which its plan does not list.
type form struct{ expression, reads string }

var forms = []form{
	{"age BETWEEN 30 AND 45 AND member", ""},
	{"spend > 70.5 AND member", ""},
	{"spend > 500 OR age > 70", ""},
	{"joined IN LAST 365 DAYS AND member", ""},
	{"anniversary(born) IN NEXT 7 DAYS", "born"},
	{"city IN ('city 3', 'city 17', 'city 99')", ""},
	{"email LIKE '%@mail7.example'", "email"},
	{"near(home, 48, 6, 5 km)", "home"},
	{"near(home, 50, 8, 150 km)", "home"},
	{"bucket('holdout') < 10 AND member", ""},
	{"visit IN LAST 60 DAYS AND NOT purchase IN LAST 30 DAYS", ""},
	{"count(visit IN LAST 90 DAYS) >= 10", ""},
	{"sum(purchase IN LAST 90 DAYS) >= 250", ""},
	{"streak(visit) >= 3", ""},
	{"last(visit) > last(purchase)", ""},
	{"atleast(2, member, age > 50, visit IN LAST 7 DAYS)", ""},
}

// featuresSuite is breadthSuite for the rest of the language, and for breakdowns.
func featuresSuite(ctx context.Context, b *bench) error {
	b.printf("\n## Features\n\nWithout reuse, Throng plans anew and has no roll-up, index or remembered bucket. A command has none either.\n")
	for _, users := range []int{10_000, b.users / 10} {
		r := &race{patience: slowPatience}
		if err := b.scope(func() error { return b.raceFeatures(ctx, r, users) }); err != nil {
			return fmt.Errorf("%d users: %w", users, err)
		}
		b.printf("\nMilliseconds over %d users.\n", users)
		b.printRace(r, time.Millisecond)
	}
	return nil
}

func (b *bench) raceFeatures(ctx context.Context, r *race, users int) error {
	dir, err := b.importDatabase(ctx, func(im *engine.Import) error { return b.newShop(users).stage(ctx, im) })
	if err != nil {
		return err
	}
	via, err := b.openInterfaces(ctx, dir)
	if err != nil {
		return err
	}
	scanning, err := b.openScanning(dir)
	if err != nil {
		return err
	}
	sizes, bandwidth := map[string]uint64{}, measureBandwidth()
	for name := range scanning.Current().Names("") {
		sizes[name.Name] = name.Bytes
	}
	for _, f := range forms {
		q, spaces := query{name: "`" + f.expression + "`", expression: f.expression}, 0
		via.enter(ctx, r, countTask(q))
		r.enter(q.name, noReuse, timed(func() (uint64, error) {
			spaces++
			return scanning.Count(ctx, q.expression+strings.Repeat(" ", spaces))
		}))
		if err := enterFloor(ctx, r, scanning, q, sizes[f.reads], bandwidth); err != nil {
			return err
		}
	}
	for _, by := range []string{"city", "spend", "home", "email", "visit"} {
		via.enter(ctx, r, breakdownTask(by))
	}
	return r.measure(ctx, b.rounds)
}

func breakdownTask(by string) task {
	return task{
		name: "`member` by `" + by + "`",
		direct: func(ctx context.Context, db *engine.DB) (any, error) {
			members, err := db.Current().Segment(engine.Query{Expression: "member"})
			if err != nil {
				return nil, err
			}
			split, err := members.Breakdown(ctx, engine.BreakdownOptions{By: by})
			return split.Count, err
		},
		remote: func(ctx context.Context, s *runningServer) (any, error) {
			split, err := throngv1.NewInsightServiceClient(s.conn).Breakdown(ctx, &throngv1.BreakdownRequest{Expression: "member", By: by})
			return split.GetCount(), err
		},
		command: []string{"breakdown", "--json", "member", "--by", by}, field: "count",
	}
}
