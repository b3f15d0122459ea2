package exec

import (
	"math/bits"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/plan"
)

// Up to this many users in a block, setting and clearing their bits one by one
// is quicker than clearing and counting the whole block.
const thinPerBlock = 96

// isThinUnion reports whether a node joins bitmaps that are nearly empty here.
func (w *worker) isThinUnion(n *plan.Node, s *state) bool {
	if n.Op != plan.Or && n.Op != plan.Xor || w.strategy != Planned || s.users > float64(thinPerBlock*bits.OnesCount16(s.mask)) {
		return false
	}
	for _, t := range s.live {
		if !w.ready(t.Node) {
			return false
		}
	}
	return true
}

// countThinUnion costs in proportion to the users, however many blocks they are in.
func (w *worker) countThinUnion(op plan.Op, s *state) (count int) {
	var b bitmap.Block
	for _, t := range s.live {
		if w.use(RoaringKernel); t.Op == plan.Leaf {
			w.states[t.Index].cursor.AppendOffsets(&w.thin, &w.result)
			continue
		}
		for i := range blocksOf(t.mask) {
			w.block(t.Node, i, &b)
			w.thin[i] = b.AppendOffsets(w.thin[i], &w.result)
		}
	}
	for i := range blocksOf(s.mask) {
		for _, offset := range w.thin[i] {
			if !w.blank.Has(offset) {
				w.blank.Flip(offset)
				count++
			} else if op == plan.Xor {
				w.blank.Flip(offset)
				count--
			}
		}
		for _, offset := range w.thin[i] {
			w.blank[offset>>3] = 0
		}
		w.thin[i] = w.thin[i][:0]
	}
	return count
}
