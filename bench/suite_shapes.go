package main

import (
	"cmp"
	"context"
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
	header := []string{"Users", inProcess, goRoaring, kelindar, "mean ratio", "worst ratio"}
	return b.judgeShapes(ctx, header, "The worst expressions, with Throng's time against the best library's", b.raceLibraries)
}

// A verdict is a shape's row of a table, and a line on its worst expression.
type verdict struct {
	row   []string
	worst string
}

// A judge races expressions on a shape, whose audience is stored in dir.
type judge func(ctx context.Context, random *rand.Rand, s shape, a *audience, dir string) (verdict, error)

// judgeShapes prints the verdicts on all shapes.
func (b *bench) judgeShapes(ctx context.Context, header []string, worstTitle string, judge judge) error {
	rows, notes, random := [][]string{append([]string{"Shape"}, header...)}, "", b.random()
	for _, s := range shapes(b.users / 10) {
		err := b.scope(func() error {
			a := s.draw(random, s.users)
			dir, err := b.createDatabase(ctx, a, s.stage)
			if err == nil && s.change != nil {
				err = b.scope(func() error {
					db, err := b.open(dir)
					if err != nil {
						return err
					}
					return s.change(ctx, random, db, a)
				})
			}
			if err != nil {
				return err
			}
			v, err := judge(ctx, random, s, a, dir)
			rows, notes = append(rows, append([]string{s.name}, v.row...)), notes+"- "+s.name+": "+v.worst+"\n"
			return err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	b.printTable(rows)
	b.printf("\n%s:\n\n%s", worstTitle, notes)
	return nil
}

func (b *bench) raceLibraries(ctx context.Context, random *rand.Rand, s shape, a *audience, dir string) (verdict, error) {
	db, err := b.openCopy(dir)
	if err != nil {
		return verdict{}, err
	}
	a.add(knownTag, a.known)

	queries := randomQueries(random, expressionsPerShape)
	r := new(race)
	enterInProcess(ctx, r, db, queries)
	for _, parts := range slices.Compact([]int{1, cores()}) {
		if _, err := b.enterPeers(ctx, r, a, queries, parts, s.peers...); err != nil {
			return verdict{}, err
		}
	}
	if err := r.measure(ctx, b.rounds); err != nil {
		return verdict{}, err
	}
	row := []string{fmt.Sprint(s.users)}
	for _, contender := range []string{inProcess, goRoaring, kelindar} {
		row = append(row, figure(1e6*r.geometricMean(func(query string) float64 { return r.seconds(query, contender) })))
	}
	lead := r.ratio(ratio{peers: s.peers, throng: inProcess})
	worst := slices.MinFunc(r.queries, func(x, y string) int { return cmp.Compare(lead(x), lead(y)) })
	return verdict{
		append(row, figure(r.geometricMean(lead)), figure(lead(worst))),
		fmt.Sprintf("`%s`, %s against %s", worst, figure(1e6*r.seconds(worst, inProcess)), figure(1e6*r.seconds(worst, s.peers...))),
	}, nil
}

func randomQueries(random *rand.Rand, n int) (queries []query) {
	for range n {
		e := randomExpression(random, pick(shapeTags, random.Perm(len(shapeTags))[:2+random.IntN(11)]))
		queries = append(queries, query{e.String(), e.String(), e.sequences()})
	}
	return queries
}
