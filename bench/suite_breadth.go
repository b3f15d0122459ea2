package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

const floor = "floor"

// breadthSuite times each task through each interface, at three sizes.
func breadthSuite(ctx context.Context, b *bench) error {
	b.printf("\n## Breadth\n\nThe floor is the time to read a count's tags whole. A command opens the database anew.\n")
	var races []*race
	for _, users := range []int{10_000, b.users, min(10*b.users, math.MaxUint32)} {
		r := &race{patience: slowPatience}
		if err := b.scope(func() error { return b.raceInterfaces(ctx, r, users) }); err != nil {
			return fmt.Errorf("%d users: %w", users, err)
		}
		b.printf("\nMilliseconds over %d users.\n", users)
		b.printRace(r, time.Millisecond)
		races = append(races, r)
	}
	growth := func(query string) float64 {
		return races[2].seconds(query, inProcess) / races[1].seconds(query, inProcess)
	}
	rows := [][]string{{"Task", "cost of ten times the users"}}
	for _, query := range races[1].queries {
		rows = append(rows, []string{query, figure(growth(query))})
	}
	b.printTable(rows)
	return nil
}

func (b *bench) raceInterfaces(ctx context.Context, r *race, users int) error {
	// Three of the reference queries would take most of the memory, and show nothing more.
	counts := slices.DeleteFunc(slices.Clone(referenceQueries), func(q query) bool { return len(q.tags()) > 4 })
	var wanted []string
	for _, q := range counts {
		wanted = append(wanted, q.tags()...)
	}
	dir, err := b.createDatabase(ctx, referenceTags(b.random(), users, func(name string) bool { return slices.Contains(wanted, name) }), stageIntegers)
	if err != nil {
		return err
	}
	via, err := b.openInterfaces(ctx, dir)
	if err != nil {
		return err
	}
	bandwidth := measureBandwidth()
	for _, q := range counts {
		via.enter(ctx, r, countTask(q))
		if err := enterFloor(ctx, r, via.db, q, 0, bandwidth); err != nil {
			return err
		}
	}
	for _, j := range []task{pageTask, overlapTask, writeTask} {
		via.enter(ctx, r, j)
	}
	return r.measure(ctx, b.rounds)
}

// enterFloor enters the time to read a count's bitmaps, or some bytes if those are more.
func enterFloor(ctx context.Context, r *race, db *engine.DB, q query, least uint64, bandwidth float64) error {
	s, err := db.Current().Segment(engine.Query{Expression: q.expression})
	if err != nil {
		return err
	}
	size, sizeErr := s.InputBytes(ctx)
	count, err := s.Count(ctx)
	r.enter(q.name, floor, func() (uint64, time.Duration, error) {
		return count, time.Duration(float64(max(size, least)) / bandwidth * 1e9), nil
	})
	return errors.Join(sizeErr, err)
}

// measureBandwidth returns how many bytes a second all cores read from memory.
func measureBandwidth() (best float64) {
	share := len(ballast) / cores()
	for range 9 {
		flushCaches()
		start := time.Now()
		inParallel(cores(), func(part int) uint64 { return uint64(bytes.Count(ballast[part*share:][:share], []byte{1})) })
		best = max(best, float64(len(ballast))/time.Since(start).Seconds())
	}
	return best
}

func countTask(q query) task {
	return task{
		name:   q.name,
		direct: func(ctx context.Context, db *engine.DB) (any, error) { return db.Count(ctx, q.expression) },
		remote: func(ctx context.Context, s *runningServer) (any, error) {
			reply, err := s.Count(ctx, &throngv1.CountRequest{Expression: q.expression})
			return reply.GetCount(), err
		},
		command: []string{"count", q.expression}, line: q.expression, redis: []any{"SEG.COUNT", q.expression},
	}
}

var pageTask = task{
	name: "page of 1000",
	direct: func(ctx context.Context, db *engine.DB) (any, error) {
		page, err := db.Page(ctx, engine.Query{Expression: pagedExpression}, pageSize, "")
		return page.IDs, err
	},
	remote: func(ctx context.Context, s *runningServer) (any, error) {
		page, err := s.ListIds(ctx, &throngv1.ListIdsRequest{Expression: pagedExpression, PageSize: pageSize})
		return page.GetIds(), err
	},
	command: []string{"ids", pagedExpression, "--limit", fmt.Sprint(pageSize)}, redis: []any{"SEG.IDS", pagedExpression, 0, pageSize},
}

var overlapped = []string{"d1", "d2 | d3", "d4 & !day0", "m1 | m2"}

var overlapTask = task{
	name: "overlap of four",
	direct: func(ctx context.Context, db *engine.DB) (any, error) {
		o, err := db.Current().Overlap(ctx, overlapped, "")
		return o.Union, err
	},
	remote: func(ctx context.Context, s *runningServer) (any, error) {
		o, err := throngv1.NewInsightServiceClient(s.conn).Overlap(ctx, &throngv1.OverlapRequest{Expressions: overlapped})
		return o.GetUnion(), err
	},
	command: append([]string{"overlap", "--json"}, overlapped...), field: "union",
}

var writeTask = task{
	name: "write one user",
	direct: func(ctx context.Context, db *engine.DB) (any, error) {
		_, err := db.Write(ctx, engine.Add{Tag: "new", IDs: []string{"7"}, Create: true})
		return nil, err
	},
	remote: func(ctx context.Context, s *runningServer) (any, error) {
		add := &throngv1.Change_Add{Add: &throngv1.Add{Tag: "new", Ids: []string{"7"}, Create: true}}
		_, err := s.Write(ctx, &throngv1.WriteRequest{Changes: []*throngv1.Change{{Change: add}}})
		return nil, err
	},
	command: []string{"add", "--create", "new", "7"},
}
