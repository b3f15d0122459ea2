package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
)

const expressionsPerShape = 40

func shapesSuite(ctx context.Context, b *bench) error {
	b.printf("\n## Other shapes\n\n%d random expressions of 2 to 12 tags for each shape, from seed %d. ", expressionsPerShape, b.seed)
	b.printf("The libraries evaluate the same tree bottom up, on one core or on all, whichever is faster. ")
	b.printf("Times are geometric means in microseconds, and ratios are the best library's time over Throng's. ")
	b.printf("Plain bitsets sit out the nine-digit IDs, for which they would take 125 MB a tag.\n")
	rows := [][]string{{"Shape", "Users", inProcess, goRoaring, kelindar, "mean ratio", "worst ratio"}}
	var notes []string
	random := b.random()
	for _, s := range shapes(b.users / 10) {
		r, err := b.raceShape(ctx, random, s)
		if err := errors.Join(err, b.cleanUp()); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		row := []string{s.name, fmt.Sprint(s.users)}
		for _, contender := range []string{inProcess, goRoaring, kelindar} {
			row = append(row, figure(1e6*r.geometricMean(func(query string) float64 { return r.seconds(query, contender) })))
		}
		lead := r.ratio(ratio{peers: s.peers, throng: inProcess})
		worst := slices.MinFunc(r.queries, func(x, y string) int { return cmp.Compare(lead(x), lead(y)) })
		rows = append(rows, append(row, figure(r.geometricMean(lead)), figure(lead(worst))))
		notes = append(notes, fmt.Sprintf("- %s: `%s`, %s against %s", s.name, worst,
			figure(1e6*r.seconds(worst, inProcess)), figure(1e6*r.seconds(worst, s.peers...))))
	}
	b.printTable(rows)
	b.printf("\nThe worst expressions, with Throng's time against the best library's:\n\n")
	for _, note := range notes {
		b.printf("%s\n", note)
	}
	return nil
}

func (b *bench) raceShape(ctx context.Context, random *rand.Rand, s shape) (*race, error) {
	a := s.draw(random, s.users)
	dir, err := b.createDatabase(ctx, a, s.stage)
	if err != nil {
		return nil, err
	}
	db, err := b.openCopy(dir)
	if err != nil {
		return nil, err
	}
	if s.change != nil {
		if err := s.change(ctx, random, db, a); err != nil {
			return nil, err
		}
	}
	a.add(knownTag, a.known)

	queries := randomQueries(random, expressionsPerShape)
	r := new(race)
	enterInProcess(ctx, r, db, queries)
	for _, parts := range slices.Compact([]int{1, cores()}) {
		if _, err := b.enterPeers(ctx, r, a, queries, parts, s.peers...); err != nil {
			return nil, err
		}
	}
	return r, r.measure(ctx, b.rounds)
}

func randomQueries(random *rand.Rand, n int) (queries []query) {
	for range n {
		e := randomExpression(random, pick(shapeTags, random.Perm(len(shapeTags))[:2+random.IntN(11)]))
		queries = append(queries, query{e.String(), e.String(), e.sequences()})
	}
	return queries
}
