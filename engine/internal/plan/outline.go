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

	nodes []*Node // each after its terms, and the root last
	bound int     // more than any node's Index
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
	o := &Outline{nodes: slices.DeleteFunc(byIndex, func(n *Node) bool { return n == nil }), bound: p.Nodes}
	var formula []byte
	for _, n := range o.nodes {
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

// Over plans the count of the formula over other leaves.
func (o *Outline) Over(leaves []*bitmap.Bitmap) *Plan {
	p, copies := &Plan{Nodes: o.bound}, make([]*Node, o.bound)
	for _, n := range o.nodes {
		c := *n
		c.Piled = false // the other leaves may not be small
		if c.Terms, c.used = slices.Clone(n.Terms), false; c.Op == Leaf {
			c.Bitmap, leaves = leaves[0], leaves[1:]
		}
		for i, t := range c.Terms {
			c.Terms[i].Node = copies[t.Index]
		}
		copies[n.Index], p.Root = &c, &c
	}
	p.Counting = Counting{Factor: 1, Node: p.Root}
	p.visit(p.Root)
	return p
}
