package exec

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/plan"
)

// A sink takes the blocks of a shared pass. Each goroutine has its own.
type sink interface{ take(f *frame) }

// sweep is the shared pass. It shows every block in which some root may hold
// anyone to one of up to that many sinks, and returns them to be merged. All
// roots are run on one block before the next is touched, so an input comes from
// memory once, however many roots read it.
func sweep[S sink](ctx context.Context, x *Executor, p *plan.Shared, sinks int, newSink func() S) ([]S, error) {
	var (
		next    atomic.Uint32 // the first chunk that nobody has claimed
		helpers sync.WaitGroup
		mu      sync.Mutex // guards all and failure
		all     []S
		failure error
	)
	claim := func(from uint32) uint32 {
		for {
			free := next.Load()
			if chunk := max(free, from); chunk >= p.EndChunk || next.CompareAndSwap(free, chunk+1) {
				return chunk
			}
		}
	}
	work := func() {
		s := newSink()
		err := newFrame(p, x.strategy).feed(ctx, claim, s)
		mu.Lock()
		defer mu.Unlock()
		if all = append(all, s); err != nil {
			failure = err
			next.Store(bitmap.NoChunk)
		}
	}
	if p.Bytes < plan.SmallBytes && x.strategy == Planned {
		sinks = 1
	}
	for range min(sinks-1, int(p.EndChunk)-1, cap(x.spare)) {
		select {
		case <-x.spare:
			core := currentCore()
			helpers.Go(func() {
				leaveCore(core)
				work()
				x.spare <- struct{}{}
			})
			go func() {}() // see run
			giveWay()
		default:
		}
	}
	work()
	helpers.Wait()
	return all, failure
}

// anySinks leaves the number of sinks to the executor.
const anySinks = 1 << 16

// feed gives a sink the blocks of the chunks that it can claim.
func (f *frame) feed(ctx context.Context, claim func(from uint32) uint32, s sink) (err error) {
	defer object.Catch(&err)
	due := newAgenda(len(f.plan.Roots), f.plan.EndChunk)
	var roots [bitmap.ChunkBlocks][]int32
	for chunk := claim(0); chunk < f.plan.EndChunk; chunk = claim(due.nextChunk()) {
		f.w.begin(chunk)
		for _, r := range due.take(chunk) {
			root := f.plan.Roots[r]
			if root == nil {
				continue
			}
			state := f.w.survey(root)
			if due.file(r, max(state.next, chunk+1)); state.mask != 0 {
				f.w.settle(root)
			}
			for i := range blocksOf(state.mask) {
				roots[i] = append(roots[i], r)
			}
		}
		for i := range roots {
			if len(roots[i]) == 0 {
				continue
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			f.open(i, roots[i])
			s.take(f)
			f.close()
			roots[i] = roots[i][:0]
		}
	}
	f.release()
	return nil
}

// sizes adds up each root's users.
type sizes []uint64

func (s sizes) take(f *frame) {
	for _, r := range f.roots {
		s[r] += uint64(f.count(int(r)))
	}
}

// Counts returns the count of each term of a plan for counts.
func (x *Executor) Counts(ctx context.Context, p *plan.Shared) ([]uint64, error) {
	parts, err := sweep(ctx, x, p, anySinks, func() sizes { return make(sizes, len(p.Roots)) })
	counts := merged(parts, func(s sizes) []uint64 { return s })
	for i, c := range p.Countings {
		counts[i] = uint64(c.Base + c.Factor*int64(counts[i]))
	}
	return counts, err
}

// merged adds the sinks' counts into those of the first.
func merged[S sink, N uint32 | uint64](sinks []S, counts func(S) []N) []N {
	total := counts(sinks[0])
	for _, s := range sinks[1:] {
		for i, n := range counts(s) {
			total[i] += n
		}
	}
	return total
}
