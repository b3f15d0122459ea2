package exec

import (
	"math/bits"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

const (
	// maxCandidates is how many one pass can test, at a byte each.
	maxCandidates = kernel.BlockBytes

	// A dense block has 128 cache lines. Probing pays while it leaves most of
	// them unread, or saves scattering the candidates. These are the candidates
	// per block up to which it does, when they are stored as a list and when
	// they first have to be found by a scan.
	listedPerBlock  = 128
	scannedPerBlock = 24
)

// settle probes the ANDs at or below n that have few candidates in this chunk.
func (w *worker) settle(n *plan.Node) {
	s := &w.states[n.Index]
	if len(n.Terms) == 0 || s.settled {
		return
	}
	s.settled = true
	if n.Op == plan.And {
		if head, limit := w.head(s); head > 0 {
			for _, t := range s.live[:head] {
				w.settle(t.Node)
			}
			if s.listed = w.gather(s, s.live[:head], limit); s.listed {
				w.narrow(&s.list, s.live[head:])
				return
			}
			s.misjudged = w.strategy == Planned
		}
	}
	for _, t := range s.live {
		w.settle(t.Node)
	}
}

// head returns how many of an AND's first terms should give the candidates, or
// zero to scan them all, and how many candidates would prove that wrong.
func (w *worker) head(s *state) (terms, limit int) {
	blocks := bits.OnesCount16(s.mask)
	driver := &w.states[s.live[0].Index]
	candidates := driver.users * float64(blocks) / float64(bits.OnesCount16(driver.mask))
	switch {
	case len(s.live) == 1 || w.strategy == AlwaysScan || s.misjudged:
		return 0, 0
	case w.strategy == AlwaysProbe, s.live[0].Op == plan.Leaf && candidates <= float64(blocks*listedPerBlock):
		return 1, maxCandidates
	}
	for terms = 1; terms < len(s.live); terms++ {
		if candidates <= float64(blocks*scannedPerBlock) {
			return terms, 4 * blocks * scannedPerBlock
		}
		candidates *= s.live[terms].Passes()
	}
	return 0, 0
}

// gather lists who passes the head terms, unless that is more than limit.
func (w *worker) gather(s *state, head []input, limit int) bool {
	start := len(w.lists)
	var b bitmap.Block
	for i := range bitmap.ChunkBlocks {
		s.list[i] = int32(len(w.lists))
		if s.mask>>i&1 == 0 {
			continue
		}
		if len(head) == 1 {
			w.evaluate(head[0].Node, i, true, &b)
		} else {
			w.beginScan(i)
			w.combine(plan.And, head)
			b = bitmap.DenseBlock(&w.result, w.finish(&w.result))
		}
		if len(w.lists)-start+b.Count() > limit {
			w.lists = w.lists[:start]
			return false
		}
		if b.Count() > 0 {
			w.lists = b.AppendOffsets(w.lists, &w.result)
		}
	}
	s.list[bitmap.ChunkBlocks] = int32(len(w.lists))
	return true
}

// narrow keeps the candidates that pass every term.
func (w *worker) narrow(candidates *list, terms []input) {
	for _, t := range terms {
		if candidates.len() == 0 {
			return
		}
		hits := w.test(t.Node, candidates)
		var unwanted byte
		if t.Excluded {
			unwanted = 1
		}
		offsets := w.lists[candidates[0]:]
		from, kept := 0, 0
		for i := range bitmap.ChunkBlocks {
			for end := int(candidates[i+1] - candidates[0]); from < end; from++ {
				offsets[kept] = offsets[from]
				kept += int(hits[from]&1 ^ unwanted)
			}
			candidates[i+1] = candidates[0] + int32(kept)
		}
	}
}

// test returns a byte for each candidate, odd if the surveyed node holds it.
func (w *worker) test(n *plan.Node, candidates *list) []byte {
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
