package engine

import (
	"context"
	"runtime"
	"sync"
	"time"
)

// startUpkeep starts the work that no call asks for. What it fails to do it
// tries again, and a failure of the store is reported by the next write.
func (db *DB) startUpkeep() {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	db.stopUpkeep = func() {
		cancel()
		running.Wait()
	}
	_ = db.Sweep(ctx) // before anyone can read what expired while it was closed
	running.Go(func() { db.purger.run(ctx) })
	running.Go(func() {
		ticks := time.NewTicker(time.Second)
		defer ticks.Stop()
		for reclaimed := uint64(0); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks.C:
				_ = db.Sweep(ctx)
				if reclaimed = db.reclaim(reclaimed); db.replica != nil {
					db.replica.recent.forgetOld()
				}
			}
		}
	})
}

// reclaim hurries dropped data off a disk that is short of space, where there is
// no growth to bring the next checkpoint about. It takes and returns the last
// version that it has dealt with.
func (db *DB) reclaim(last uint64) uint64 {
	if db.store.Room() == nil {
		return last
	}
	if v := db.Current(); v.number != last && db.checkpoints.save(v) == nil {
		last = v.number
		runtime.GC() // finds the objects that no version refers to
	}
	_ = db.checkpoints.pool.DeleteOrphans()
	return last
}
