package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/throngdb/throng/engine"
)

const (
	plannerExpressions = 100
	planned            = "planned"
)

// plannerSuite compares the executor's own choices with scanning or probing throughout.
func plannerSuite(ctx context.Context, b *bench) error {
	b.printf("\n## The planner\n\n%d random expressions of 2 to 12 tags for each shape, from seed %d. ", plannerExpressions, b.seed)
	b.printf("A ratio is the planned time over the better of scanning and probing wherever possible.\n")
	rows := [][]string{{"Shape", "% within 1.2", "mean ratio", "worst ratio"}}
	var notes []string
	random := b.random()
	for _, s := range shapes(b.users / 10) {
		r, err := b.raceStrategies(ctx, random, s)
		if err := errors.Join(err, b.cleanUp()); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		loss := func(query string) float64 { return r.seconds(query, planned) / r.seconds(query, "scan", "probe") }
		slices.SortFunc(r.queries, func(x, y string) int { return cmp.Compare(loss(x), loss(y)) })
		within, _ := slices.BinarySearchFunc(r.queries, 1.2, func(query string, limit float64) int { return cmp.Compare(loss(query), limit) })
		worst := r.queries[len(r.queries)-1]
		rows = append(rows, []string{s.name, figure(100 * float64(within) / float64(len(r.queries))), figure(r.geometricMean(loss)), figure(loss(worst))})
		notes = append(notes, fmt.Sprintf("- %s: `%s`, %s µs planned, %s scanned, %s probed\n", s.name, worst,
			figure(1e6*r.seconds(worst, planned)), figure(1e6*r.seconds(worst, "scan")), figure(1e6*r.seconds(worst, "probe"))))
	}
	b.printTable(rows)
	b.printf("\nThe worst choices:\n\n")
	for _, note := range notes {
		b.printf("%s", note)
	}
	return nil
}

func (b *bench) raceStrategies(ctx context.Context, random *rand.Rand, s shape) (*race, error) {
	a := s.draw(random, s.users)
	dir, err := b.createDatabase(ctx, a, s.stage)
	if err != nil {
		return nil, err
	}
	if s.change != nil {
		err := b.scope(func() error {
			db, err := b.open(dir)
			if err != nil {
				return err
			}
			return s.change(ctx, random, db, a)
		})
		if err != nil {
			return nil, err
		}
	}
	queries, r := randomQueries(random, plannerExpressions), new(race)
	for contender, strategy := range map[string]engine.Strategy{planned: engine.Planned, "scan": engine.AlwaysScan, "probe": engine.AlwaysProbe} {
		copied, err := b.copyDatabase(dir)
		if err != nil {
			return nil, err
		}
		db, err := engine.Open(copied, engine.Options{Strategy: strategy})
		if err != nil {
			return nil, err
		}
		b.later(db.Close)
		for _, q := range queries {
			r.enter(q.name, contender, timed(func() (uint64, error) { return db.Count(ctx, q.expression) }))
		}
	}
	return r, r.measure(ctx, b.rounds)
}
