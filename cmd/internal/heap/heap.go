// Package heap sets when the garbage collector runs, unless $GOGC does.
// It does so from the program's start, so that a short command does not spend
// its time collecting what the libraries' tables leave behind.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

const (
	// workingMemory is the least that calls in flight, the store's buffers and
	// garbage get beside the loaded data, which has half of the budget.
	workingMemory = 128 << 20
	// cheapGarbage is too little to be worth collecting early.
	cheapGarbage = 16 << 20
	// smallestHeap is the least that the runtime takes its percentage of.
	smallestHeap = 4 << 20
)

var tight atomic.Bool

func init() {
	if os.Getenv("GOGC") == "" {
		pace(0, 0)
	}
}

// Bound has the collector keep the process within a budget, unless that is
// zero, and close to what is live.
//
// Otherwise the heap may double, to pay for scanning it. But most of a server's
// is bitmaps, which hold no pointers and cost a collection nothing.
func Bound(budget int64) {
	if tight.Store(true); budget > 0 {
		debug.SetMemoryLimit(max(budget, budget/2+workingMemory))
	}
}

// pace sets when the next collection starts, and runs again after it.
func pace(live, scanned uint64) {
	garbage := live
	if tight.Load() {
		garbage = max(live/6, scanned)
	}
	debug.SetGCPercent(int(100 * max(cheapGarbage, garbage) / max(live, smallestHeap)))
	runtime.AddCleanup(new(*int), func(struct{}) {
		heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
		metrics.Read(heap)
		pace(heap[0].Value.Uint64(), heap[1].Value.Uint64())
	}, struct{}{})
}
