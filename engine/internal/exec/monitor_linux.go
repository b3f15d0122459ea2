package exec

import (
	"os"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"
)

// quietMonitor keeps the Go runtime's monitor thread from interrupting counts.
//
// When a call reaches an idle process, that thread wakes every 100 µs for the
// next 5 ms, which on a virtual machine costs a count a tenth of its speed. As a
// batch thread it still runs at once on an idle core, and otherwise waits its
// turn. The runtime starts it before any other, and Linux lists threads oldest
// first. Nothing depends on this, so errors are ignored.
var quietMonitor = sync.OnceFunc(func() {
	dir, err := os.Open("/proc/self/task")
	if err != nil {
		return
	}
	defer dir.Close()
	threads, _ := dir.Readdirnames(2)
	if len(threads) < 2 {
		return
	}
	monitor, _ := strconv.Atoi(threads[1])
	if policy, err := unix.SchedGetAttr(monitor, 0); err == nil && policy.Policy == unix.SCHED_NORMAL {
		policy.Policy = unix.SCHED_BATCH
		_ = unix.SchedSetAttr(monitor, policy, 0)
	}
})
