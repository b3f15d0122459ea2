package exec

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/plan"
)

// Count returns how many users the plan holds. If stats is not nil, it is
// filled in.
func (x *Executor) Count(ctx context.Context, p *plan.Plan, stats *Stats) (uint64, error) {
	var size uint64
	c := &p.Counting
	switch {
	case c.Pair.A != nil && x.strategy == Planned:
		if size = c.Pair.IntersectionCount(); stats != nil {
			stats.Chunks[RoaringKernel] = uint64(min(c.Pair.A.Chunks(), c.Pair.B.Chunks()))
		}
	case c.Node != nil:
		t := &tally{ctx: ctx, plan: p, strategy: x.strategy}
		if x.run(t); t.err != nil {
			return 0, t.err
		}
		if size = t.size; stats != nil {
			*stats = t.stats
		}
	}
	return uint64(c.Base + c.Factor*int64(size)), nil
}

// Waking a sleeping thread takes about this long.
const wakeTime = 200 * time.Microsecond

func (x *Executor) run(t *tally) {
	if t.plan.Bytes >= plan.SmallBytes || x.strategy != Planned {
		t.helpers = min(cap(x.spare), int(t.plan.EndChunk)-1)
	}
	if helpers := min(t.helpers, len(x.spare)); helpers > 0 {
		t.core = currentCore()
		for range helpers {
			go t.help(x.spare)
		}
		// The scheduler keeps the newest goroutine for this core, and lets
		// another take it only after a sleep. This one takes that place.
		go func() {}()
		giveWay()
	}
	t.work()
	// The others are in their last chunk, which is over sooner than a sleep.
	// One that has not started yet will find nothing to do, and is not waited for.
	if t.working.Load() > 0 {
		for start := time.Now(); t.working.Load() > 0 && time.Since(start) < wakeTime; {
			runtime.Gosched()
		}
	}
	t.running.Lock() // for good: it keeps the latecomers out
}

// tally is a count that several workers share.
type tally struct {
	ctx      context.Context
	plan     *plan.Plan
	strategy Strategy
	helpers  int
	core     int           // that the caller started on
	next     atomic.Uint32 // the first chunk that nobody has claimed

	running sync.RWMutex // shared by the helpers at work
	working atomic.Int32 // how many they are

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
		end = first + min(1+(t.plan.EndChunk-first)/uint32(2+2*max(0, t.helpers)), 16)
		if t.next.CompareAndSwap(next, end) {
			return first, end
		}
	}
}

// help joins in, unless the count is over or other counts have every spare core.
func (t *tally) help(spare chan struct{}) {
	leaveCore(t.core)
	if !t.running.TryRLock() {
		return
	}
	t.working.Add(1)
	defer t.working.Add(-1)
	defer t.running.RUnlock()
	select {
	case <-spare:
		t.work()
		spare <- struct{}{}
	default:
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
	t.stats.Checked += w.stats.Checked
	for k, n := range w.stats.Chunks {
		t.stats.Chunks[k] += n
	}
	w.release()
}

func (t *tally) count(w *worker) (size uint64, err error) {
	defer object.Catch(&err)
	for chunk, end := t.claim(0); end > 0; {
		if err := t.ctx.Err(); err != nil {
			return 0, err
		}
		count, next := w.countChunk(t.plan, chunk)
		size += uint64(count)
		if w.kernels == 0 {
			w.use(SkipKernel)
		}
		for k := range kernelCount {
			w.stats.Chunks[k] += uint64(w.kernels >> k & 1)
		}
		if chunk = next; chunk >= end {
			chunk, end = t.claim(chunk)
		}
	}
	return size, nil
}

// countChunk also returns a later chunk, before which there is nobody more.
func (w *worker) countChunk(p *plan.Plan, chunk uint32) (count int, next uint32) {
	w.begin(chunk)
	if p.Rim != nil {
		if count, next, ok := w.countByRim(p.Rim); ok {
			return count, next
		}
	}
	root := p.Counting.Node
	s := w.prepare(root)
	switch {
	case s.listed:
		return s.list.len(), s.next
	case w.isThinUnion(root, s):
		return w.countThinUnion(root.Op, s), s.next
	}
	var b bitmap.Block
	for i := range blocksOf(s.mask) {
		w.evaluate(root, i, false, &b)
		count += b.Count()
	}
	return count, s.next
}
