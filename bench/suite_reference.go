package main

import (
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"time"

	"github.com/throngdb/throng/engine"
)

// referenceAudience draws every tag independently and uniformly.
func referenceAudience(b *bench) *audience {
	return referenceTags(b.random(), b.users, func(string) bool { return true })
}

func referenceTags(random *rand.Rand, users int, wanted func(name string) bool) *audience {
	a := newAudience(users)
	draw := func(percent float64, names ...string) {
		for _, name := range names {
			if wanted(name) {
				a.add(name, uniform(random, users, percent/100))
			}
		}
	}
	for i, name := range numbered("d", 1, 8) {
		draw([]float64{50, 30, 20, 10, 60, 40, 25, 15}[i], name)
	}
	draw(1, "m1")
	draw(2, "m2")
	draw(5, numbered("day", 0, 29)...)
	draw(0.2, numbered("s", 0, 49)...)
	draw(0.01, "r")
	return a
}

var referenceQueries = []query{
	{"pair", "d1 & d2", []string{"AND count d1 d2"}},
	{"mix4", "(d1 | d2) & d3 & !d4", []string{
		"OR x d1 d2; AND x x d3; DIFF count x d4",
		"OR x d1 d2; DIFF x x d4; AND count x d3",
		"OR x d1 d2; DIFF y d3 d4; AND count x y",
		"ANDOR x d3 d1 d2; DIFF count x d4",
		"DIFF x d3 d4; ANDOR count x d1 d2",
	}},
	{"campaign8", "(d1 | d2) & (d3 ^ d6) & d5 & (m1 | m2) & !d4", []string{
		"OR x d1 d2; XOR y d3 d6; OR z m1 m2; AND x x y z d5; DIFF count x d4",
		"OR x d1 d2; XOR y d3 d6; AND x x y d5; DIFF x x d4; OR y m1 m2; AND count x y",
		"XOR x d3 d6; AND x x d5; DIFF x x d4; OR y d1 d2; AND x x y; OR y m1 m2; AND count x y",
		"OR x m1 m2; XOR y d3 d6; AND x x y d5; DIFF x x d4; OR y d1 d2; AND count x y",
		"XOR x d3 d6; AND x x d5; DIFF x x d4; ANDOR x x d1 d2; ANDOR count x m1 m2",
		"ANDOR x d5 d1 d2; XOR y d3 d6; ANDOR z x m1 m2; AND z z y; DIFF count z d4",
		// Filters the thin tags first, and never combines two dense ones.
		"OR x m1 m2; AND x x d5; DIFF x x d4; DIFF y x d1 d2; DIFF x x y; AND y x d3; AND x x d6; XOR count x y",
		// Keeps the thin tags apart until little is left of them.
		"XOR x d3 d6; AND x x d5; DIFF x x d4; OR y d1 d2; AND x x y; AND y m1 x; AND z m2 x; OR count y z",
	}},
	anyWithin("month", numbered("day", 0, 29), "d1"),
	{"rare", "r & d1 & d5 & !d4", []string{
		"AND x r d1 d5; DIFF count x d4",
		"AND x r d1; DIFF x x d4; AND count x d5",
	}},
	anyWithin("wide", numbered("s", 0, 49), "d2"),
	{"thin", "m1 & m2", []string{"AND count m1 m2"}},
	{"streak", "day0 & day1 & day2 & d1", []string{
		"AND count day0 day1 day2 d1",
		"AND x day0 day1 day2; AND count x d1",
		"AND x day0 day1 d1; AND count x day2",
		"AND x day0 d1 day1; AND count x day2",
		// Probes a bitset where the others merge two long arrays.
		"DIFF x d1 day1; AND y day0 d1; DIFF y y x; AND count y day2",
		"DIFF x d1 day1; XOR x x d1; AND y day0 x; AND count y day2",
	}},
}

// anyWithin asks who is in the filter and in any of the tags.
func anyWithin(name string, tags []string, filter string) query {
	all, half := strings.Join(tags, " "), len(tags)/2
	return query{name, "(" + strings.Join(tags, " | ") + ") & " + filter, []string{
		"OR x " + all + "; AND count x " + filter,
		"ANDOR count " + filter + " " + all,
		"DIFF x " + filter + " " + all + "; DIFF count " + filter + " x",
		"OR x " + strings.Join(tags[:half], " ") + "; ANDOR count " + filter + " x " + strings.Join(tags[half:], " "),
	}}
}

func referenceSuite(ctx context.Context, b *bench) error {
	a := referenceAudience(b)
	dir, err := b.createDatabase(ctx, a, stageIntegers)
	if err != nil {
		return err
	}
	before := liveHeap()
	db, err := b.openCopy(dir)
	if err != nil {
		return err
	}
	if err := loadEverything(ctx, db, a); err != nil {
		return err
	}
	heapGrowth := liveHeap() - before

	var r race
	enterInProcess(ctx, &r, db, referenceQueries)
	if b.withGRPC() {
		client, err := b.serveCopy(ctx, dir)
		if err != nil {
			return err
		}
		enterOverGRPC(ctx, &r, client, referenceQueries)
	}
	peerBytes, err := b.enterPeers(ctx, &r, a, referenceQueries, cores(), goRoaring, kelindar, cRoaring, redisBitop)
	if err != nil {
		return err
	}
	if err := r.measure(ctx, b.rounds); err != nil {
		return err
	}
	b.printf("\n## Reference workload\n\nMilliseconds per count, over %d users.\n", b.users)
	b.printRace(&r, time.Millisecond,
		ratio{"best library / Throng", []string{goRoaring, kelindar, cRoaring}, inProcess},
		ratio{"Redis / Throng gRPC", []string{redisBitop}, overGRPC})
	b.printMemory(db, heapGrowth, peerBytes)
	return nil
}

// loadEverything reads every tag, which nothing can skip in an XOR, and then
// runs the queries, for which the engine may keep second copies.
func loadEverything(ctx context.Context, db *engine.DB, a *audience) error {
	var names []string
	for _, t := range a.tags {
		names = append(names, t.name)
	}
	for _, q := range append([]query{{expression: strings.Join(names, " ^ ")}}, referenceQueries...) {
		if _, err := db.Count(ctx, q.expression); err != nil {
			return err
		}
	}
	return nil
}

func liveHeap() float64 {
	runtime.GC()
	runtime.GC() // pools are emptied by the second
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func (b *bench) printMemory(db *engine.DB, heapGrowth float64, peerBytes map[string]uint64) {
	of := func(peer string) float64 {
		if bytes, ok := peerBytes[peer]; ok {
			return float64(bytes)
		}
		return math.NaN()
	}
	row := func(title string, bytes float64) []string {
		return []string{title, figure(bytes / 1e6), figure(bytes / of(goRoaring))}
	}
	b.printTable([][]string{
		{"Memory for the tags", "MB", "times Go roaring"},
		row("Throng, as it lists them", listedBytes(db)),
		row("Throng, heap growth on opening and loading", heapGrowth),
		row("Go roaring, GetSizeInBytes", of(goRoaring)),
		row("kelindar/bitmap", of(kelindar)),
		row("CRoaring, serialized", of(cRoaring)),
		row("Redis, used_memory", of(redisBitop)),
	})
}
