package exec

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// filter runs the program so far, and goes on with those of its users whose
// test comes out as wanted.
func (w *worker) filter(n *plan.Node, wanted bool) {
	d := w.program.borrow()
	count := w.program.runPart(d)
	fails := func(i int) bool { return (w.passes[i] == 1) != wanted }
	if candidates := w.pass.candidates; candidates == nil {
		w.checkTested(n, w.pass.block, d.AppendOffsets(w.tested[:0], count))
		for i, offset := range w.tested {
			if fails(i) {
				d.Flip(offset)
			}
		}
	} else {
		for block := range bitmap.ChunkBlocks {
			offsets, hits := w.lists[candidates[block]:candidates[block+1]], d[candidates[block]-candidates[0]:]
			tested := w.tested[:0]
			for i, offset := range offsets {
				if hits[i]&1 == 1 {
					tested = append(tested, offset)
				}
			}
			w.checkTested(n, block, tested)
			next := 0
			for i := range offsets {
				if hits[i]&1 == 1 {
					if fails(next) {
						hits[i] = 0
					}
					next++
				}
			}
		}
	}
	w.program.consume(kernel.Load, d)
}

func (w *worker) checkTested(n *plan.Node, block int, offsets []uint16) {
	w.tested, w.passes = offsets, slices.Grow(w.passes[:0], len(offsets))[:len(offsets)]
	w.check(n, block, offsets, w.passes)
}

func (w *worker) check(n *plan.Node, block int, offsets []uint16, passes []byte) {
	if len(offsets) > 0 {
		w.use(CheckKernel)
		w.stats.Checked += uint64(len(offsets))
		n.Test(w.chunk*bitmap.ChunkBlocks+uint32(block), offsets, passes[:len(offsets)])
	}
}
