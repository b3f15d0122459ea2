// Package rollup keeps the union of an event's past days, so that a window reads
// one bitmap in place of one for each day.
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
)

// maxLate is how many late users one day may bring to a roll-up at once.
const maxLate = 10_000

// Cache holds roll-ups, within a budget.
type Cache struct {
	*recent.Map[rollUp]
	executor *exec.Executor
	// Least is the size of the days below which they are simply read.
	Least uint64
}

// rollUp is immutable but for its claim.
type rollUp struct {
	days    []day
	users   *bitmap.Bitmap // nil until the days are asked for again
	claimed atomic.Bool    // by the query that builds users
}

// day recognizes a bitmap without keeping it alive.
type day struct {
	same    weak.Pointer[bitmap.Bitmap]
	imprint bitmap.Imprint
}

// New returns a cache of up to that many bytes.
func New(budget int64, x *exec.Executor) *Cache {
	return &Cache{recent.New[rollUp](budget), x, 4 * plan.SmallBytes}
}

// Suits reports whether days are worth rolling up, and their union can be kept.
func (c *Cache) Suits(key string, days []*bitmap.Bitmap) bool {
	const chunkBytes = bitmap.ChunkBlocks * kernel.BlockBytes
	var size, span uint64
	for _, d := range days {
		size, span = size+d.Size(), max(span, uint64(d.EndChunk()))
	}
	return size >= c.Least && c.Fits(key, int64(min(2*size, span*chunkBytes)))
}

// Union returns the union of days, or nil if the caller is to read them. The key
// only says where to look, and cannot make the answer wrong.
func (c *Cache) Union(ctx context.Context, key string, days []*bitmap.Bitmap) *bitmap.Bitmap {
	old := c.Get(key)
	late, ok := old.lateUsers(days)
	var users *bitmap.Bitmap
	switch {
	case !ok:
	case old.users != nil && len(late) == 0:
		return old.users
	case old.users != nil:
		users = old.users.With(late)
	case !old.claimed.CompareAndSwap(false, true):
		return nil
	default:
		defer old.claimed.Store(false)
		var err error
		if users, err = c.executor.Bitmap(ctx, plan.Union(days)); err != nil {
			return nil // cancelled, as the caller will find
		}
	}
	c.remember(key, days, users)
	return users
}

// lateUsers returns, in order, who was added to the days since r was made. It
// fails if they changed in any other way.
func (r *rollUp) lateUsers(days []*bitmap.Bitmap) (late []uint64, ok bool) {
	if r == nil || len(r.days) != len(days) {
		return nil, false
	}
	for i, d := range days {
		if r.days[i].same.Value() == d {
			continue
		}
		flipped, ok := d.FlippedSince(r.days[i].imprint, maxLate)
		if !ok || slices.Contains(d.HasEach(flipped), false) {
			return nil, false
		}
		late = append(late, flipped...)
	}
	slices.Sort(late)
	return slices.Compact(late), true
}

func (c *Cache) remember(key string, days []*bitmap.Bitmap, users *bitmap.Bitmap) {
	r, size := &rollUp{users: users}, 0
	for _, d := range days {
		imprint, bytes := d.Imprint()
		r.days, size = append(r.days, day{weak.Make(d), imprint}), size+48+bytes
	}
	if users != nil {
		size += int(users.Size())
	}
	c.Put(key, r, int64(size))
}
