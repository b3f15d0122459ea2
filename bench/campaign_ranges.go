package main

import (
	"context"
	"fmt"
	"time"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/engine/value"
)

func rangeCampaign(ctx context.Context, b *bench) error {
	x, g := b.draw("x"), b.draw("g")
	dir, err := b.importDatabase(ctx, func(im *engine.Import) error {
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
	db, scanning, err := b.openBoth(dir)
	if err != nil {
		return err
	}
	took, err := awaitIndex(ctx, db, "x > 7777")
	if err != nil {
		return err
	}
	low := b.random().IntN(50_000)
	return b.raceCampaign(ctx, db, campaign{
		title: "Ranges",
		data:  fmt.Sprintf("%d users with x below 100,000 and g 0 or 1. Indexing x took %s s", b.users, figure(took.Seconds())),
		tables: []string{fmt.Sprintf(
			"CREATE TABLE users (x UInt32, g UInt8) ENGINE = Memory AS SELECT %v %% 100000 AS x, %v %% 2 AS g FROM numbers(%d)", x, g, b.users)},
		questions: []question{rangeQuestion(20_000, 45_000), rangeQuestion(low, low+25_000)},
		scanning:  scanning,
	})
}

func rangeQuestion(low, high int) question {
	between := fmt.Sprintf("x BETWEEN %d AND %d", low, high)
	return question{between + " AND g = 1", []string{
		"SELECT count() FROM users WHERE " + between + " AND g = 1",
		"SELECT countIf(" + between + " AND g = 1) FROM users",
		"SELECT sum(bitAnd(" + between + ", g)) FROM users",
		fmt.Sprintf("SELECT countIf(bitAnd(toUInt32(x - %d) <= %d, g)) FROM users", low, high-low),
	}}
}

// awaitIndex has an attribute indexed, by asking a question that no race does,
// and returns how long that took. It stops when no more chunks are being added.
func awaitIndex(ctx context.Context, db *engine.DB, expression string) (took time.Duration, err error) {
	const patience = time.Second
	start, most := time.Now(), uint64(0)
	for ; time.Since(start) < took+patience; time.Sleep(patience / 20) {
		segment, err := db.Current().Segment(engine.Query{Expression: expression})
		if err != nil {
			return 0, err
		}
		explained, err := segment.Explain(ctx)
		if err != nil {
			return 0, err
		}
		for _, use := range explained.Kernels {
			if use.Kernel == "index" && use.Chunks > most {
				took, most = time.Since(start), use.Chunks
			}
		}
	}
	return took, nil
}
