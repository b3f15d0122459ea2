package engine

import (
	"sync"

	"github.com/throngdb/throng/grammar"
)

// Parsing takes longer than many counts do, so trees are kept by their text, and
// each version keeps its plans. Results are never kept.
type (
	syntaxCache = textCache[string, grammar.Expr]
	planCache   = textCache[Query, *Segment]
)

// cachedBytes bounds the text of the expressions in one cache.
const cachedBytes = 256 << 10

// textCache starts afresh when full, which keeps a hit as cheap as it can be.
type textCache[K comparable, V any] struct {
	mu     sync.RWMutex
	values map[K]V
	bytes  int
}

func (c *textCache[K, V]) get(key K) V {
	c.mu.RLock()
	value := c.values[key]
	c.mu.RUnlock()
	return value
}

func (c *textCache[K, V]) put(key K, value V, bytes int) {
	const overhead = 32
	if bytes += overhead; bytes > cachedBytes {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bytes += bytes; c.values == nil || c.bytes > cachedBytes {
		c.values, c.bytes = map[K]V{}, bytes
	}
	c.values[key] = value
}

func (db *DB) parse(text string) (grammar.Expr, error) {
	if expr := db.syntax.get(text); expr != nil {
		return expr, nil
	}
	expr, err := grammar.Parse(text)
	if err == nil {
		db.syntax.put(text, expr, len(text))
	}
	return expr, err
}
