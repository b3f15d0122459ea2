package exec

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// gather lists who passes the head terms, unless that is more than limit.
func (w *worker) gather(s *state, terms, limit int) bool {
	head, uniform := s.live[:terms], w.settleAll(s.live[:terms])
	w.program.reset()
	start, merges := len(w.lists), terms == 1 && w.isTinyUnion(head[0].Node) &&
		!slices.ContainsFunc(w.states[head[0].Index].live, func(t input) bool { return !w.ready(t.Node) })
	var b bitmap.Block
	for i := range bitmap.ChunkBlocks {
		s.list[i] = int32(len(w.lists))
		if s.mask>>i&1 == 0 {
			continue
		}
		switch {
		case merges:
			b = bitmap.ArrayBlock(w.merge(head[0].Node, i))
		case len(head) == 1:
			w.evaluate(head[0].Node, i, true, &b)
		default:
			b = bitmap.DenseBlock(&w.result, w.scan(i, uniform, &w.result, func() { w.combine(plan.And, head, nil) }))
		}
		if len(w.lists)-start+b.Count() > limit {
			w.lists = w.lists[:start]
			return false
		}
		if b.Count() > 0 {
			w.lists = b.AppendOffsets(w.lists, &w.result)
		}
		if next := s.live[terms]; terms > 1 && next.Op == plan.Leaf {
			// The first probes can wait for memory while the next block is scanned.
			w.block(next.Node, i, &b)
			b.Prefetch(w.lists[s.list[i]:])
		}
	}
	s.list[bitmap.ChunkBlocks] = int32(len(w.lists))
	return true
}

// isTinyUnion reports whether a surveyed Or's or Xor's users are quicker to sort
// than to scan for. Its terms have so few that they will probably be ready.
func (w *worker) isTinyUnion(n *plan.Node) bool {
	return (n.Op == plan.Or || n.Op == plan.Xor) && w.perBlock(n) <= sortedUsers
}

// merge returns block i of a tiny union. It is valid until a filter runs.
func (w *worker) merge(n *plan.Node, i int) []uint16 {
	w.use(RoaringKernel)
	var b bitmap.Block
	w.tested = w.tested[:0]
	for _, t := range w.states[n.Index].live {
		if t.mask>>i&1 == 1 {
			w.block(t.Node, i, &b)
			w.tested = b.AppendOffsets(w.tested, &w.result)
		}
	}
	if slices.Sort(w.tested); n.Op == plan.Or {
		return slices.Compact(w.tested)
	}
	odd := w.tested[:0]
	for _, offset := range w.tested {
		if last := len(odd) - 1; last >= 0 && odd[last] == offset {
			odd = odd[:last]
		} else {
			odd = append(odd, offset)
		}
	}
	return odd
}

// narrow keeps the candidates that pass every term.
func (w *worker) narrow(candidates *list, terms []input) {
	for _, t := range w.narrowDense(candidates, terms) {
		if candidates.len() == 0 {
			return
		}
		hits := w.test(t.Node, candidates)
		start, from := candidates[0], candidates[0]
		for i := range bitmap.ChunkBlocks {
			end := candidates[i+1]
			kept := kernel.Sieve(w.lists[candidates[i]:], w.lists[from:end], hits[from-start:], !t.Excluded)
			from, candidates[i+1] = end, candidates[i]+int32(kept)
		}
	}
}

// narrowDense is narrow for the leading terms that are one dense buffer in this
// chunk, which can be probed in a single loop. It returns the other terms.
func (w *worker) narrowDense(candidates *list, terms []input) []input {
	isDense := func() bool {
		return len(terms) > 0 && terms[0].Op == plan.Leaf && w.states[terms[0].Index].cursor.Uniform(bitmap.Dense)
	}
	if !isDense() {
		return terms
	}
	w.use(ProbeKernel)
	flat := w.appendPositions(w.flat[:0], candidates)
	for w.flat = flat; isDense(); terms = terms[1:] {
		flat = kernel.Keep(flat, w.states[terms[0].Index].cursor.Data(), !terms[0].Excluded)
	}
	clear(candidates[1:])
	for i, position := range flat {
		w.lists[int(candidates[0])+i] = uint16(position)
		candidates[position>>16%bitmap.ChunkBlocks+1]++
	}
	for i := range bitmap.ChunkBlocks {
		candidates[i+1] += candidates[i]
	}
	return terms
}

// test returns a byte for each candidate, odd if the surveyed node holds it.
func (w *worker) test(n *plan.Node, candidates *list) []byte {
	w.program.reset()
	w.pass = pass{mask: 0xffff, candidates: candidates}
	switch {
	case !w.present(n):
		clear(w.hits[:candidates.len()])
	case w.ready(n):
		w.probe(n, candidates, w.hits[:])
	case n.Op == plan.Filter:
		for i := range bitmap.ChunkBlocks {
			w.check(n, i, w.lists[candidates[i]:candidates[i+1]], w.hits[candidates[i]-candidates[0]:])
		}
	default:
		w.program.tiles = (candidates.len() + kernel.TileBytes - 1) / kernel.TileBytes
		w.apply(kernel.Load, n)
		w.finish((*kernel.Dense)(&w.hits))
	}
	return w.hits[:candidates.len()]
}

// probe tests the candidates against a node that is ready.
func (w *worker) probe(n *plan.Node, candidates *list, hits []byte) {
	var blocks [bitmap.ChunkBlocks]bitmap.Block
	var wanted uint16
	for i := range blocks {
		if offsets := w.lists[candidates[i]:candidates[i+1]]; len(offsets) > 0 {
			wanted |= 1 << i
			w.block(n, i, &blocks[i])
			blocks[i].Prefetch(offsets)
		}
	}
	for i := range blocksOf(wanted) {
		if blocks[i].Scatters() {
			w.use(RoaringKernel)
		} else {
			w.use(ProbeKernel)
		}
		blocks[i].Probe(w.lists[candidates[i]:candidates[i+1]], hits[candidates[i]-candidates[0]:])
	}
}
