package main

import (
	"context"
	"time"

	"github.com/throngdb/throng/engine"
)

var againstClickHouse = ratio{"ClickHouse / Throng", []string{clickHouse}, inProcess}

// A campaign is one set of data, and what Throng and ClickHouse are asked of it.
type campaign struct {
	title, data string
	asOf        string
	tables      []string // statements that give ClickHouse the data
	questions   []question
	scanning    *engine.DB // unless nil, from openScanning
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
	enter := func(contender string, db *engine.DB) {
		for _, q := range c.questions {
			r.enter("`"+q.expression+"`", contender, timed(func() (uint64, error) {
				segment, err := db.Current().Segment(engine.Query{Expression: q.expression, AsOf: c.asOf})
				if err != nil {
					return 0, err
				}
				return segment.Count(ctx)
			}))
		}
	}
	ratios := []ratio{againstClickHouse}
	if enter(inProcess, db); c.scanning != nil {
		enter(noReuse, c.scanning)
		ratios = append(ratios, ratio{"ClickHouse / " + noReuse, []string{clickHouse}, noReuse})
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
	b.printRace(&r, time.Millisecond, ratios...)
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

// openBoth opens a database, and a copy for scanning.
func (b *bench) openBoth(dir string) (db, scanning *engine.DB, err error) {
	if scanning, err = b.openScanning(dir); err == nil {
		db, err = b.open(dir)
	}
	return db, scanning, err
}
