package exec

import (
	"sync"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// frame is one block of a shared pass. A root is run when a sink asks for it,
// and what the frame hands out is valid until the next block.
type frame struct {
	w     *worker
	plan  *plan.Shared
	block int
	// roots may hold someone here, and come in no order. The others are empty.
	roots []int32

	kept    []*state // those with a value in this block
	counts  []int32  // of those values, by node index
	buffers []*kernel.Dense
	lent    int // how many of the buffers are in use
}

var frames = sync.Pool{New: func() any { return new(frame) }}

func (x *Executor) newFrame(p *plan.Shared) *frame {
	f := frames.Get().(*frame)
	f.w, f.plan, f.counts = x.newWorker(&p.Plan), p, make([]int32, p.Nodes)
	return f
}

// release returns a frame that finished in good order to the pool.
func (f *frame) release() {
	f.w.release()
	*f = frame{buffers: f.buffers}
	frames.Put(f)
}

// open moves to a block of the worker's chunk, and runs what roots have in common.
func (f *frame) open(block int, roots []int32) {
	f.block, f.roots = block, roots
	for _, n := range f.plan.Common {
		// A node that was not settled is only ever probed.
		if s := &f.w.states[n.Index]; f.has(n) && s.settled && !s.listed && len(f.kept) < maxHeld {
			f.keep(n)
		}
	}
}

func (f *frame) close() {
	for _, s := range f.kept {
		s.value = nil
	}
	f.kept, f.lent = f.kept[:0], 0
}

// buffer lends a block with any contents.
func (f *frame) buffer() *kernel.Dense {
	if f.lent++; f.lent > len(f.buffers) {
		f.buffers = append(f.buffers, new(kernel.Dense))
	}
	return f.buffers[f.lent-1]
}

func (f *frame) has(n *plan.Node) bool {
	s := &f.w.states[n.Index]
	return s.surveyed == f.w.chunk+1 && s.mask>>f.block&1 == 1
}

// run points b at a node's users. If they have to be computed, they go to dst,
// and if that is nil, only b's count may be used.
func (f *frame) run(n *plan.Node, dst *kernel.Dense, b *bitmap.Block) {
	w := f.w
	if !f.has(n) {
		*b = bitmap.Block{}
		return
	}
	w.pass = pass{mask: 1 << f.block, block: f.block}
	n = w.sole(n)
	switch value := w.states[n.Index].value; {
	case value != nil:
		*b = bitmap.DenseBlock(value, int(f.counts[n.Index]))
	case w.ready(n):
		w.block(n, f.block, b)
	default:
		count := w.scan(f.block, false, dst, func() { w.apply(kernel.Load, n) })
		*b = bitmap.DenseBlock(&w.result, count)
		if dst != nil {
			*b = bitmap.DenseBlock(dst, count)
		}
	}
}

// count returns how many users a root holds.
func (f *frame) count(root int) int {
	var b bitmap.Block
	f.run(f.plan.Roots[root], nil, &b)
	return b.Count()
}

// view points b at a root's users in whichever form they have. It is valid
// only until the frame is used again.
func (f *frame) view(root int, b *bitmap.Block) { f.run(f.plan.Roots[root], &f.w.result, b) }

// dense returns a root's users and how many they are. It returns nil for none.
func (f *frame) dense(root int) (*kernel.Dense, int) {
	n := f.plan.Roots[root]
	if !f.has(n) {
		return nil, 0
	}
	if d := f.keep(n); f.counts[n.Index] > 0 {
		return d, int(f.counts[n.Index])
	}
	return nil, 0
}

// keep gives a node a value, which later programs read in place of running it.
func (f *frame) keep(n *plan.Node) *kernel.Dense {
	s := &f.w.states[n.Index]
	if s.value != nil {
		return s.value
	}
	var b bitmap.Block
	buffer := f.buffer()
	f.run(n, buffer, &b)
	if s.value = b.AsDense(); s.value == nil {
		b.CopyTo(buffer)
		s.value = buffer
	} else if s.value != buffer {
		f.lent--
	}
	f.kept, f.counts[n.Index] = append(f.kept, s), int32(b.Count())
	return s.value
}
