package plan

import (
	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/sliced"
	"github.com/throngdb/throng/grammar"
)

// Joint builds many sets in one graph, so that one pass can run them all and
// do what they have in common once.
type Joint struct {
	algebra *algebra
	catalog *catalog.Catalog
	options Options
	size    int
}

// NewJoint returns a graph without sets.
func NewJoint(c *catalog.Catalog, opts Options) *Joint {
	return &Joint{algebra: newAlgebra(c.Known, opts.Literal), catalog: c, options: opts}
}

// Expression adds an expression, which has the limits to itself. A mistake in
// it is a *grammar.Error, and leaves the other sets as they were.
func (j *Joint) Expression(source string) (_ Term, warnings []string, _ error) {
	for isTrial := true; ; isTrial = false {
		l := newLowering(j.catalog, j.options)
		l.algebra, l.isTrial = j.algebra, isTrial
		j.size, l.size = j.size+l.size, 0
		if t, err := l.lowerText(source); err != nil || !l.onlyCounts() {
			return t, l.warnings, err
		}
	}
}

// Full reports whether the graph has outgrown what one expression may need.
func (j *Joint) Full() bool { return j.size+j.algebra.size > maxSize }

// Window returns the first and last day of a window that has been lowered.
func (j *Joint) Window(w grammar.Window) (first, last int) {
	return newLowering(j.catalog, j.options).window(w)
}

// Stored is the users in a bitmap.
func (j *Joint) Stored(b *bitmap.Bitmap) Term { return j.algebra.stored(b, "") }

// Digits is the bitmaps of a field, from the lowest digit up.
func (j *Joint) Digits(f sliced.Field) []Term {
	terms := make([]Term, len(f))
	for d, digit := range f {
		terms[d] = j.Stored(digit)
	}
	return terms
}

// AnyDay is the users of any of the days.
func (j *Joint) AnyDay(days []*catalog.Day) Term {
	terms := make([]Term, len(days))
	for i, d := range days {
		terms[i] = j.Stored(d.Users)
	}
	return j.algebra.or(terms...)
}

// Not is the known users outside t.
func (j *Joint) Not(t Term) Term { return j.algebra.not(t) }

// Extend is x joined with y by And, Or or Xor. Neither is flattened, so each
// link of a running total costs one step on top of the link before.
func (j *Joint) Extend(op Op, x, y Term) Term {
	a := j.algebra
	if x.Node == a.nobody.Node || y.Node == a.nobody.Node || x.Node == y.Node {
		return map[Op]func(...Term) Term{And: a.and, Or: a.or, Xor: a.xor}[op](x, y)
	}
	if op == And && x.Excluded {
		x, y = y, x
	}
	if op != And {
		y = Term{Node: a.positive(y)}
	}
	return Term{Node: a.node(op, []Term{{Node: a.positive(x)}, y})}
}

// Shared is a plan with many roots. Its own Root and Counting are unset.
type Shared struct {
	Plan
	// Roots may repeat. Only those of a plan for counts may be nil.
	Roots []*Node
	// Common is the computed sets that several roots need, each after its terms.
	Common []*Node
	// Countings, in a plan for counts, turn each root's size into a count.
	Countings []Counting
}

// Sets plans the terms as roots. Nothing can be added afterwards.
func (j *Joint) Sets(terms ...Term) *Shared {
	p := &Shared{Roots: make([]*Node, len(terms))}
	for i, t := range terms {
		p.Roots[i] = j.algebra.positive(t)
	}
	return j.finish(p)
}

// Counts is Sets for terms of which only the sizes are wanted.
func (j *Joint) Counts(terms ...Term) *Shared {
	p := new(Shared)
	for _, t := range terms {
		c := j.algebra.counting(t)
		p.Roots, p.Countings = append(p.Roots, c.Node), append(p.Countings, c)
	}
	return j.finish(p)
}

func (j *Joint) finish(p *Shared) *Shared {
	p.Nodes, p.EndChunk = j.algebra.nodes, j.algebra.known.EndChunk()
	firstRoot, common := make([]int, p.Nodes), make([]bool, p.Nodes)
	var order []*Node
	var visit func(n *Node, root int)
	visit = func(n *Node, root int) {
		switch first := firstRoot[n.Index]; first {
		case 0:
			firstRoot[n.Index] = root
			for _, t := range n.Terms {
				visit(t.Node, root)
			}
			order = append(order, n)
		case root:
			n.Shared = true
		default:
			n.Shared, common[n.Index] = true, true
		}
	}
	for i, root := range p.Roots {
		if root != nil {
			visit(root, i+1)
		}
	}
	for _, n := range order {
		if p.weigh(n); n.Op != Leaf && n.Op <= Xor && common[n.Index] {
			p.Common = append(p.Common, n)
		}
	}
	return p
}

// InputBytes returns the size of the bitmaps that a count may read.
func (p *Plan) InputBytes() (bytes uint64) {
	seen := map[*Node]bool{nil: true}
	var visit func(n *Node)
	visit = func(n *Node) {
		if seen[n] {
			return
		}
		if seen[n] = true; n.Op == Leaf {
			bytes += n.Bitmap.Size()
		}
		for _, t := range n.Terms {
			visit(t.Node)
		}
	}
	visit(p.Counting.Node)
	return bytes
}
