package plan

import (
	"encoding/binary"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
)

// Outline is a plan without its data. Two plans with the same Formula give a
// user the same answer if each of their Leaves does.
type Outline struct {
	Formula string
	Leaves  []*bitmap.Bitmap
}

// Outline returns nil for a plan with a filter, which reads more than its leaves.
func (p *Plan) Outline() *Outline {
	byIndex := make([]*Node, p.Nodes)
	var collect func(*Node)
	collect = func(n *Node) {
		if byIndex[n.Index] == nil {
			byIndex[n.Index] = n
			for _, t := range n.Terms {
				collect(t.Node)
			}
		}
	}
	collect(p.Root)
	o := new(Outline)
	var formula []byte
	for _, n := range slices.DeleteFunc(byIndex, func(n *Node) bool { return n == nil }) {
		terms := n.Terms
		switch n.Op {
		case Filter:
			return nil
		case Leaf:
			o.Leaves = append(o.Leaves, n.Bitmap)
		case And:
			terms = sorted(slices.Clone(terms)) // their order follows the counts
		}
		numbers := append([]int{n.Index, int(n.Op), n.Bit, len(terms)}, n.Shifts...)
		for _, t := range terms {
			numbers = append(numbers, t.code())
		}
		for _, number := range numbers {
			formula = binary.AppendUvarint(formula, uint64(number))
		}
	}
	o.Formula = string(formula)
	return o
}
