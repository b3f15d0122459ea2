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
	// cheapGarbage is too little to be worth collecting early.
	cheapGarbage = 32 << 20
	// smallestHeap is the least that the runtime takes its percentage of.
	smallestHeap = 4 << 20
)

var pacing sync.Once

// boundHeap has the collector keep the process within a budget, unless that is
// zero, and close to what is live.
func boundHeap(budget int64) {
	if budget > 0 {
		debug.SetMemoryLimit(max(budget, budget/2+workingMemory))
	}
	if os.Getenv("GOGC") == "" {
		pacing.Do(pace)
	}
}

// pace sets when the next collection starts, and runs again after it.
//
// By default the heap may double, to pay for scanning it. But most of it is
// bitmaps, which hold no pointers and cost a collection nothing.
func pace() {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(heap)
	live, scanned := heap[0].Value.Uint64(), heap[1].Value.Uint64()
	debug.SetGCPercent(int(100 * max(cheapGarbage, live/4, scanned) / max(live, smallestHeap)))
	runtime.AddCleanup(new(*int), func(struct{}) { pace() }, struct{}{})
}
