package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"
)

// A job is a whole task from or to a file. It returns a digest of its result,
// which is computed off the clock.
type job func() (digest uint64, _ cost, _ error)

// clickHouseTimings are the two ways in which ClickHouse's jobs are timed.
var clickHouseTimings = []struct {
	contender, label string
	whole            bool
}{
	{clickHouse + " as a command", "whole command", true},
	{clickHouse, "statements alone", false},
}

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

// rows describes the job: once, or once beside each of ClickHouse's timings.
func (r *jobRace) rows(count int, versus bool) (rows [][]string) {
	query := r.queries[0]
	seconds := r.seconds(query, inProcess)
	ours := []string{query, figure(seconds), figure(r.peakMB(query, inProcess)), figure(seconds * 1e9 / float64(count))}
	if !versus {
		return [][]string{ours}
	}
	for _, timing := range clickHouseTimings {
		theirs := r.seconds(query, timing.contender)
		rows = append(rows, slices.Concat(ours, []string{timing.label, figure(theirs), figure(r.peakMB(query, timing.contender)), figure(theirs / seconds)}))
	}
	return rows
}

// filesSuite races ClickHouse or, with a scale, Throng itself at that size.
func filesSuite(ctx context.Context, b *bench) error {
	sizes, versus := []int{b.users}, b.has(clickHouse) && b.scale <= 1
	if b.scale > 1 {
		sizes = append(sizes, b.users*b.scale)
	}
	var floors string
	rows := [][]string{{"Job", "Throng s", "Throng peak MB", "Throng ns per row"}}
	if b.scale <= 1 {
		rows[0] = append(rows[0], "ClickHouse timed as", "ClickHouse s", "ClickHouse peak MB", againstClickHouse.title)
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
				rows = append(rows, r.rows(count, b.scale <= 1)...)
				if seconds := r.seconds(r.queries[0], floor); !math.IsNaN(seconds) {
					floors += fmt.Sprintf("\nOnly writing and syncing as many bytes as those %d IDs takes %s s on this disk.\n", count, figure(seconds))
				}
				return nil
			})
			if err != nil {
				return fmt.Errorf("with %d users: %w", users, err)
			}
		}
	}
	b.printf("\n## Files\n\nEach job runs in a new process, on data that is stored. Throng is timed from start to exit, and only it syncs its files. " +
		"ClickHouse's whole command is from loading its library to closing the database, without Node's own start and exit.\n")
	b.printTable(rows)
	b.printf("%s", floors)
	return nil
}
