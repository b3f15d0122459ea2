// Package recount reuses counts across versions.
//
// A user's answer can change only if one of the plan's bitmaps changed for that
// user, and small writes lie in overlays that are cheap to compare. So a count
// is the one remembered, plus what the changed users count for now, less what
// they counted for then. Nothing has to be told about a write.
package recount

import (
	"context"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/exec"
	"github.com/throngdb/throng/engine/internal/plan"
	"github.com/throngdb/throng/engine/internal/recent"
)

// A scan reads about this many bytes in the time that it takes to look up two
// users in a bitmap.
const bytesPerLookup = 4 << 10

// Memory holds recent counts, within a budget.
type Memory struct{ *recent.Map[result] }

type result struct {
	count   uint64
	formula string
	leaves  []bitmap.Imprint
}

// New returns a memory of up to that many bytes.
func New(budget int64) *Memory { return &Memory{recent.New[result](budget)} }

// Count counts a plan, from the last count under the same key where it can. The
// key only says where to look, and cannot make the answer wrong.
func (m *Memory) Count(ctx context.Context, x *exec.Executor, key string, p *plan.Plan) (count uint64, err error) {
	o := p.Outline()
	if o == nil {
		return x.Count(ctx, p, nil)
	}
	reused := false
	if old := m.Get(key); old != nil && old.formula == o.Formula {
		count, reused, err = old.update(ctx, p.Root, o.Leaves, 1+int(p.Bytes/bytesPerLookup)/len(o.Leaves))
	}
	if !reused && err == nil {
		count, err = x.Count(ctx, p, nil)
	}
	if err != nil {
		return 0, err
	}
	r, size := &result{count: count, formula: o.Formula}, len(o.Formula)
	for _, leaf := range o.Leaves {
		imprint, bytes := leaf.Imprint()
		r.leaves, size = append(r.leaves, imprint), size+24+bytes
	}
	m.Put(key, r, int64(size))
	return count, nil
}

// update returns the count of a root over these leaves, unless more than limit
// users have changed.
func (r *result) update(ctx context.Context, root *plan.Node, leaves []*bitmap.Bitmap, limit int) (count uint64, ok bool, err error) {
	c := change{ctx: ctx, flipped: make(map[*bitmap.Bitmap][]uint64, len(leaves)), shared: map[*plan.Node][]answer{}}
	for i, leaf := range leaves {
		flipped, ok := leaf.FlippedSince(r.leaves[i], limit-len(c.users))
		if !ok {
			return 0, false, nil
		}
		c.flipped[leaf], c.users = flipped, append(c.users, flipped...)
	}
	slices.Sort(c.users)
	c.users, count = slices.Compact(c.users), r.count
	for _, a := range c.ask(root, c.users) {
		count += uint64(a/now) - uint64(a&then)
	}
	return count, true, ctx.Err()
}
