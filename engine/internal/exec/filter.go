package exec

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
	"github.com/throngdb/throng/engine/internal/sliced"
)

// filter runs the program so far, and goes on with those of its users whose
// test comes out as wanted.
func (w *worker) filter(n *plan.Node, wanted bool) {
	d := w.program.borrow()
	count := w.program.runPart(d)
	if candidates := w.pass.candidates; candidates != nil {
		for block := range bitmap.ChunkBlocks {
			w.filterCandidates(n, wanted, block, d[candidates[block]-candidates[0]:])
		}
	} else if v := w.verdicts(n, d, count); v != nil {
		w.use(CheckKernel)
		w.program.consume(kernel.Load, d)
		w.program.add(kernel.DenseStep(joining(plan.And, !wanted), &v.passed))
		return
	} else if count > 0 {
		w.thinOut(n, d, count, wanted)
	}
	w.program.consume(kernel.Load, d)
}

// thinOut keeps those of a block's users whose test comes out as wanted.
func (w *worker) thinOut(n *plan.Node, users *kernel.Dense, count int, wanted bool) {
	w.tested = users.AppendOffsets(w.tested[:0], count)
	w.passes = slices.Grow(w.passes[:0], count+kernel.ThinSlack)[:count]
	w.runTest(n, w.pass.block, users, w.tested, w.passes)
	if !wanted {
		for i := range w.passes {
			w.passes[i] ^= 1
		}
	}
	users.Thin(w.tested, w.passes)
}

// filterCandidates is filter for those of a block's candidates that are hits.
func (w *worker) filterCandidates(n *plan.Node, wanted bool, block int, hits []byte) {
	offsets := w.lists[w.pass.candidates[block]:w.pass.candidates[block+1]]
	w.tested = w.tested[:0]
	for i, offset := range offsets {
		if hits[i]&1 == 1 {
			w.tested = append(w.tested, offset)
		}
	}
	w.passes = slices.Grow(w.passes[:0], len(w.tested))[:len(w.tested)]
	w.check(n, block, w.tested, w.passes)
	next := 0
	for i := range offsets {
		if hits[i]&1 == 1 {
			if (w.passes[next] == 1) != wanted {
				hits[i] = 0
			}
			next++
		}
	}
}

// check sets passes[i] to 1 or 0 for the i-th of a block's offsets.
func (w *worker) check(n *plan.Node, block int, offsets []uint16, passes []byte) {
	if len(offsets) == 0 {
		return
	}
	w.blank.Scatter(offsets)
	w.runTest(n, block, &w.blank, offsets, passes)
	for _, offset := range offsets {
		w.blank[offset>>3] = 0
	}
}

func (w *worker) runTest(n *plan.Node, block int, users *kernel.Dense, offsets []uint16, passes []byte) {
	s := &w.states[n.Index]
	if s.test == nil {
		s.test = n.NewTest()
	}
	w.use(CheckKernel)
	w.stats.Checked += uint64(len(offsets))
	s.test(sliced.Users{Key: w.key(block), Offsets: offsets, Dense: users}, passes[:len(offsets)])
}

func (w *worker) key(block int) uint32 { return w.chunk*bitmap.ChunkBlocks + uint32(block) }
