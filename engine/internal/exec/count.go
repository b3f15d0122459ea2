package exec

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/plan"
)

// Below this many bytes of input, a count is over before a second core wakes.
const smallPlan = 512 << 10

// Count returns how many users the plan holds. If stats is not nil, it is
// filled in.
func (x *Executor) Count(ctx context.Context, p *plan.Plan, stats *Stats) (uint64, error) {
	var size uint64
	switch n := p.Counting.Node; {
	case n == nil:
	case p.Bytes < smallPlan && x.strategy == Planned && isPair(n):
		a, b := n.Terms[0].Bitmap, n.Terms[1].Bitmap
		size = bitmap.IntersectionCount(a, b)
		if stats != nil {
			stats.Workers, stats.Chunks[RoaringKernel] = 1, uint64(min(a.Chunks(), b.Chunks()))
		}
	default:
		t := &tally{ctx: ctx, plan: p, strategy: x.strategy}
		if x.run(t); t.err != nil {
			return 0, t.err
		}
		if size = t.size; stats != nil {
			*stats = t.stats
		}
	}
	return uint64(p.Counting.Base + p.Counting.Factor*int64(size)), nil
}

func isPair(n *plan.Node) bool {
	plain := func(t plan.Term) bool { return t.Op == plan.Leaf && !t.Excluded }
	return n.Op == plan.And && len(n.Terms) == 2 && plain(n.Terms[0]) && plain(n.Terms[1])
}

func (x *Executor) run(t *tally) {
	if t.plan.Bytes >= smallPlan || x.strategy != Planned {
		t.helpers = min(cap(x.spare), int(t.plan.EndChunk)-1)
	}
	var wg sync.WaitGroup
	defer wg.Wait()
	for range t.helpers {
		select {
		case <-x.spare:
			wg.Go(func() {
				defer func() { x.spare <- struct{}{} }()
				t.work()
			})
		default:
		}
	}
	t.work()
}

// tally is a count that several workers share.
type tally struct {
	ctx      context.Context
	plan     *plan.Plan
	strategy Strategy
	helpers  int
	next     atomic.Uint32 // the first chunk that nobody has claimed

	mu    sync.Mutex
	size  uint64
	stats Stats
	err   error
}

// claim takes some chunks from the given one on, all before which are empty or
// taken. Claims shrink toward the end so that workers finish together.
func (t *tally) claim(from uint32) (first, end uint32) {
	for {
		next := t.next.Load()
		if first = max(next, from); first >= t.plan.EndChunk {
			return 0, 0
		}
		end = first + min(1+(t.plan.EndChunk-first)/uint32(4+4*max(0, t.helpers)), 8)
		if t.next.CompareAndSwap(next, end) {
			return first, end
		}
	}
}

func (t *tally) work() {
	w := newWorker(t.plan, t.strategy)
	size, err := t.count(w)
	t.mu.Lock()
	defer t.mu.Unlock()
	if err != nil {
		t.err = err
		t.next.Store(bitmap.NoChunk)
		return
	}
	t.size += size
	t.stats.Workers++
	for k, n := range w.stats.Chunks {
		t.stats.Chunks[k] += n
	}
	w.release()
}

func (t *tally) count(w *worker) (size uint64, err error) {
	defer object.Catch(&err)
	root := t.plan.Counting.Node
	var b bitmap.Block
	for chunk, end := t.claim(0); end > 0; {
		if err := t.ctx.Err(); err != nil {
			return 0, err
		}
		s := w.enter(root, chunk)
		if s.listed {
			size += uint64(s.list.len())
		} else {
			for i := range blocksOf(s.mask) {
				w.evaluate(root, i, false, &b)
				size += uint64(b.Count())
			}
		}
		if w.kernels == 0 {
			w.use(SkipKernel)
		}
		for k := range kernelCount {
			w.stats.Chunks[k] += uint64(w.kernels >> k & 1)
		}
		if chunk = s.next; chunk >= end {
			chunk, end = t.claim(chunk)
		}
	}
	return size, nil
}
