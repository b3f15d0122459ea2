package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"google.golang.org/grpc/health/grpc_health_v1"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// servingSuite compares Throng with itself, in the ways that a server is used.
func servingSuite(ctx context.Context, b *bench) error {
	dir, err := b.createDatabase(ctx, referenceAudience(b), stageIntegers)
	if err != nil {
		return err
	}
	if dir, err = b.copyDatabase(dir); err != nil {
		return err
	}
	b.printf("\n## Serving\n")
	for _, part := range []struct {
		options engine.Options
		run     func(context.Context, *engine.DB) error
	}{{engine.Options{}, b.batches}, {engine.Options{ResultCache: 32 << 20}, b.recounts}, {engine.Options{}, b.underWrites}} {
		db, err := engine.Open(dir, part.options)
		if err != nil {
			return err
		}
		if err := errors.Join(part.run(ctx, db), db.Close()); err != nil {
			return err
		}
	}
	return b.smallCalls(ctx)
}

func (b *bench) batches(ctx context.Context, db *engine.DB) error {
	const together, inTurn = "one batch", "one by one"
	random, tags := b.random(), append(numbered("d", 1, 8), "m1", "m2", "day0", "day1")
	expressions := make([]string, 100)
	for i := range expressions {
		expressions[i] = randomExpression(random, pick(tags, random.Perm(len(tags))[:2+random.IntN(5)])).String()
	}
	var r race
	r.enter("100 segments", together, timed(func() (answer uint64, err error) {
		counts, err := db.Current().CountAll(ctx, expressions, "")
		for _, c := range counts {
			answer = fold(answer, c.Count)
		}
		return answer, err
	}))
	r.enter("100 segments", inTurn, timed(func() (answer uint64, err error) {
		for _, expression := range expressions {
			count, err := db.Count(ctx, expression)
			if err != nil {
				return 0, err
			}
			answer = fold(answer, count)
		}
		return answer, nil
	}))
	if err := r.measure(ctx, b.rounds); err != nil {
		return err
	}
	b.printf("\nMilliseconds for random expressions of 2 to 6 out of 12 reference tags.\n")
	b.printRace(&r, time.Millisecond, ratio{"gain", []string{inTurn}, together})
	return nil
}

// scatteredWrites adds or removes that many users, each in one of the tags.
func (b *bench) scatteredWrites(random *rand.Rand, n int, tags []string) []engine.Change {
	changes := make([]engine.Change, n)
	for i := range changes {
		tag, ids := tags[random.IntN(len(tags))], []string{fmt.Sprint(random.IntN(b.users))}
		if changes[i] = (engine.Add{Tag: tag, IDs: ids}); random.IntN(2) == 0 {
			changes[i] = engine.Remove{Tag: tag, IDs: ids}
		}
	}
	return changes
}

func (b *bench) recounts(ctx context.Context, db *engine.DB) error {
	const again, afresh = "again", "afresh"
	var r race
	random := b.random()
	for _, q := range referenceQueries {
		// The count changes with every write, so both answer with how far off they are.
		count := func(contender string) run {
			return func() (uint64, time.Duration, error) {
				// Other queries share its tags, and their writes are not among the 100.
				if _, err := db.Count(ctx, q.expression); err != nil {
					return 0, 0, err
				}
				if _, err := db.Write(ctx, b.scatteredWrites(random, 100, q.tags())...); err != nil {
					return 0, 0, err
				}
				flushCaches()
				count, elapsed, err := timed(func() (uint64, error) { return db.Count(ctx, q.expression) })()
				s, planErr := db.Current().Segment(engine.Query{Expression: q.expression})
				if err := errors.Join(err, planErr); err != nil {
					return 0, 0, err
				}
				flushCaches()
				fresh, err := s.Explain(ctx)
				if contender == afresh {
					return 0, fresh.Elapsed, err
				}
				return count - fresh.Count, elapsed, err
			}
		}
		r.enter(q.name, again, count(again))
		r.enter(q.name, afresh, count(afresh))
	}
	if err := r.measure(ctx, b.rounds); err != nil {
		return err
	}
	b.printf("\nMilliseconds to count after 100 scattered writes to the expression's tags, with the result cache.\n")
	b.printRace(&r, time.Millisecond, ratio{"gain", []string{afresh}, again})
	return nil
}

// underWrites times a count while idle, and while its own tags are written to.
func (b *bench) underWrites(ctx context.Context, db *engine.DB) error {
	const perSecond, perWrite = 50_000, 250
	q, length := referenceQueries[1], time.Duration(b.rounds)*time.Second/5
	row := func(title string) ([]string, error) {
		var times []time.Duration
		for start := time.Now(); time.Since(start) < length; {
			_, elapsed, err := timed(func() (uint64, error) { return db.Count(ctx, q.expression) })()
			if times = append(times, elapsed); err != nil {
				return nil, err
			}
		}
		slices.Sort(times)
		return []string{title, figure(times[len(times)/2].Seconds() * 1e3), figure(times[len(times)*99/100].Seconds() * 1e3)}, nil
	}
	idle, err := row("0")
	if err != nil {
		return err
	}
	written, ended := 0, make(chan error)
	go func() {
		var err error
		for random, start := b.random(), time.Now(); time.Since(start) < length && err == nil; written += perWrite {
			time.Sleep(time.Duration(written)*time.Second/perSecond - time.Since(start))
			_, err = db.Write(ctx, b.scatteredWrites(random, perWrite, q.tags())...)
		}
		ended <- err
	}()
	busy, err := row("")
	if err := errors.Join(err, <-ended); err != nil {
		return err
	}
	busy[0] = figure(float64(written) / length.Seconds())
	b.printf("\nMilliseconds for %s, back to back, while scattered users change in its tags, %d to a write.\n", q.name, perWrite)
	b.printTable([][]string{{"Changes a second", "median", "p99"}, idle, busy})
	return nil
}

func (b *bench) smallCalls(ctx context.Context) error {
	const users, calls, empty = 10_000, 200, "health check"
	small := *b
	small.users = users
	dir, err := b.createDatabase(ctx, referenceAudience(&small), stageIntegers)
	if err != nil {
		return err
	}
	server, err := b.serve(ctx, dir)
	if err != nil {
		return err
	}
	repeated := func(call func() error) run {
		return func() (_ uint64, _ time.Duration, err error) {
			start := time.Now()
			for i := 0; i < calls && err == nil; i++ {
				err = call()
			}
			return 0, time.Since(start) / calls, err
		}
	}
	var r race
	for _, q := range referenceQueries {
		r.enter(q.name, overGRPC, repeated(func() error {
			_, err := server.Count(ctx, &throngv1.CountRequest{Expression: q.expression})
			return err
		}))
		r.enter(q.name, empty, repeated(func() error {
			_, err := grpc_health_v1.NewHealthClient(server.conn).Check(ctx, &grpc_health_v1.HealthCheckRequest{})
			return err
		}))
	}
	if err := r.measure(ctx, b.rounds); err != nil {
		return err
	}
	b.printf("\nMicroseconds per call, back to back, over %d users.\n", users)
	b.printRace(&r, time.Microsecond, ratio{"count / empty call", []string{overGRPC}, empty})
	return nil
}
