package index

import (
	"sync"
	"time"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/object"
)

const (
	// maxChanged is how many users of a chunk may have been written since it was indexed.
	maxChanged = 1024

	// A chunk is indexed once this many counts have wanted it, so that a single
	// query pays nothing.
	leastWait = 2
	// One that changes before its index has paid off waits for up to this many.
	mostWait = 32
	// Only a chunk that no count has wanted for this long makes room for another,
	// so attributes that do not all fit are not indexed in turns.
	idleTime = time.Minute
)

// Cache holds indexed chunks within a budget. It makes them in the background,
// one at a time, so that no count waits.
type Cache struct {
	// Least is how many users an attribute needs to be worth indexing.
	Least uint64

	mu       sync.Mutex
	room     int64 // left of the budget
	slots    map[address]*slot
	queue    []order
	building bool
	idle     sync.Cond // signals the end of building
}

type address struct {
	name  string
	chunk uint32
}

type slot struct {
	chunk  *Chunk
	bytes  int64 // taken from the budget
	wait   int   // misses to go until it is indexed; zero while that is under way
	wanted time.Time
}

// order is a chunk to be indexed.
type order struct {
	source *Source
	chunk  uint32
	slot   *slot
}

// New returns a cache of up to that many bytes.
func New(budget int64) *Cache {
	c := &Cache{Least: 1 << 20, room: budget, slots: map[address]*slot{}}
	c.idle.L = &c.mu
	return c
}

// Find returns the index of a chunk in which the source has that many users, or
// nil. What it says of the changed users may be out of date.
func (c *Cache) Find(s *Source, chunk uint32, users int) (found *Chunk, changed []uint64) {
	if users == 0 || uint64(users) < c.Least/bitmap.ChunkBlocks {
		return nil, nil
	}
	c.mu.Lock()
	at := c.slots[address{s.Name, chunk}]
	if at == nil {
		at = &slot{wait: leastWait}
		c.slots[address{s.Name, chunk}] = at
	}
	if found, at.wanted = at.chunk, time.Now(); at.wait > leastWait {
		at.wait--
	}
	c.mu.Unlock()
	if found != nil {
		if changed, ok := found.changed(s, chunk); ok {
			return found, changed
		}
	}
	c.miss(order{s, chunk, at}, users)
	return nil, nil
}

func (c *Cache) miss(o order, users int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if o.slot.wait == 0 || o.slot.wait > leastWait || c.slots[address{o.source.Name, o.chunk}] != o.slot {
		return
	}
	if o.slot.wait--; o.slot.wait > 0 {
		return
	}
	if !c.charge(o.slot, int64(leastBytes(users))) {
		o.slot.wait = mostWait
		return
	}
	if c.queue = append(c.queue, o); !c.building {
		c.building = true
		go c.build()
	}
}

// charge empties a slot, and gives it that many bytes if it can.
func (c *Cache) charge(s *slot, bytes int64) bool {
	c.room, s.bytes, s.chunk = c.room+s.bytes, 0, nil
	for at, other := range c.slots {
		if c.room >= bytes {
			break
		}
		if other.wait > 0 && time.Since(other.wanted) > idleTime {
			c.room, other.bytes = c.room+other.bytes, 0
			delete(c.slots, at)
		}
	}
	if c.room < bytes {
		return false
	}
	c.room, s.bytes = c.room-bytes, bytes
	return true
}

func (c *Cache) build() {
	var scratch []uint64
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.queue) > 0 {
		o := c.queue[0]
		c.queue = c.queue[1:]
		c.mu.Unlock()
		var chunk *Chunk
		// A count that needs data which cannot be loaded will report it.
		err := func() (err error) {
			defer object.Catch(&err)
			chunk, scratch = sortChunk(o.source, o.chunk, scratch)
			return nil
		}()
		c.mu.Lock()
		if err != nil {
			c.charge(o.slot, 0)
		} else if c.charge(o.slot, chunk.bytes()) {
			o.slot.chunk = chunk
		}
		o.slot.wait = mostWait
	}
	c.queue, c.building = nil, false
	c.idle.Broadcast()
}

// Wait returns when no chunk is being indexed.
func (c *Cache) Wait() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.building {
		c.idle.Wait()
	}
}

// Clear forgets everything, and lets go of every source.
func (c *Cache) Clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.queue = nil; c.building; c.queue = nil {
		c.idle.Wait()
	}
	for _, s := range c.slots {
		c.room += s.bytes
	}
	clear(c.slots)
}
