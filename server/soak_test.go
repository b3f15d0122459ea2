package server_test

import (
	"flag"
	"runtime"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"

	"github.com/throngdb/throng/server"
)

var soakTime = flag.Duration("soak", time.Second, "how long TestSoak runs")

// TestSoak runs 200 clients in rounds, and compares what the process holds
// after each with what it held after the first two.
func TestSoak(t *testing.T) {
	const clients, rounds, warmRounds = 200, 5, 2
	f := startWith(t, server.Options{Streams: 16, Queue: 3, StallTime: soakStall})
	s := newSoak(f)
	connections := make([]*fixture, clients)
	for i := range connections {
		// A window that cannot grow is what stalls an export that is not read.
		connections[i] = f.dial(grpc.WithStaticStreamWindowSize(64 << 10))
		_, err := connections[i].count("big")
		check(t, err)
	}
	idle := runtime.NumGoroutine()
	var warm uint64
	for round := range rounds {
		end := time.Now().Add(*soakTime / rounds)
		var running sync.WaitGroup
		for i, c := range connections {
			running.Go(func() {
				for s.step(c, i); time.Now().Before(end) && !t.Failed(); {
					s.step(c, i)
				}
			})
		}
		running.Wait()
		goroutines, heap := settle(idle), liveHeap()
		t.Logf("round %d: %d goroutines (%d when idle), %d MiB live; %v", round, goroutines, idle, heap>>20, s.outcomes)
		if round < warmRounds {
			warm = max(warm, heap)
		}
		// Pinned versions and the store's buffers and cache fill up to bounds of their own.
		if goroutines > idle+spareGoroutines || heap > warm+32<<20 {
			t.Error("the server has grown")
		}
		if t.Failed() {
			return
		}
	}
}

// spareGoroutines is for the store's work in the background.
const spareGoroutines = 10

// settle waits for goroutines that are on their way out.
func settle(idle int) int {
	for i := 0; i < 1000 && runtime.NumGoroutine() > idle+spareGoroutines; i++ {
		time.Sleep(10 * time.Millisecond)
	}
	return runtime.NumGoroutine()
}

func liveHeap() uint64 {
	runtime.GC()
	runtime.GC() // which empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}
