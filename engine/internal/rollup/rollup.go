// Package rollup keeps the union or the total of an event's past days, so that a
// window reads a few bitmaps in place of some for each day.
//
// A roll-up is checked against the days each time it is used, so nothing has to
// be told about a write. Late events lie in the days' overlays and are added to
// it. Any other change, such as a replaced day, starts it over. It is built only
// when the same days are asked for twice, so that one query pays nothing.
package rollup

import (
	"context"
	"slices"
	"sync/atomic"
	"weak"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/exec"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
	"github.com/throngdb/throng/engine/internal/recent"
	"github.com/throngdb/throng/engine/internal/sliced"
)

// Cache holds roll-ups, within a budget.
type Cache struct {
	*recent.Map[rollUp]
	executor *exec.Executor
	// Least is the size of the days below which they are simply read.
	Least uint64
}

// rollUp is immutable but for its claim.
type rollUp struct {
	inputs  []input
	shifts  []int
	digits  sliced.Field // nil until the days are asked for again
	claimed atomic.Bool  // by the query that builds digits
}

// input recognizes a bitmap without keeping it alive.
type input struct {
	same    weak.Pointer[bitmap.Bitmap]
	imprint bitmap.Imprint
}

// New returns a cache of up to that many bytes.
func New(budget int64, x *exec.Executor) *Cache {
	return &Cache{recent.New[rollUp](budget), x, 4 * plan.SmallBytes}
}

// Suits reports whether days are worth rolling up, and the result can be kept.
func (c *Cache) Suits(key string, days plan.Addends) bool {
	const chunkBytes = bitmap.ChunkBlocks * kernel.BlockBytes
	var size, ones, span uint64
	for _, b := range days.Bitmaps {
		size, ones, span = size+b.Size(), ones+b.Count(), max(span, uint64(b.EndChunk()))
	}
	// Adding makes no more ones than there were, and one takes four bytes at most.
	return size >= c.Least && c.Fits(key, int64(min(4*ones, span*chunkBytes*uint64(days.Digits()))))
}

// Digits returns the digits of what days add up to, or nil if the caller is to
// read them. The key only says where to look, and cannot make the answer wrong.
func (c *Cache) Digits(ctx context.Context, key string, days plan.Addends) sliced.Field {
	old := c.Get(key)
	late, ok := old.late(days)
	var digits sliced.Field
	switch {
	case !ok:
	case old.digits != nil && len(late) == 0:
		return old.digits
	case old.digits != nil:
		digits = late.applyTo(old.digits, days.Shifts == nil)
	case !old.claimed.CompareAndSwap(false, true):
		return nil
	default:
		defer old.claimed.Store(false)
		var err error
		if digits, err = c.executor.Bitmaps(ctx, days.Plan()); err != nil {
			return nil // cancelled, as the caller will find
		}
	}
	c.remember(key, days, digits)
	return digits
}

func (c *Cache) remember(key string, days plan.Addends, digits sliced.Field) {
	r, size := &rollUp{shifts: slices.Clone(days.Shifts), digits: digits}, 0
	for _, b := range days.Bitmaps {
		imprint, bytes := b.Imprint()
		r.inputs, size = append(r.inputs, input{weak.Make(b), imprint}), size+56+bytes
	}
	for _, digit := range digits {
		size += int(digit.Size())
	}
	c.Put(key, r, int64(size))
}
