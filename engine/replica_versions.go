package engine

import (
	"context"
	"slices"
	"sync"
	"time"
)

// recentTime is how long a replica keeps a version after the next, for the
// questions of nodes that are a little behind.
const recentTime = 10 * time.Second

type recentVersions struct {
	mu       sync.Mutex
	replaced []replacedVersion // in order
	changed  chan struct{}     // closed by the next version, if anybody waits
}

type replacedVersion struct {
	*Version
	at time.Time
}

// publish makes v the current version.
func (db *DB) publish(v *Version) {
	if db.replica == nil {
		db.current.Store(v)
		return
	} else if db.replica.unveil() != nil { // Apply reports it.
		return
	}
	recent := &db.replica.recent
	recent.mu.Lock()
	defer recent.mu.Unlock()
	recent.replaced = append(recent.replaced, replacedVersion{db.current.Swap(v).bare(), time.Now()})
	if recent.changed != nil {
		close(recent.changed)
		recent.changed = nil
	}
}

// bare returns v without the plans that queries have left in it.
func (v *Version) bare() *Version { return &Version{db: v.db, number: v.number, catalog: v.catalog} }

func (recent *recentVersions) forgetOld() {
	recent.mu.Lock()
	defer recent.mu.Unlock()
	recent.replaced = slices.DeleteFunc(recent.replaced, func(v replacedVersion) bool { return time.Since(v.at) > recentTime || v.ended() != nil })
}

// Version returns the number of the replica's current version.
func (r *Replica) Version() uint64 { return r.db.Current().number }

// Await waits until the replica has reached a version.
func (r *Replica) Await(ctx context.Context, version uint64) error {
	for r.Version() < version {
		r.recent.mu.Lock()
		if r.recent.changed == nil {
			r.recent.changed = make(chan struct{})
		}
		changed := r.recent.changed
		r.recent.mu.Unlock()
		if r.Version() < version {
			select {
			case <-changed:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
	return nil
}

// Hold keeps a version for five minutes after its last use, if it is still there.
func (r *Replica) Hold(version uint64) {
	if v := r.db.kept(version); v != nil {
		r.db.pins.hold(v)
	}
}

// hold keeps v for a read that goes on, on every replica that may be asked.
func (v *Version) hold() {
	if v.db.pins.hold(v); v.db.replica != nil {
		v.db.replica.options.Cluster.Hold(v.number)
	}
}

// kept returns the version with a number, or nil.
func (db *DB) kept(number uint64) *Version {
	pinned := db.pins.find(number)
	if v := db.Current(); v.number == number {
		return v
	} else if pinned != nil || db.replica == nil {
		return pinned
	}
	recent := &db.replica.recent
	recent.mu.Lock()
	defer recent.mu.Unlock()
	if i, ok := slices.BinarySearchFunc(recent.replaced, number, func(v replacedVersion, n uint64) int { return int(v.number - n) }); ok {
		return recent.replaced[i].Version
	}
	return nil
}
