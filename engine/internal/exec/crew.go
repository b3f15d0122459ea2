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

// A job is work on a plan's chunks that several goroutines can share.
type job interface {
	// work is called once by each of them. It takes its chunks from the crew.
	work(c *crew) error
}

// crew is the goroutines on one job: the caller's own, and helpers.
type crew struct {
	ctx      context.Context
	job      job
	endChunk uint32
	large    bool
	helpers  int
	core     int           // that the caller started on
	next     atomic.Uint32 // the first chunk that nobody has claimed

	running sync.RWMutex // shared by the helpers at work
	working atomic.Int32 // how many they are

	mu  sync.Mutex // guards err, and what the job collects
	err error
}

// anyCrew leaves the size of a crew to the executor.
const anyCrew = 1 << 16

// Waking a sleeping thread takes about this long.
const wakeTime = 200 * time.Microsecond

// run does a job with up to that many goroutines.
func (x *Executor) run(ctx context.Context, p *plan.Plan, most int, j job) error {
	c := &crew{ctx: ctx, job: j, endChunk: p.EndChunk, large: p.Work >= plan.SmallBytes}
	if c.large || x.strategy != Planned {
		c.helpers = max(0, min(most-1, cap(x.spare), int(p.EndChunk)-int(p.FirstChunk)-1))
	}
	if helpers := min(c.helpers, len(x.spare)); helpers > 0 {
		c.core = currentCore()
		for range helpers {
			go c.help(x.spare)
		}
		// The scheduler keeps the newest goroutine for this core, and lets
		// another take it only after a sleep. This one takes that place.
		go func() {}()
		giveWay()
	}
	c.work()
	// The others are in their last chunk, which is over sooner than a sleep.
	// One that has not started yet will find nothing to do, and is not waited for.
	if c.working.Load() > 0 {
		for start := time.Now(); c.working.Load() > 0 && time.Since(start) < wakeTime; {
			runtime.Gosched()
		}
	}
	c.running.Lock() // for good: it keeps the latecomers out
	return c.err
}

// help joins in, unless the job is over or other jobs have every spare core.
func (c *crew) help(spare chan struct{}) {
	leaveCore(c.core)
	if !c.running.TryRLock() {
		return
	}
	c.working.Add(1)
	defer c.working.Add(-1)
	defer c.running.RUnlock()
	select {
	case <-spare:
		c.work()
		spare <- struct{}{}
	default:
	}
}

func (c *crew) work() {
	err := func() (err error) {
		defer object.Catch(&err)
		return c.job.work(c)
	}()
	if err != nil {
		c.next.Store(bitmap.NoChunk)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.err = err
	}
}

// each visits the chunks that this goroutine can claim, in ascending order. A
// visit returns a later chunk, before which there is nobody more.
func (c *crew) each(visit func(chunk uint32) (next uint32)) error {
	var pauses pauser
	if c.large {
		pauses = newPauser()
	}
	for chunk, end := c.claim(0); end > 0; {
		if err := c.ctx.Err(); err != nil {
			return err
		}
		if c.large {
			pauses.pauseIfDue()
		}
		if chunk = visit(chunk); chunk >= end {
			chunk, end = c.claim(chunk)
		}
	}
	return nil
}

// claim takes some chunks from the given one on, all before which are empty or
// taken. Claims shrink toward the end so that workers finish together.
func (c *crew) claim(from uint32) (first, end uint32) {
	for {
		next := c.next.Load()
		if first = max(next, from); first >= c.endChunk {
			return 0, 0
		}
		end = first + min(1+(c.endChunk-first)/uint32(2+2*c.helpers), 16)
		if c.next.CompareAndSwap(next, end) {
			return first, end
		}
	}
}
