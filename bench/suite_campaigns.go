package main

import (
	"context"
	"fmt"
	"time"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/engine/value"
)

var againstClickHouse = ratio{"ClickHouse / Throng", []string{clickHouse}, inProcess}

// A campaign is one set of data, and what Throng and ClickHouse are asked of it.
type campaign struct {
	title, data string
	asOf        string
	tables      []string // statements that give ClickHouse the data
	questions   []question
}

// A question is an expression, and ClickHouse's ways to count its users.
type question struct {
	expression string
	sql        []string
}

// campaignsSuite holds one campaign's data at a time.
func campaignsSuite(ctx context.Context, b *bench) error {
	for _, part := range []func(context.Context, *bench) error{rangeCampaign, eventCampaign, placeCampaign, emailCampaign} {
		if err := b.scope(func() error { return part(ctx, b) }); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) raceCampaign(ctx context.Context, db *engine.DB, c campaign) error {
	r := race{patience: slowPatience}
	for _, q := range c.questions {
		r.enter("`"+q.expression+"`", inProcess, timed(func() (uint64, error) {
			segment, err := db.Current().Segment(engine.Query{Expression: q.expression, AsOf: c.asOf})
			if err != nil {
				return 0, err
			}
			return segment.Count(ctx)
		}))
	}
	if b.has(clickHouse) {
		session, err := b.freshClickHouse(ctx)
		if err != nil {
			return err
		}
		if _, _, err := session.execute(c.tables...); err != nil {
			return err
		}
		for _, q := range c.questions {
			for _, sql := range q.sql {
				r.enter("`"+q.expression+"`", clickHouse, func() (uint64, time.Duration, error) { return session.number(sql) })
			}
		}
	}
	if err := r.measure(ctx, b.rounds); err != nil {
		return err
	}
	b.printf("\n## %s\n\nMilliseconds per count, over %s.\n", c.title, c.data)
	b.printRace(&r, time.Millisecond, againstClickHouse)
	return nil
}

// openImported is importDatabase, and opens the result until the next cleanUp.
func (b *bench) openImported(ctx context.Context, stage func(*engine.Import) error) (*engine.DB, error) {
	dir, err := b.importDatabase(ctx, stage)
	if err != nil {
		return nil, err
	}
	return b.open(dir)
}

func rangeCampaign(ctx context.Context, b *bench) error {
	x, g := b.draw("x"), b.draw("g")
	db, err := b.openImported(ctx, func(im *engine.Import) error {
		var xs, gs []value.Number
		return inBatches(newAudience(b.users).known, func(ids []uint32) error {
			xs, gs = xs[:0], gs[:0]
			for _, id := range ids {
				xs = append(xs, value.Number{Mantissa: int64(x.at(int(id)) % 100_000)})
				gs = append(gs, value.Number{Mantissa: int64(g.at(int(id)) % 2)})
			}
			return im.AddTable(ctx, engine.IDs{Integers: ids}, []engine.Column{
				{Name: "x", Kind: engine.NumberAttribute, Numbers: xs},
				{Name: "g", Kind: engine.NumberAttribute, Numbers: gs},
			}, nil)
		})
	})
	if err != nil {
		return err
	}
	const condition = "x BETWEEN 20000 AND 45000 AND g = 1"
	return b.raceCampaign(ctx, db, campaign{
		title: "Ranges",
		data:  fmt.Sprintf("%d users with x below 100,000 and g 0 or 1", b.users),
		tables: []string{fmt.Sprintf(
			"CREATE TABLE users (x UInt32, g UInt8) ENGINE = Memory AS SELECT %v %% 100000 AS x, %v %% 2 AS g FROM numbers(%d)", x, g, b.users)},
		questions: []question{{condition, []string{
			"SELECT count() FROM users WHERE " + condition,
			"SELECT countIf(" + condition + ") FROM users",
			"SELECT sum(bitAnd(x BETWEEN 20000 AND 45000, g)) FROM users",
			"SELECT countIf(bitAnd(toUInt32(x - 20000) <= 25000, g)) FROM users",
		}}},
	})
}
