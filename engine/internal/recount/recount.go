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
		count, reused, err = old.update(ctx, x, o, 1+int(p.Bytes/bytesPerLookup)/len(o.Leaves))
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

// update returns the count over the outline's leaves, unless more than limit
// users have changed.
func (r *result) update(ctx context.Context, x *exec.Executor, o *plan.Outline, limit int) (count uint64, ok bool, err error) {
	flipped := make([][]uint64, len(o.Leaves))
	var changed []uint64
	for i, leaf := range o.Leaves {
		if flipped[i], ok = leaf.FlippedSince(r.leaves[i], limit-len(changed)); !ok {
			return 0, false, nil
		}
		changed = append(changed, flipped[i]...)
	}
	if len(changed) == 0 {
		return r.count, true, nil
	}
	slices.Sort(changed)
	changed = slices.Compact(changed)

	// The changed users, numbered from zero, make two tiny databases.
	then, now := make([]*bitmap.Bitmap, len(o.Leaves)), make([]*bitmap.Bitmap, len(o.Leaves))
	for i, leaf := range o.Leaves {
		var had, has []uint64
		for user, holds := range leaf.HasEach(changed) {
			held := holds
			if len(flipped[i]) > 0 && flipped[i][0] == changed[user] {
				held, flipped[i] = !holds, flipped[i][1:]
			}
			if held {
				had = append(had, uint64(user))
			}
			if holds {
				has = append(has, uint64(user))
			}
		}
		then[i], now[i] = bitmap.FromSorted(bitmap.AutoLayout, had), bitmap.FromSorted(bitmap.AutoLayout, has)
	}
	before, err := x.Count(ctx, o.Over(then), nil)
	if err != nil {
		return 0, false, err
	}
	after, err := x.Count(ctx, o.Over(now), nil)
	return r.count + after - before, true, err
}
