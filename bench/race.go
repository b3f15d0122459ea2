package main

import (
	"context"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"
)

// A run answers one query once. It times itself, so that it can leave out what
// is not the contender's work, such as the pipe to another process.
type run func() (answer uint64, elapsed time.Duration, err error)

func timed(work func() (uint64, error)) run {
	return func() (uint64, time.Duration, error) {
		start := time.Now()
		answer, err := work()
		return answer, time.Since(start), err
	}
}

// A race times contenders on the same queries. The zero value is empty.
type race struct {
	// patience, unless zero, retires an entry once its times add up to more.
	patience time.Duration

	queries, contenders []string // in order of first entry
	entries             map[pairing][]*entry
}

type pairing struct{ query, contender string }

// An entry is one of a contender's ways to answer a query.
type entry struct {
	run     run
	times   []time.Duration // sorted
	total   time.Duration
	dropped bool
}

func (r *race) enter(query, contender string, runs ...run) {
	if !slices.Contains(r.queries, query) {
		r.queries = append(r.queries, query)
	}
	if !slices.Contains(r.contenders, contender) {
		r.contenders = append(r.contenders, contender)
	}
	if r.entries == nil {
		r.entries = map[pairing][]*entry{}
	}
	p := pairing{query, contender}
	for _, run := range runs {
		r.entries[p] = append(r.entries[p], &entry{run: run})
	}
}

// slowPatience suits a race in which some entries take seconds.
const slowPatience = 4 * time.Second

// After this many rounds, an entry that takes twice as long as its contender's
// best is not run again.
const qualifyingRounds = 3

// measure times every entry, and fails if two answers to a query differ.
func (r *race) measure(ctx context.Context, rounds int) error {
	type witness struct {
		contender string
		answer    uint64
	}
	first := map[string]witness{}
	for round := range 1 + rounds {
		runtime.GC()
		flushCaches()
		for p, e := range r.order(round) {
			if err := ctx.Err(); err != nil {
				return err
			}
			answer, elapsed, err := e.run()
			if err != nil {
				return fmt.Errorf("%s, on %s: %w", p.contender, p.query, err)
			}
			if w, ok := first[p.query]; !ok {
				first[p.query] = witness{p.contender, answer}
			} else if answer != w.answer {
				return fmt.Errorf("answers to %s differ: %s gives %d and %s gives %d", p.query, w.contender, w.answer, p.contender, answer)
			}
			if round > 0 {
				e.times = append(e.times, elapsed)
				slices.Sort(e.times)
				e.total += elapsed
				// Only an odd number of times has a true median.
				e.dropped = r.patience > 0 && e.total > r.patience && round%2 == 1
			}
		}
		if round == qualifyingRounds {
			for p, e := range r.order(round) {
				e.dropped = e.median() > 2*r.seconds(p.query, p.contender)
			}
		}
	}
	return nil
}

// order lists a round's entries so that those which read the same memory lie
// far apart. The query that meets the coldest caches changes with the round,
// and so does the contender that finds the other cores asleep after Redis.
func (r *race) order(round int) iter.Seq2[pairing, *entry] {
	contenders := pick(r.contenders, rand.New(rand.NewPCG(uint64(round), 0)).Perm(len(r.contenders)))
	return func(yield func(pairing, *entry) bool) {
		for way, more := 0, true; more; way++ {
			more = false
			for i := range r.queries {
				for _, contender := range contenders {
					p := pairing{r.queries[(i+round)%len(r.queries)], contender}
					if way >= len(r.entries[p]) {
						continue
					}
					more = true
					if e := r.entries[p][way]; !e.dropped && !yield(p, e) {
						return
					}
				}
			}
		}
	}
}

func (e *entry) median() float64 { return e.times[len(e.times)/2].Seconds() }

// seconds returns the best median among the contenders, or NaN if none ran.
func (r *race) seconds(query string, contenders ...string) float64 {
	best := math.NaN()
	for _, contender := range contenders {
		for _, e := range r.entries[pairing{query, contender}] {
			if math.IsNaN(best) || e.median() < best {
				best = e.median()
			}
		}
	}
	return best
}

var ballast = make([]byte, 128<<20) // larger than most last-level caches

func flushCaches() {
	const cacheLine = 64
	inParallel(cores(), func(part int) uint64 {
		share := len(ballast) / cores()
		for i := part * share; i < (part+1)*share; i += cacheLine {
			ballast[i]++
		}
		return 0
	})
}
