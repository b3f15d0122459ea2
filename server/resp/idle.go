package resp

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// releaseWhenIdle gives memory back to the system once a burst of work is over.
// Loading many keys leaves the collector's slack behind.
func (s *Server) releaseWhenIdle() {
	const quiet, burst = 1 << 20, 256 << 20
	ticks := time.NewTicker(time.Second)
	defer ticks.Stop()
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	for released, last := uint64(0), uint64(0); ; {
		select {
		case <-s.stopped:
			return
		case <-ticks.C:
		}
		metrics.Read(allocated)
		now := allocated[0].Value.Uint64()
		if now-last < quiet && now-released > burst {
			runtime.GC() // pools let go of their buffers only at the second collection
			debug.FreeOSMemory()
			released = now
		}
		last = now
	}
}
