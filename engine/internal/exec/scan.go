package exec

import (
	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// pass says what the program being written runs over: one block, or a list of
// candidates. For candidates, each operand is a block whose byte i is 1 if the
// node holds candidate i, so the same steps serve both. A thin chunk's users are
// numbered, which makes them all candidates.
type pass struct {
	mask       uint16
	block      int
	candidates *list
	numbered   bool
}

// maxHeld bounds the memory for values that several nodes share. Past it they
// are computed again.
const maxHeld = 1024

// scan runs the program that write adds on block i, and returns its count. If
// its inputs are uniform, the program of the block before is run again instead.
func (w *worker) scan(i int, uniform bool, dst *kernel.Dense, write func()) int {
	follows := w.pass.block == i-1
	w.pass = pass{mask: 1 << i, block: i}
	if uniform && follows && w.program.whole {
		return w.program.repeat()
	}
	w.program.reset()
	w.program.tiles = kernel.BlockTiles
	write()
	return w.finish(dst)
}

// finish runs the pass's program.
func (w *worker) finish(dst *kernel.Dense) int {
	for _, s := range w.held {
		w.program.giveBack(s.value)
		w.program.giveBack(s.digits...)
		s.value, s.digits = nil, nil
	}
	w.held = w.held[:0]
	return w.program.run(dst)
}

func (w *worker) present(n *plan.Node) bool { return w.states[n.Index].mask&w.pass.mask != 0 }

// direct reports whether a node is a single operand.
func (w *worker) direct(n *plan.Node) bool { return w.ready(n) || w.states[n.Index].value != nil }

// sole looks through ORs and XORs that have just one term in this pass, and
// through ANDs with nothing to exclude.
func (w *worker) sole(n *plan.Node) *plan.Node {
	for !w.direct(n) && n.Op != plan.Digit {
		var only *plan.Node
		for _, t := range w.states[n.Index].live {
			if t.mask&w.pass.mask != 0 {
				if only != nil {
					return n
				}
				only = t.Node
			}
		}
		n = only
	}
	return n
}

// apply adds the steps for "accumulator = accumulator op n". The node must be
// present.
func (w *worker) apply(op kernel.Op, n *plan.Node) {
	s := &w.states[n.Index]
	switch {
	case s.value != nil:
		w.program.add(kernel.DenseStep(op, s.value))
	case w.ready(n):
		w.applyReady(op, n)
	case n.Op == plan.Filter:
		w.filter(n, op == kernel.And)
	case n.Op == plan.Digit && (op == kernel.Load || w.states[n.Terms[0].Index].digits != nil):
		w.program.add(kernel.DenseStep(op, w.digit(n)))
	case op == kernel.Load:
		w.combine(n.Op, s.live, s.arrays)
		if n.Shared && len(w.held) < maxHeld {
			s.value, w.held = w.program.save(), append(w.held, s)
		}
	default:
		before := w.program.save()
		w.apply(kernel.Load, n)
		w.program.consume(swapped(op), before)
	}
}

// joining returns the op that applies a later term of a node.
func joining(op plan.Op, excluded bool) kernel.Op {
	if excluded {
		return kernel.AndNot
	}
	return [...]kernel.Op{plan.And: kernel.And, plan.Or: kernel.Or, plan.Xor: kernel.Xor}[op]
}

// swapped returns the op for when the accumulator and the operand change places.
func swapped(op kernel.Op) kernel.Op {
	if op == kernel.AndNot {
		return kernel.NotAnd
	}
	return op
}

func (w *worker) applyReady(op kernel.Op, n *plan.Node) {
	if w.pass.numbered {
		d := w.program.borrowBlank()
		w.mark(n, d)
		w.program.consume(op, d)
		return
	}
	if w.pass.candidates != nil {
		d := w.program.borrow()
		w.probe(n, w.pass.candidates, d[:])
		w.program.consume(op, d)
		return
	}
	var b bitmap.Block
	w.block(n, w.pass.block, &b)
	w.applyBlock(op, &b)
}

func (w *worker) applyBlock(op kernel.Op, b *bitmap.Block) {
	if step, ok := b.Step(op); ok {
		w.use(DenseKernel)
		w.program.add(step)
		return
	}
	// A patch looks each edit up in every operand, of which there may be one for each node.
	if b.Edits()*len(w.states) <= copyLookups {
		if step, ok := b.PatchedStep(op, &w.program.patch, len(w.program.steps)); ok {
			w.use(DenseKernel)
			w.program.add(step)
			return
		}
	}
	if b.Scatters() {
		w.use(ScatterKernel)
	} else {
		w.use(DenseKernel)
	}
	d := w.program.borrow()
	b.CopyTo(d)
	w.program.consume(op, d)
}

// combine adds the steps that leave the terms, joined by op, in the accumulator.
func (w *worker) combine(op plan.Op, terms []input, arrays [][]uint16) {
	scanning := w.pass.candidates == nil && !w.pass.numbered
	// Starting with a compound term spares saving the accumulator around it.
	first := -1
	for i, t := range terms {
		if !t.batched && !t.Excluded && t.mask&w.pass.mask != 0 && !w.direct(t.Node) && t.Op != plan.Filter {
			first = i
			w.apply(kernel.Load, t.Node)
			break
		}
	}
	loaded := first >= 0
	next := func(excluded bool) kernel.Op {
		if !loaded {
			loaded = true
			return kernel.Load
		}
		return joining(op, excluded)
	}
	// The sparse terms of an OR, or those that an AND excludes, share one block.
	var sparse *kernel.Dense
	shared := func() *kernel.Dense {
		if sparse == nil {
			sparse = w.program.borrowBlank()
		}
		return sparse
	}
	if n := len(arrays) / bitmap.ChunkBlocks; n > 0 && scanning {
		shared().Scatter(arrays[w.pass.block*n:][:n]...)
	}
	var b bitmap.Block
	for i, t := range terms {
		switch {
		case i == first || t.mask&w.pass.mask == 0 || t.batched && scanning:
		case w.pass.numbered && w.ready(t.Node) && (op == plan.Or || t.Excluded):
			w.mark(t.Node, shared())
		case !scanning || !w.ready(t.Node):
			w.apply(next(t.Excluded), t.Node)
		default:
			if w.block(t.Node, w.pass.block, &b); !b.Scatters() || op != plan.Or && !t.Excluded {
				w.applyBlock(next(t.Excluded), &b)
				continue
			}
			b.OrInto(shared())
		}
	}
	if sparse != nil {
		if scanning {
			w.use(ScatterKernel)
		}
		w.program.consume(next(op == plan.And), sparse)
	}
}

// evaluate points b at block i of a surveyed node, which must be in its mask.
// Unless keep is set, only the block's count may be used.
func (w *worker) evaluate(n *plan.Node, i int, keep bool, b *bitmap.Block) {
	s := &w.states[n.Index]
	if !s.uniform || n.Op == plan.Leaf {
		w.pass = pass{mask: 1 << i, block: i}
		if n = w.sole(n); w.ready(n) {
			w.block(n, i, b)
			return
		}
	}
	dst := &w.result
	if !keep {
		dst = nil
	}
	*b = bitmap.DenseBlock(&w.result, w.scan(i, s.uniform, dst, func() { w.apply(kernel.Load, n) }))
}
