package exec

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// A board is one program for all the roots of a batch that are made of the same
// few, well-filled leaves. It reads only slots, into which the leaves are copied
// block by block, so it is written once and each leaf is expanded once.
type board struct {
	leaves []*plan.Node
	moves  []move
	roots  []boardRoot
	slots  int
	slotOf map[*plan.Node]int // of the leaves, and of what is computed for several
	free   []int
}

// move is a step whose operand is a slot.
type move struct {
	op   kernel.Op
	slot int
}

type boardRoot struct {
	number int // among the plan's
	end    int // the move that stands for its tally
}

const (
	// A leaf that is read less often does not repay its copy.
	minBoardReads = 3
	// With fewer users in a block, probing beats a scan even in L1.
	minBoardUsers = 16
	// maxSlots bounds a board's memory, and maxMoves the time for which it cannot be cancelled.
	maxSlots = 256
	maxMoves = 1 << 14
)

// newBoard returns a board or nil, and the plan's roots with nil for those on it.
func newBoard(p *plan.Shared) (_ *board, rest []*plan.Node) {
	b, rest, suits := &board{slotOf: map[*plan.Node]int{}}, slices.Clone(p.Roots), suitsBoard(p)
	for i, root := range rest {
		if root != nil && suits[root.Index] {
			b.load(root)
			b.roots, b.moves, rest[i] = append(b.roots, boardRoot{i, len(b.moves)}), append(b.moves, move{}), nil
		}
	}
	if len(b.moves) <= minBoardReads*len(b.leaves) || b.slots > maxSlots || len(b.moves) > maxMoves {
		return nil, p.Roots
	}
	return b, rest
}

// suitsBoard says, by index, which nodes could be on a board. A board skips
// nothing, so each of its leaves must be in half as many blocks as any other.
func suitsBoard(p *plan.Shared) []bool {
	var order []*plan.Node // each after its terms
	reads, mostRows := make([]int, p.Nodes), uint64(0)
	var visit func(n *plan.Node)
	visit = func(n *plan.Node) {
		if reads[n.Index]++; reads[n.Index] > 1 {
			return
		}
		for _, t := range n.Terms {
			visit(t.Node)
		}
		if order = append(order, n); n.Op == plan.Leaf {
			mostRows = max(mostRows, n.Bitmap.Rows())
		}
	}
	for _, root := range p.Roots {
		if root != nil {
			visit(root)
		}
	}
	suits := make([]bool, p.Nodes)
	for _, n := range order {
		if n.Op == plan.Leaf {
			rows := n.Bitmap.Rows()
			suits[n.Index] = reads[n.Index] >= minBoardReads && 2*rows >= mostRows && n.Bitmap.Count() >= minBoardUsers*rows
		} else {
			suits[n.Index] = n.Op <= plan.Xor && !slices.ContainsFunc(n.Terms, func(t plan.Term) bool { return !suits[t.Index] })
		}
	}
	return suits
}

func (b *board) newSlot() int {
	b.slots++
	return b.slots - 1
}

// slot returns where a node can be read, unless it has yet to be computed.
func (b *board) slot(n *plan.Node) (slot int, ok bool) {
	if slot, ok = b.slotOf[n]; !ok && n.Op == plan.Leaf {
		slot, ok = b.newSlot(), true
		b.slotOf[n], b.leaves = slot, append(b.leaves, n)
	}
	return slot, ok
}

// load adds the moves that leave a node in the accumulator.
func (b *board) load(n *plan.Node) {
	if slot, ok := b.slot(n); ok {
		b.moves = append(b.moves, move{kernel.Load, slot})
		return
	}
	// Starting with a compound term spares saving the accumulator around it.
	first := slices.IndexFunc(n.Terms, func(t plan.Term) bool { return !t.Excluded && t.Op != plan.Leaf })
	if first < 0 {
		first = slices.IndexFunc(n.Terms, func(t plan.Term) bool { return !t.Excluded })
	}
	b.load(n.Terms[first].Node)
	for i, t := range n.Terms {
		if i != first {
			b.apply(joining(n.Op, t.Excluded), t.Node)
		}
	}
	if n.Shared {
		b.slotOf[n] = b.newSlot()
		b.moves = append(b.moves, move{kernel.Store, b.slotOf[n]})
	}
}

func (b *board) apply(op kernel.Op, n *plan.Node) {
	slot, ok := b.slot(n)
	if !ok {
		if len(b.free) == 0 {
			b.free = append(b.free, b.newSlot())
		}
		slot, b.free = b.free[len(b.free)-1], b.free[:len(b.free)-1]
		b.moves = append(b.moves, move{kernel.Store, slot})
		b.load(n)
		op, b.free = swapped(op), append(b.free, slot)
	}
	b.moves = append(b.moves, move{op, slot})
}
