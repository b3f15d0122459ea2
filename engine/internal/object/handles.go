package object

// Handles gives out one handle for each object that the last checkpoint refers
// to, while its records are read.
type Handles struct {
	pool *Pool
	// Records mostly name consecutive IDs, so few of them need the map.
	groups map[uint64]*handleGroup
	last   *handleGroup
}

type handleGroup struct {
	number  uint64
	objects [32]*Object
}

// Handles must be used up before anything else uses the pool.
func (p *Pool) Handles() *Handles { return &Handles{pool: p, groups: map[uint64]*handleGroup{}} }

// Resolve returns the handle of a stored object, and counts a reference to it.
func (h *Handles) Resolve(id uint64, size int) *Object {
	const perGroup = uint64(len(h.last.objects))
	if number := id / perGroup; h.last == nil || h.last.number != number {
		if h.last = h.groups[number]; h.last == nil {
			h.last = &handleGroup{number: number}
			h.groups[number] = h.last
		}
	}
	o := &h.last.objects[id%perGroup]
	if *o == nil {
		*o = &Object{pool: h.pool, id: id, size: size}
		(*o).saved.Store(true)
	}
	(*o).needs++
	return *o
}
