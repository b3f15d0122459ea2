package engine

import (
	"hash/maphash"
	"sync/atomic"

	"github.com/throngdb/throng/grammar"
)

// Parsing takes longer than many counts do, so trees are kept by their text, and
// each version keeps its plans.
const (
	// A cache starts small, because under steady writes most versions see few queries.
	firstCacheSlots = 16
	lastCacheSlots  = 4096
	cacheWays       = 4
	// cacheWeight bounds one cache, in bytes of text and operations of plans.
	cacheWeight = 512 << 10
)

var cacheSeed = maphash.MakeSeed()

// cache is a hash table without locks. When it is crowded or too heavy, it
// starts afresh.
type cache[T any] struct {
	table atomic.Pointer[cacheTable[T]]
}

type cacheTable[T any] struct {
	slots  [][cacheWays]atomic.Pointer[T]
	weight atomic.Int64
}

// ways returns the places where an expression's item may be, newest first.
func (t *cacheTable[T]) ways(expression string) *[cacheWays]atomic.Pointer[T] {
	return &t.slots[maphash.String(cacheSeed, expression)&uint64(len(t.slots)-1)]
}

func (c *cache[T]) get(expression string, matches func(*T) bool) *T {
	if t := c.table.Load(); t != nil {
		for i, ways := 0, t.ways(expression); i < cacheWays; i++ {
			if item := ways[i].Load(); item == nil || matches(item) {
				return item
			}
		}
	}
	return nil
}

func (c *cache[T]) put(expression string, item *T, weight int) {
	if weight += len(expression); weight > cacheWeight {
		return
	}
	t, slots := c.table.Load(), 0
	switch {
	case t == nil:
		slots = firstCacheSlots
	case t.weight.Load()+int64(weight) > cacheWeight:
		slots = len(t.slots)
	case t.ways(expression)[cacheWays-1].Load() != nil && len(t.slots) < lastCacheSlots:
		slots = 16 * len(t.slots)
	}
	if slots > 0 {
		t = &cacheTable[T]{slots: make([][cacheWays]atomic.Pointer[T], slots)}
		c.table.Store(t)
	}
	t.weight.Add(int64(weight))
	for i, ways := 0, t.ways(expression); i < cacheWays && item != nil; i++ {
		item = ways[i].Swap(item)
	}
}

type parsed struct {
	text string
	tree grammar.Expr
}

func (db *DB) parse(text string) (grammar.Expr, error) {
	if p := db.syntax.get(text, func(p *parsed) bool { return p.text == text }); p != nil {
		return p.tree, nil
	}
	tree, err := grammar.Parse(text)
	if err == nil {
		db.syntax.put(text, &parsed{text, tree}, 0)
	}
	return tree, err
}
