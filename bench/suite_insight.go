package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/throngdb/throng/engine"
)

// insightSuite holds one question's data at a time. A table of counts is
// compared as one number: the sum of the counts, each with a weight of its own.
func insightSuite(ctx context.Context, b *bench) error {
	for _, part := range []func(context.Context, *bench) error{breakdownRace, retentionRace, overlapRace} {
		if err := b.scope(func() error { return part(ctx, b) }); err != nil {
			return err
		}
	}
	return nil
}

// raceInsight times one question about a segment beside ClickHouse's forms of it.
func (b *bench) raceInsight(ctx context.Context, db *engine.DB, c campaign, name string, answer func(*engine.Segment) (uint64, error)) error {
	r, q := race{patience: slowPatience}, c.questions[0]
	r.enter(name, inProcess, timed(func() (uint64, error) {
		segment, err := db.Current().Segment(engine.Query{Expression: q.expression, AsOf: c.asOf})
		if err != nil {
			return 0, err
		}
		return answer(segment)
	}))
	if b.has(clickHouse) {
		session, err := b.freshClickHouse(ctx)
		if err != nil {
			return err
		}
		if _, _, err := session.execute(c.tables...); err != nil {
			return err
		}
		for _, sql := range q.sql {
			r.enter(name, clickHouse, func() (uint64, time.Duration, error) { return session.number(sql) })
		}
	}
	if err := r.measure(ctx, b.rounds); err != nil {
		return err
	}
	b.printf("\n## %s\n\nMilliseconds, over %s.\n", c.title, c.data)
	b.printRace(&r, time.Millisecond, againstClickHouse)
	return nil
}

func breakdownRace(ctx context.Context, b *bench) error {
	const values, share = 200, 30
	city, member := b.draw("city"), b.draw("member")
	db, err := b.openImported(ctx, func(im *engine.Import) error {
		column := engine.Column{Name: "city", Kind: engine.TextAttribute}
		for code := range values {
			column.Texts = append(column.Texts, strconv.Itoa(code))
		}
		a := newAudience(b.users)
		a.tags = append(a.tags, tag{"member", member.percent(b.users, share)})
		if err := stageIntegers(ctx, im, a); err != nil {
			return err
		}
		return inBatches(a.known, func(ids []uint32) error {
			column.TextIndexes = column.TextIndexes[:0]
			for _, id := range ids {
				column.TextIndexes = append(column.TextIndexes, uint32(city.at(int(id))%values))
			}
			return im.AddTable(ctx, engine.IDs{Integers: ids}, []engine.Column{column}, nil)
		})
	})
	if err != nil {
		return err
	}
	weighed := func(counts string) string {
		return "SELECT sum((2 * inside + total) * (city + 1)) FROM (" + counts + ")"
	}
	return b.raceInsight(ctx, db, campaign{
		title: "Breakdown",
		data:  fmt.Sprintf("%d users in %d cities, of whom %d%% are members. Each city's members and users are counted, for the lift", b.users, values, share),
		tables: []string{fmt.Sprintf(
			"CREATE TABLE users (city UInt8, member UInt8) ENGINE = Memory AS SELECT %v %% %d AS city, %v %% 100 < %d AS member FROM numbers(%d)",
			city, values, member, share, b.users)},
		questions: []question{{"member", []string{
			weighed("SELECT city, sum(member) AS inside, count() AS total FROM users GROUP BY city"),
			weighed("SELECT city, countIf(member) AS inside, count() AS total FROM users GROUP BY city"),
			weighed(`SELECT intDiv(k, 2) AS city, k % 2 * total AS inside, total FROM
				(SELECT toUInt16(city * 2 + member) AS k, count() AS total FROM users GROUP BY k)`),
			weighed(`SELECT city, count() AS inside, toUInt64(0) AS total FROM users WHERE member GROUP BY city
				UNION ALL SELECT city, toUInt64(0), count() FROM users GROUP BY city`),
		}}},
	}, "`member` by `city`", func(segment *engine.Segment) (sum uint64, _ error) {
		breakdown, err := segment.Breakdown(ctx, engine.BreakdownOptions{By: "city", Limit: values})
		for _, g := range breakdown.Groups {
			code, _ := strconv.ParseUint(g.Label, 10, 64) // a wrong label gives a wrong sum
			sum += (2*g.Count + g.All) * (code + 1)
		}
		return sum, err
	})
}

// overlapRace sets the shared pass against the same counts made one by one.
func overlapRace(ctx context.Context, b *bench) error {
	const oneByOne = "one by one"
	a := newAudience(b.users)
	var names, pairs, segments []string
	for i, share := range []uint64{50, 40, 30, 30, 20, 20, 15, 10, 5, 2} {
		name := fmt.Sprint("t", i)
		for _, earlier := range names {
			pairs = append(pairs, earlier+" AND "+name)
		}
		names, a.tags = append(names, name), append(a.tags, tag{name, b.draw(name).percent(b.users, share)})
	}
	for random := b.random(); len(segments) < 100; {
		p := random.Perm(len(names))
		segments = append(segments, fmt.Sprintf("%s AND (%s OR %s) AND NOT %s", names[p[0]], names[p[1]], names[p[2]], names[p[3]]))
	}
	db, err := b.openImported(ctx, func(im *engine.Import) error { return stageIntegers(ctx, im, a) })
	if err != nil {
		return err
	}
	singly := func(expressions []string) run {
		return timed(func() (sum uint64, _ error) {
			for i, expression := range expressions {
				n, err := db.Count(ctx, expression)
				if sum += n * uint64(i+1); err != nil {
					return 0, err
				}
			}
			return sum, nil
		})
	}
	var r race
	r.enter("overlap of ten, or its 45 pairs", inProcess, timed(func() (sum uint64, _ error) {
		overlap, err := db.Current().Overlap(ctx, names, "")
		for i, row := range overlap.Shared {
			for j, n := range row[:i] {
				sum += n * uint64(i*(i-1)/2+j+1)
			}
		}
		return sum, err
	}))
	r.enter("overlap of ten, or its 45 pairs", oneByOne, singly(pairs))
	r.enter("100 segments of four tags", inProcess, timed(func() (sum uint64, _ error) {
		counts, err := db.Current().CountAll(ctx, segments, "")
		for i, c := range counts {
			sum += c.Count * uint64(i+1)
		}
		return sum, err
	}))
	r.enter("100 segments of four tags", oneByOne, singly(segments))
	if err := r.measure(ctx, b.rounds); err != nil {
		return err
	}
	b.printf("\n## Overlap and batch\n\nMilliseconds, over %d users and the tags %s, which hold from 50%% down to 2%% of them.\n", b.users, strings.Join(names, ", "))
	b.printRace(&r, time.Millisecond, ratio{"one by one / together", []string{oneByOne}, inProcess})
	return nil
}
