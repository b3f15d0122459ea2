package engine

import (
	"hash/maphash"
	"sync/atomic"

	"github.com/throngdb/throng/grammar"
)

// Parsing takes longer than many counts do, so trees are kept by their text, and
// each version keeps its plans. Results are never kept.
const (
	cacheSlots = 512
	cacheWays  = 8
	// cacheWeight bounds one cache, in bytes of text and operations of plans.
	cacheWeight = 512 << 10
)

var cacheSeed = maphash.MakeSeed()

// cache is a hash table without locks that starts afresh when it is too heavy.
type cache[T any] struct {
	slots  atomic.Pointer[[cacheSlots][cacheWays]atomic.Pointer[T]]
	weight atomic.Int64
}

// ways returns the slots where an expression's item may be.
func (c *cache[T]) ways(expression string) []atomic.Pointer[T] {
	if slots := c.slots.Load(); slots != nil {
		return slots[maphash.String(cacheSeed, expression)%cacheSlots][:]
	}
	return nil
}

func (c *cache[T]) get(expression string, matches func(*T) bool) *T {
	ways := c.ways(expression)
	for i := range ways {
		if item := ways[i].Load(); item == nil || matches(item) {
			return item
		}
	}
	return nil
}

// put adds an item in front of the others in its slots.
func (c *cache[T]) put(expression string, item *T, weight int) {
	if weight += len(expression); weight > cacheWeight {
		return
	}
	if c.weight.Add(int64(weight)) > cacheWeight || c.slots.Load() == nil {
		c.slots.Store(new([cacheSlots][cacheWays]atomic.Pointer[T]))
		c.weight.Store(int64(weight))
	}
	ways := c.ways(expression)
	for i := 0; i < len(ways) && item != nil; i++ {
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
