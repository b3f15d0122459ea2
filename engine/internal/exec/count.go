package exec

import (
	"context"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/index"
	"github.com/throngdb/throng/engine/internal/plan"
)

// Count returns how many users the plan holds. If stats is not nil, it is
// filled in.
func (x *Executor) Count(ctx context.Context, p *plan.Plan, stats *Stats) (uint64, error) {
	var size uint64
	c := &p.Counting
	switch {
	case c.Node == nil:
	case c.Pair.A != nil && x.strategy == Planned:
		if size = c.Pair.IntersectionCount(); stats != nil {
			stats.Chunks[RoaringKernel] = uint64(min(c.Pair.A.Chunks(), c.Pair.B.Chunks()))
		}
	default:
		t := &tally{plan: p, executor: x}
		if err := x.run(ctx, p, anyCrew, t); err != nil {
			return 0, err
		}
		if size = t.size; stats != nil {
			*stats = t.stats
		}
	}
	return uint64(c.Base + c.Factor*int64(size)), nil
}

// tally is the job of counting a plan.
type tally struct {
	plan     *plan.Plan
	executor *Executor
	size     uint64
	stats    Stats
}

func (t *tally) work(c *crew) error {
	w, size := t.executor.newWorker(t.plan), uint64(0)
	w.glancing = t.executor.Once
	warm(t.plan.First)
	err := c.each(func(chunk uint32) uint32 {
		count, next := w.countChunk(t.plan, t.executor.Indexes, chunk)
		size += uint64(count)
		if w.kernels == 0 {
			w.use(SkipKernel)
		}
		for k := range kernelCount {
			w.stats.Chunks[k] += uint64(w.kernels >> k & 1)
		}
		return next
	})
	c.mu.Lock()
	defer c.mu.Unlock()
	t.size += size
	t.stats.Workers++
	t.stats.Checked += w.stats.Checked
	for k, n := range w.stats.Chunks {
		t.stats.Chunks[k] += n
	}
	w.release()
	return err
}

func warm(leaves []*plan.Node) {
	for part := range slices.Chunk(leaves, len(bitmap.Warming{})) {
		var w bitmap.Warming
		for i, leaf := range part {
			w[i] = leaf.Bitmap
		}
		w.Start()
	}
}

// countChunk also returns a later chunk, before which there is nobody more.
func (w *worker) countChunk(p *plan.Plan, indexes *index.Cache, chunk uint32) (count int, next uint32) {
	w.begin(chunk)
	if p.Range != nil && indexes != nil {
		if count, ok := w.countByIndex(p, indexes); ok {
			return count, chunk + 1
		}
	}
	root := p.Counting.Node
	if s := w.survey(root); p.EndChunk-p.FirstChunk >= fewestThinChunks && w.isThin(root, s) {
		return w.countThin(root), s.next
	}
	s := w.prepare(root)
	if s.listed {
		return s.list.len(), s.next
	}
	var b bitmap.Block
	for i := range blocksOf(s.mask) {
		w.evaluate(root, i, false, &b)
		count += b.Count()
	}
	return count, s.next
}
