package exec

import (
	"math/bits"
	"runtime"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// thin counts a chunk in one pass, where IDs lie so far apart that visiting a
// block costs more than its few users do. The users of all inputs are listed one
// after another, and each one's number is their last place in that list. An
// operand then has a byte for each number.
type thin struct {
	inputs        []*plan.Node // those that are ready
	users, blocks int          // of all the inputs
	numbers       *numbering
}

// numbering has the numbers by position in the chunk. Its other entries mean nothing.
type numbering [bitmap.ChunkBlocks * kernel.BlockBits]uint16

// spareNumberings outlast collections, since making one takes as long as many counts.
var spareNumberings = make(chan *numbering, runtime.GOMAXPROCS(0))

func (n *numbering) at(position uint32) *uint16 { return &n[position%uint32(len(n))] }

// A plan over fewer chunks gains less than it takes to bring a numbering into the cache.
const fewestThinChunks = 16

// isThin reports whether that is the quickest way to count a surveyed root.
func (w *worker) isThin(root *plan.Node, s *state) bool {
	t := &w.thin
	t.inputs, t.users, t.blocks = t.inputs[:0], 0, 0
	if w.strategy != Planned || s.mask == 0 || s.users >= maxCandidates || root.Summed {
		return false
	}
	if w.probeFew(root); w.ready(root) || !w.findInputs(root) {
		return false
	}
	scanning := float64(bits.OnesCount16(s.mask))*(scanCost+scratchCost) + visitCost*float64(t.blocks)
	return visitCost*float64(len(t.inputs))+(numberCost-scatterCost)*float64(t.users) < scanning
}

// probeFew settles the ANDs that are quicker to probe, which makes them inputs.
func (w *worker) probeFew(n *plan.Node) {
	s := &w.states[n.Index]
	if s.weighed {
		return
	}
	if s.weighed = true; n.Op == plan.And {
		blocks := float64(bits.OnesCount16(s.mask))
		probing := 2*visitCost*blocks + probeCost*w.states[s.live[0].Index].users
		if first := s.live[0].Node; w.isTinyUnion(first) {
			probing += sortCost * w.states[first.Index].users
		} else if first.Op != plan.Leaf {
			probing += (scanCost + listCost()) * blocks
		}
		if s.read > maxCandidates || probing < (numberCost-matchCost)*s.read {
			w.settle(n)
			return
		}
	}
	for _, term := range s.live {
		w.probeFew(term.Node)
	}
}

// findInputs reports false if they have too many users, or there is a filter.
func (w *worker) findInputs(n *plan.Node) bool {
	s, t := &w.states[n.Index], &w.thin
	if s.found {
		return true
	}
	s.found = true
	if w.ready(n) {
		users := s.cursor.Count
		if s.listed {
			users = s.list.len()
		}
		t.inputs, t.users, t.blocks = append(t.inputs, n), t.users+users, t.blocks+bits.OnesCount16(s.mask)
		return t.users <= maxCandidates
	}
	for _, term := range s.live {
		if !w.findInputs(term.Node) {
			return false
		}
	}
	return n.Op != plan.Filter
}

func (w *worker) countThin(root *plan.Node) int {
	w.use(RoaringKernel)
	if w.thin.numbers == nil {
		select {
		case w.thin.numbers = <-spareNumberings:
		default:
			w.thin.numbers = new(numbering)
		}
	}
	flat, numbers := w.flat[:0], w.thin.numbers
	for _, n := range w.thin.inputs {
		s := &w.states[n.Index]
		if s.places[0] = len(flat); !s.listed {
			flat = s.cursor.AppendPositions(flat, &w.result)
		} else {
			flat = w.appendPositions(flat, &s.list)
		}
		s.places[1] = len(flat)
	}
	for i, position := range flat {
		*numbers.at(position) = uint16(i)
	}
	w.program.reset()
	w.flat, w.pass = flat, pass{mask: 0xffff, numbered: true}
	w.program.tiles = (len(flat) + kernel.TileBytes - 1) / kernel.TileBytes
	w.apply(kernel.Load, root)
	return w.finish(nil)
}

// mark sets the byte of each of an input's users.
func (w *worker) mark(input *plan.Node, d *kernel.Dense) {
	places, numbers := w.states[input.Index].places, w.thin.numbers
	for _, position := range w.flat[places[0]:places[1]] {
		d[*numbers.at(position)%maxCandidates] = 1
	}
}

func (t *thin) release() {
	if t.numbers != nil {
		select {
		case spareNumberings <- t.numbers:
		default:
		}
	}
	clear(t.inputs[:cap(t.inputs)])
	t.numbers = nil
}
