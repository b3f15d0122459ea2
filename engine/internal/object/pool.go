package object

import (
	"iter"
	"runtime"
	"sync"
	"weak"

	"github.com/throngdb/throng/store"
)

// Pool ties objects to one store and keeps the loaded ones within a budget.
type Pool struct {
	store  *store.Store
	budget int64

	spendsReserve bool

	saving sync.Mutex
	lastID uint64 // guarded by saving; IDs are never reused

	deleting sync.Mutex

	mu       sync.Mutex
	loose    map[uint64]looseObject
	loaded   []resident // oldest first
	bytes    int64      // the sum of their sizes
	held     int64      // by jobs, for buffers of their own
	orphaned []uint64   // loose objects that nothing in memory refers to
}

type resident struct {
	object weak.Pointer[Object]
	size   int64
}

// NewPool returns a pool whose next object gets the ID after lastID.
func NewPool(s *store.Store, budget int64, lastID uint64) *Pool {
	return &Pool{store: s, budget: budget, lastID: lastID, loose: map[uint64]looseObject{}}
}

// SpendReserve has Save go on below the disk's reserve. It must come before any other use.
func (p *Pool) SpendReserve() { p.spendsReserve = true }

// LastID returns the highest ID given out.
func (p *Pool) LastID() uint64 {
	p.saving.Lock()
	defer p.saving.Unlock()
	return p.lastID
}

// Save is Keep for data that is on its way in, which the disk must have room for.
func (p *Pool) Save(o *Object) (uint64, error) { return p.save(o, nil, staysLoaded) }

// fate is what becomes of an object's memory when it is saved.
type fate bool

const staysLoaded, leavesMemory fate = true, false

func (p *Pool) save(o *Object, saver *Overflow, then fate) (uint64, error) {
	if !o.saved.Load() && !p.spendsReserve {
		if err := p.store.Room(); err != nil {
			return 0, err
		}
	}
	return p.keep(o, saver, then)
}

// Keep writes o to the store unless it is there, and returns its ID. From then
// on it may leave memory.
func (p *Pool) Keep(o *Object) (uint64, error) { return p.keep(o, nil, staysLoaded) }

func (p *Pool) keep(o *Object, saver *Overflow, then fate) (uint64, error) {
	if o.saved.Load() {
		return o.id, nil
	}
	p.saving.Lock()
	defer p.saving.Unlock()
	if o.saved.Load() {
		return o.id, nil
	}
	p.lastID++
	if err := p.store.PutObject(p.lastID, o.Bytes()); err != nil {
		return 0, err
	}
	o.pool, o.id = p, p.lastID
	o.saved.Store(true)
	p.mu.Lock()
	p.loose[o.id] = looseObject{saver: saver}
	p.watch(o)
	p.mu.Unlock()
	if then == staysLoaded && !o.stale.Load() {
		p.admit(o)
	} else {
		o.Unload()
	}
	return o.id, nil
}

// Spill saves the objects if those not yet saved are a large part of the budget.
func (p *Pool) Spill(objects iter.Seq[*Object]) error {
	var unsaved int64
	for o := range objects {
		if !o.saved.Load() {
			unsaved += int64(o.size)
		}
	}
	if unsaved < p.budget/4 {
		return nil
	}
	for o := range objects {
		if _, err := p.Save(o); err != nil {
			return err
		}
	}
	return nil
}

// admit counts a loaded object against the budget.
func (p *Pool) admit(o *Object) {
	const bookkeeping = 128
	p.mu.Lock()
	defer p.mu.Unlock()
	size := int64(o.size) + bookkeeping
	p.loaded = append(p.loaded, resident{weak.Make(o), size})
	p.bytes += size
	p.evict()
}

// evict unloads the objects that have gone longest without use, until the rest
// fit. However much the jobs hold, a quarter of the budget is left for them.
func (p *Pool) evict() {
	for spared, room := 0, max(p.budget-p.held, p.budget/4); p.bytes > room; {
		oldest := p.loaded[0]
		p.loaded = p.loaded[1:]
		if o := oldest.object.Value(); o != nil {
			if o.used.Swap(false) && spared <= len(p.loaded) {
				p.loaded = append(p.loaded, oldest)
				spared++
				continue
			}
			o.data.Store(nil)
		}
		p.bytes -= oldest.size
	}
}

// Account records the references that a checkpoint adds and drops, and returns
// the objects that gained their first or lost their last.
func (p *Pool) Account(added, dropped []*Object) (needed, released []uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, o := range added {
		if o.needs++; o.needs == 1 {
			needed = append(needed, o.id)
			delete(p.loose, o.id)
		}
	}
	for _, o := range dropped {
		if o.needs--; o.needs == 0 {
			released, p.loose[o.id] = append(released, o.id), looseObject{}
			p.watch(o)
		}
	}
	return needed, released
}

// watch has the garbage collector say when no version refers to o any more.
// The last checkpoint's version stays in memory, so o is loose by then.
func (p *Pool) watch(o *Object) {
	if o.watched {
		return
	}
	o.watched = true
	pool := weak.Make(p)
	runtime.AddCleanup(o, func(id uint64) {
		if p := pool.Value(); p != nil {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.orphaned = append(p.orphaned, id)
		}
	}, o.id)
}
