package main

import (
	"context"
	"fmt"
	"math"
	"time"
)

// A job is a whole task from or to a file. It returns a digest of its result,
// which is computed off the clock.
type job func() (digest uint64, _ cost, _ error)

// A jobRace also keeps each job's peak memory.
type jobRace struct {
	race
	peaks map[pairing][]float64
}

// enterJob enters a job, and cleans up after each run of it.
func (b *bench) enterJob(r *jobRace, query, contender string, j job) {
	p := pairing{query, contender}
	way := len(r.peaks[p])
	r.peaks[p] = append(r.peaks[p], 0)
	r.enter(query, contender, func() (digest uint64, _ time.Duration, err error) {
		var c cost
		err = b.scope(func() error {
			digest, c, err = j()
			return err
		})
		r.peaks[p][way] = max(r.peaks[p][way], c.peakMB)
		return digest, c.elapsed, err
	})
}

// peakMB returns the peak memory of a contender's fastest way, or NaN.
func (r *jobRace) peakMB(query, contender string) float64 {
	p := pairing{query, contender}
	for way, e := range r.entries[p] {
		if e.median() == r.seconds(query, contender) {
			return r.peaks[p][way]
		}
	}
	return math.NaN()
}

// filesSuite races ClickHouse or, with a scale, Throng itself at that size.
func filesSuite(ctx context.Context, b *bench) error {
	sizes, versus := []int{b.users}, b.has(clickHouse) && b.scale <= 1
	if b.scale > 1 {
		sizes = append(sizes, b.users*b.scale)
	}
	rows := [][]string{{"Job", "Throng s", "Throng peak MB", "Throng ns per row"}}
	if b.scale <= 1 {
		rows[0] = append(rows[0], "ClickHouse s", "ClickHouse peak MB", againstClickHouse.title)
	}
	for _, enter := range []func(context.Context, *bench, *jobRace, int, bool) (int, error){enterImport, enterExport} {
		for _, users := range sizes {
			r := &jobRace{race{patience: slowPatience}, map[pairing][]float64{}}
			err := b.scope(func() error {
				count, err := enter(ctx, b, r, users, versus)
				if err == nil {
					err = r.measure(ctx, min(b.rounds, 5))
				}
				if err != nil {
					return err
				}
				query := r.queries[0]
				seconds := r.seconds(query, inProcess)
				row := []string{query, figure(seconds), figure(r.peakMB(query, inProcess)), figure(seconds * 1e9 / float64(count)),
					figure(r.seconds(query, clickHouse)), figure(r.peakMB(query, clickHouse)), figure(r.ratio(againstClickHouse)(query))}
				rows = append(rows, row[:len(rows[0])])
				return nil
			})
			if err != nil {
				return fmt.Errorf("with %d users: %w", users, err)
			}
		}
	}
	b.printf("\n## Files\n\nWhole commands, each in a new process. Only Throng's times include starting up and syncing to disk.\n")
	b.printTable(rows)
	return nil
}

// cost runs the statements of a job in a session that has done nothing else.
func (c *clickHouseSession) cost(statements ...string) (cost, error) {
	_, elapsed, err := c.execute(statements...)
	return cost{elapsed, peakMB(c.cmd)}, err
}
