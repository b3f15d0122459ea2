package main

import (
	"cmp"
	"context"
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
	return b.judgeShapes(ctx, []string{"% within 1.2", "mean ratio", "worst ratio"}, "The worst choices", b.raceStrategies)
}

func (b *bench) raceStrategies(ctx context.Context, random *rand.Rand, _ shape, _ *audience, dir string) (verdict, error) {
	queries, r := randomQueries(random, plannerExpressions), new(race)
	for contender, strategy := range map[string]engine.Strategy{planned: engine.Planned, "scan": engine.AlwaysScan, "probe": engine.AlwaysProbe} {
		db, err := b.openCopyWith(dir, engine.Options{Strategy: strategy})
		if err != nil {
			return verdict{}, err
		}
		for _, q := range queries {
			r.enter(q.name, contender, timed(func() (uint64, error) { return db.Count(ctx, q.expression) }))
		}
	}
	if err := r.measure(ctx, b.rounds); err != nil {
		return verdict{}, err
	}
	loss := func(query string) float64 { return r.seconds(query, planned) / r.seconds(query, "scan", "probe") }
	slices.SortFunc(r.queries, func(x, y string) int { return cmp.Compare(loss(x), loss(y)) })
	within, _ := slices.BinarySearchFunc(r.queries, 1.2, func(query string, limit float64) int { return cmp.Compare(loss(query), limit) })
	worst := r.queries[len(r.queries)-1]
	return verdict{
		[]string{figure(100 * float64(within) / float64(len(r.queries))), figure(r.geometricMean(loss)), figure(loss(worst))},
		fmt.Sprintf("`%s`, %s µs planned, %s scanned, %s probed", worst,
			figure(1e6*r.seconds(worst, planned)), figure(1e6*r.seconds(worst, "scan")), figure(1e6*r.seconds(worst, "probe"))),
	}, nil
}
