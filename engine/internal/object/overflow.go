package object

import (
	"iter"
	"sync/atomic"
)

// Overflow bounds the memory that one job's new objects take. The first few stay
// unsaved, so that a small job writes only what it keeps. Every later one is
// saved as it comes, and may then leave memory.
//
// It is safe for concurrent use. A nil Overflow saves nothing.
type Overflow struct {
	pool     *Pool
	room     atomic.Int64
	hasSaved atomic.Bool
	held     int64 // guarded by pool.mu
}

// NewOverflow returns the overflow for one job.
func (p *Pool) NewOverflow() *Overflow {
	v := &Overflow{pool: p}
	v.room.Store(p.budget / 8)
	return v
}

// Budget returns how many bytes of objects the pool keeps loaded, which is what
// a job should size its own buffers by.
func (v *Overflow) Budget() int { return int(v.pool.budget) }

// Hold says that the job's own buffers now take that many bytes, for which the
// pool makes way. The job must end by holding none.
func (v *Overflow) Hold(bytes int) {
	v.pool.mu.Lock()
	defer v.pool.mu.Unlock()
	v.pool.held += int64(bytes) - v.held
	v.held = int64(bytes)
	v.pool.evict()
}

// Take returns o. Like Bytes, it reports a failure by panicking.
func (v *Overflow) Take(o *Object) *Object { return v.take(o, staysLoaded) }

// Shed is Take for an object that will not be read soon. If it is saved, it
// leaves memory at once and so displaces nothing.
func (v *Overflow) Shed(o *Object) *Object { return v.take(o, leavesMemory) }

func (v *Overflow) take(o *Object, then fate) *Object {
	if v != nil && !o.saved.Load() && v.room.Add(-int64(o.size)) < 0 {
		if err := v.save(o, then); err != nil {
			panic(failure{err})
		}
	}
	return o
}

// Save saves o whatever room is left.
func (v *Overflow) Save(o *Object) error { return v.save(o, staysLoaded) }

func (v *Overflow) save(o *Object, then fate) error {
	v.hasSaved.Store(true)
	_, err := v.pool.save(o, v, then)
	return err
}

// HasSaved reports whether any of the job's objects has gone to the store.
func (v *Overflow) HasSaved() bool { return v.hasSaved.Load() }

// TakeAll takes each of the objects.
func (v *Overflow) TakeAll(objects iter.Seq[*Object]) {
	if v != nil {
		for o := range objects {
			v.Take(o)
		}
	}
}
