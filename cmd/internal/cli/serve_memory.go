package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// workingMemory is the least that calls in flight, the store's buffers and
	// garbage get beside the loaded data, which has half of the budget.
	workingMemory = 128 << 20
	// cheapGarbage is too little to be worth collecting early, under a large budget.
	cheapGarbage = 128 << 20
)

var pacing sync.Once

// boundHeap has the collector keep the process within a budget, unless that is
// zero, and close to what is live.
func boundHeap(budget int64) {
	garbage := uint64(cheapGarbage)
	if budget > 0 {
		garbage = min(garbage, uint64(budget/8))
		debug.SetMemoryLimit(max(budget, budget/2+workingMemory))
	}
	if os.Getenv("GOGC") == "" {
		pacing.Do(func() { pace(garbage) })
	}
}

// pace starts the next collection after that much garbage or more, and runs again
// when it is over.
//
// By default the heap may double, to pay for scanning it. But most of it is
// bitmaps, which hold no pointers and cost a collection nothing.
func pace(garbage uint64) {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(heap)
	live, scanned := heap[0].Value.Uint64()+1, heap[1].Value.Uint64()
	debug.SetGCPercent(int(min(100, 100*max(garbage, live/4, scanned)/live)))
	runtime.AddCleanup(new(*int), pace, garbage)
}
