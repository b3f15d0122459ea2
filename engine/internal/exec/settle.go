package exec

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/plan"
)

// settle prepares a node whose blocks are wanted in this chunk. It probes the
// ANDs at or below it that have few candidates.
func (w *worker) settle(n *plan.Node) *state {
	s := &w.states[n.Index]
	if s.settled {
		return s
	}
	s.settled, s.uniform = true, false
	switch n.Op {
	case plan.Leaf:
		s.uniform = s.cursor.Uniform(bitmap.Dense) || s.cursor.Uniform(bitmap.Packed)
		s.cursor.ReadAhead()
		return s
	case plan.Filter:
		return s
	case plan.Or:
		w.batchArrays(s)
	case plan.And:
		// Taking candidates from a sum would add it up again for each other term.
		if head, limit := w.head(s); head > 0 && (!s.live[0].Summed || w.strategy == AlwaysProbe) {
			if s.listed = w.gather(s, head, limit); s.listed {
				w.narrow(&s.list, s.live[head:])
				return s
			}
			s.misjudged = w.strategy == Planned
		}
	}
	s.uniform = w.settleAll(s.live)
	return s
}

func (w *worker) settleAll(terms []input) (uniform bool) {
	uniform = true
	for _, t := range terms {
		w.states[t.Index].scanned = true
		uniform = w.settle(t.Node).uniform && uniform
	}
	return uniform
}

// batchArrays lines up, for the whole chunk at once, the terms of an Or that are
// arrays throughout, so that each block can scatter them in one call.
func (w *worker) batchArrays(s *state) {
	batched := 0
	for i, t := range s.live {
		if t.Op == plan.Leaf && w.states[t.Index].cursor.Uniform(bitmap.Array) {
			s.live[i].batched = true
			batched++
		}
	}
	start, size := len(w.arrays), batched*bitmap.ChunkBlocks
	w.arrays = slices.Grow(w.arrays, size)[:start+size]
	s.arrays = w.arrays[start:]
	column := s.arrays
	for _, t := range s.live {
		if t.batched {
			w.states[t.Index].cursor.Arrays(column, batched)
			column = column[1:]
		}
	}
}
