package exec

import (
	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// countByRim counts the current chunk, and returns a later one before which
// there is nobody more. It declines if the digits that it would spare are not
// dense here, or if far more users are in doubt than the planner expected.
func (w *worker) countByRim(r *plan.Rim) (count int, next uint32, ok bool) {
	if w.states[r.Near.Index].misjudged || w.survey(r.Spared).users < kernel.BlockBits && w.strategy == Planned {
		return 0, 0, false
	}
	sure, near := w.survey(r.Sure), w.survey(r.Near)
	uniform := sure.mask == 0 || w.settle(r.Sure).uniform
	if near.mask != 0 {
		// Near has the inputs of Sure, so probing them would spare no reading.
		strategy := w.strategy
		w.strategy = AlwaysScan
		uniform = w.settle(r.Near).uniform && uniform
		w.strategy = strategy
	}
	w.program.reset()
	var doubts list
	start := len(w.lists)
	for i := range bitmap.ChunkBlocks {
		doubts[i] = int32(len(w.lists))
		isSure, isNear := sure.mask>>i&1 == 1, near.mask>>i&1 == 1
		if !isSure && !isNear {
			continue
		}
		last := w.scan(i, uniform, nil, func() {
			if isNear {
				w.apply(kernel.Load, r.Near)
				w.program.add(kernel.DenseStep(kernel.Store, &w.result))
			}
			if isSure {
				w.apply(kernel.Load, r.Sure)
			}
		})
		if isSure {
			count += last
		}
		if isNear {
			n := w.result.Count()
			if near.misjudged = len(w.lists)-start+n > maxCandidates; near.misjudged {
				return 0, 0, false
			}
			w.lists = w.result.AppendOffsets(w.lists, n)
		}
	}
	doubts[bitmap.ChunkBlocks] = int32(len(w.lists))
	for _, t := range r.Cases {
		w.survey(t.Node)
		candidates := w.copyList(doubts)
		count += w.countAmong(&candidates, t)
	}
	return count, min(sure.next, near.next), true
}

func (w *worker) copyList(l list) list {
	by := int32(len(w.lists)) - l[0]
	w.lists = append(w.lists, w.lists[l[0]:l[bitmap.ChunkBlocks]]...)
	for i := range l {
		l[i] += by
	}
	return l
}

// countAmong counts the candidates that a surveyed term passes, and uses them
// up. In a comparison, each digit is probed only for those still in doubt.
func (w *worker) countAmong(candidates *list, t plan.Term) int {
	s, all := &w.states[t.Index], candidates.len()
	count, outside := 0, t.Excluded
	switch {
	case s.mask == 0 || all == 0:
	case t.Op != plan.And && t.Op != plan.Or:
		w.narrow(candidates, []input{{Term: plan.Term{Node: t.Node}}})
		count = candidates.len()
	default:
		// An OR is everyone outside the AND of its terms' complements.
		isOr := t.Op == plan.Or
		var compound plan.Term
		for _, term := range s.live {
			if term.Excluded = term.Excluded != isOr; term.Op != plan.Leaf && compound.Node == nil {
				compound = term.Term
			} else {
				w.narrow(candidates, []input{term})
			}
		}
		if count, outside = candidates.len(), outside != isOr; compound.Node != nil {
			count = w.countAmong(candidates, compound)
		}
	}
	if outside {
		return all - count
	}
	return count
}
