package exec

import (
	"cmp"
	"context"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/plan"
)

// A sink takes the blocks of a shared pass. Each goroutine has its own.
type sink interface{ take(f *frame) }

// sweep is the shared pass. It shows every block in which some root may hold
// anyone to one of up to that many sinks, and returns them to be merged. All
// roots are run on one block before the next is touched, so an input comes from
// memory once, however many roots read it.
func sweep[S sink](ctx context.Context, x *Executor, p *plan.Shared, sinks int, newSink func() S) ([]S, error) {
	s := &sweeping[S]{plan: p, executor: x, newSink: newSink}
	err := x.run(ctx, &p.Plan, sinks, s)
	return s.sinks, err
}

// sweeping is the job of a sweep.
type sweeping[S sink] struct {
	plan     *plan.Shared
	executor *Executor
	newSink  func() S
	sinks    []S
}

func (s *sweeping[S]) work(c *crew) error {
	own := s.newSink()
	c.mu.Lock()
	s.sinks = append(s.sinks, own)
	c.mu.Unlock()
	f, due := s.executor.newFrame(s.plan), newAgenda(len(s.plan.Roots), s.plan.EndChunk)
	var roots [bitmap.ChunkBlocks][]int32
	var stopped error // a block of many roots can take as long as a chunk of one
	err := c.each(func(chunk uint32) uint32 {
		f.survey(chunk, due, &roots)
		for i := 0; i < len(roots) && stopped == nil; i++ {
			if len(roots[i]) > 0 {
				f.open(i, roots[i])
				own.take(f)
				f.close()
				stopped = c.ctx.Err()
			}
		}
		return due.nextChunk()
	})
	f.release()
	return cmp.Or(err, stopped)
}

// survey moves to a chunk, and lists for each block the roots that may hold anyone.
func (f *frame) survey(chunk uint32, due *agenda, roots *[bitmap.ChunkBlocks][]int32) {
	f.w.begin(chunk)
	for i := range roots {
		roots[i] = roots[i][:0]
	}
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
