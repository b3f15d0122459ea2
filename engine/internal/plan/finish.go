package plan

import (
	"cmp"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
)

// Union plans the union of bitmaps, which need not hold known users.
func Union(bitmaps []*bitmap.Bitmap) *Plan {
	a := newAlgebra(bitmap.Empty, false)
	terms := make([]Term, len(bitmaps))
	for i, b := range bitmaps {
		terms[i] = a.stored(b, "")
	}
	return a.finish(a.or(terms...))
}

func (a *algebra) finish(root Term) *Plan {
	p := &Plan{Root: a.positive(root), Counting: a.counting(root), FirstChunk: bitmap.NoChunk}
	top, c := root.Node, &p.Counting
	if c.Node != nil {
		p.Range = a.indexed(Term{Node: c.Node})
	}
	// The complement of an Or is an And, which may have a range too.
	if complement := (Term{top, true}); p.Range == nil && top.Op == Or && top == c.Node {
		if p.Range = a.indexed(complement); p.Range != nil {
			top = a.positive(complement)
			*c = Counting{Base: c.Base + c.Factor*int64(a.known.Count()), Factor: -c.Factor, Node: top}
		}
	}
	if p.visit(top); p.Range != nil {
		p.visit(p.Range.Others)
	}
	p.Nodes, p.Size = a.nodes, a.size
	p.FirstChunk, p.EndChunk = min(p.FirstChunk, a.known.FirstChunk()), max(p.EndChunk, a.known.EndChunk())
	return p
}

// SmallBytes is the Work below which a count is over before a second core wakes.
const SmallBytes = 512 << 10

// weigh adds what a node reads. A filter is enough work for every core.
func (p *Plan) weigh(n *Node) {
	switch n.Op {
	case Leaf:
		p.Bytes, p.Work = p.Bytes+n.Bitmap.Size(), p.Work+n.Bitmap.Work()
	case Filter:
		p.Bytes, p.Work = p.Bytes+SmallBytes, p.Work+SmallBytes
	}
}

// maxFirst leaves fit the cache.
const maxFirst = 512

func (p *Plan) visit(n *Node) {
	if n.Shared = n.used; n.used {
		return
	}
	n.used = true
	if p.weigh(n); n.Op == Leaf {
		p.FirstChunk, p.EndChunk = min(p.FirstChunk, n.Bitmap.FirstChunk()), max(p.EndChunk, n.Bitmap.EndChunk())
		if len(p.First) < maxFirst {
			p.First = append(p.First, n)
		}
	}
	for _, t := range n.Terms {
		p.visit(t.Node)
	}
}

// counting leaves out what stored counts already tell: a complement's size, and
// of two bitmaps all but their intersection, which can skip and probe. So can
// what some small bitmaps add to a large one, or take from it.
func (a *algebra) counting(t Term) Counting {
	c := Counting{Factor: 1, Node: t.Node}
	switch {
	case a.literal:
	case t.Op == Leaf:
		c = Counting{Base: int64(t.Bitmap.Count())}
	case t.Op <= Xor && len(t.Terms) == 2 && t.Terms[0].Op == Leaf && t.Terms[1].Op == Leaf:
		x, y := t.Terms[0], t.Terms[1]
		if x.Excluded {
			x, y = y, x
		}
		sizeX, sizeY := int64(x.Bitmap.Count()), int64(y.Bitmap.Count())
		both := a.and(x, Term{Node: y.Node}).Node
		switch {
		case t.Op == Or:
			c = Counting{Base: sizeX + sizeY, Factor: -1, Node: both}
		case t.Op == Xor:
			c = Counting{Base: sizeX + sizeY, Factor: -2, Node: both}
		case y.Excluded:
			c = Counting{Base: sizeX, Factor: -1, Node: both}
		}
		if x.Bitmap.Size()+y.Bitmap.Size() < SmallBytes {
			if c.Pair = bitmap.NewPair(x.Bitmap, y.Bitmap); c.Pair.Apart() {
				c = Counting{Base: c.Base}
			}
		}
	case t.Op == Or || t.Op == And:
		if large, small := dwarfing(t.Node); large != nil && t.Op == Or {
			c = Counting{Base: int64(large.Bitmap.Count()), Factor: 1, Node: a.and(a.or(small...), Term{large, true}).Node}
		} else if large != nil {
			c = Counting{Base: int64(large.Bitmap.Count()), Factor: -1, Node: a.and(a.or(small...), Term{Node: large}).Node}
		}
	}
	if t.Excluded {
		c.Base, c.Factor = int64(a.known.Count())-c.Base, -c.Factor
	}
	return c
}

// dwarfing returns the leaf that is far larger than all other terms together, and
// those. They must be leaves, and in an And excluded.
func dwarfing(n *Node) (large *Node, small []Term) {
	const times = 128
	if slices.ContainsFunc(n.Terms, func(t Term) bool { return t.Op != Leaf }) {
		return nil, nil
	}
	largest := slices.MaxFunc(n.Terms, func(x, y Term) int { return cmp.Compare(x.Bitmap.Size(), y.Bitmap.Size()) })
	var size uint64
	for _, t := range n.Terms {
		if t == largest {
			continue
		}
		if size += t.Bitmap.Size(); t.Excluded != (n.Op == And) || t.Bitmap.Count() > largest.Bitmap.Count() {
			return nil, nil
		}
		small = append(small, Term{Node: t.Node})
	}
	if largest.Excluded || times*size > largest.Bitmap.Size() {
		return nil, nil
	}
	return largest.Node, small
}
