package plan

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
)

// algebra builds nodes, and rewrites them as it goes: chains are flattened,
// constants folded, repeats shared, and complements carried upward as excluded
// terms, so that the known users are read once at most.
type algebra struct {
	literal bool // no rewrites
	known   *bitmap.Bitmap
	nodes   int
	size    int // nodes and their terms
	leaves  map[*bitmap.Bitmap]*Node
	inner   map[string]*Node
	nobody  Term
	ranges  []bounded
}

func newAlgebra(known *bitmap.Bitmap, literal bool) *algebra {
	a := &algebra{literal: literal, known: known, leaves: map[*bitmap.Bitmap]*Node{}, inner: map[string]*Node{}}
	a.nobody.Node = a.add(&Node{Bitmap: bitmap.Empty, Label: "nobody"})
	return a
}

func (a *algebra) add(n *Node) *Node {
	n.Index = a.nodes
	a.nodes++
	a.size += 1 + len(n.Terms)
	return n
}

// stored is the users in a bitmap.
func (a *algebra) stored(b *bitmap.Bitmap, label string) Term {
	switch {
	case a.literal:
	case b.Count() == 0:
		return a.nobody
	case b.Count() == a.known.Count():
		return a.everybody()
	}
	return Term{Node: a.leaf(b, label)}
}

func (a *algebra) leaf(b *bitmap.Bitmap, label string) *Node {
	if a.leaves[b] == nil {
		a.leaves[b] = a.add(&Node{Bitmap: b, Label: label, Share: float64(b.Count()) / float64(max(1, a.known.Count()))})
	}
	return a.leaves[b]
}

func (a *algebra) everybody() Term { return a.not(a.nobody) }

func (a *algebra) not(t Term) Term {
	t.Excluded = !t.Excluded
	if a.literal {
		return Term{Node: a.positive(t)}
	}
	return t
}

// positive returns t as a node, subtracting it from the known users if need be.
func (a *algebra) positive(t Term) *Node {
	if !t.Excluded {
		return t.Node
	}
	known := a.leaf(a.known, "all()")
	if t.Node == a.nobody.Node {
		return known
	}
	return a.node(And, []Term{{Node: known}, t})
}

func (a *algebra) and(terms ...Term) Term {
	if a.literal && len(terms) > 0 {
		return Term{Node: a.node(And, slices.Clone(terms))}
	}
	var flat []Term
	for _, t := range terms {
		switch {
		case t == a.nobody:
			return t
		case t.Node == a.nobody.Node:
		case t.Op == And && !t.Excluded && a.mayFlatten(t):
			flat = append(flat, t.Terms...)
		case t.Op == Or && t.Excluded && a.mayFlatten(t):
			flat = append(flat, complements(t.Terms)...)
		default:
			flat = append(flat, t)
		}
	}
	flat = slices.Compact(sorted(flat))
	for i := 1; i < len(flat); i++ {
		if flat[i].Node == flat[i-1].Node {
			return a.nobody
		}
	}
	switch {
	case len(flat) == 0:
		return a.everybody()
	case len(flat) == 1:
		return flat[0]
	case !slices.ContainsFunc(flat, func(t Term) bool { return !t.Excluded }):
		return Term{a.union(complements(flat)), true}
	}
	return Term{Node: a.node(And, flat)}
}

// From this many small bitmaps on, their union is made apart from the rest.
const minPiled = 512

func (a *algebra) union(terms []Term) *Node {
	if len(terms) < minPiled {
		return a.node(Or, terms)
	}
	var small, others []Term
	for _, t := range terms {
		if t.Op == Leaf && t.Bitmap.IsSmall() {
			small = append(small, t)
		} else {
			others = append(others, t)
		}
	}
	if len(small) < minPiled {
		return a.node(Or, terms)
	}
	piled := a.node(Or, small)
	if piled.Piled = true; len(others) == 0 {
		return piled
	}
	return a.node(Or, append(others, Term{Node: piled}))
}

// maxFlattened keeps a long chain that is nested deeply, or used often, from being
// copied into every one of its parents.
const maxFlattened = 64

func (*algebra) mayFlatten(t Term) bool { return len(t.Terms) <= maxFlattened }

func (a *algebra) or(terms ...Term) Term {
	if a.literal && len(terms) > 0 {
		return Term{Node: a.node(Or, slices.Clone(terms))}
	}
	return a.not(a.and(complements(terms)...))
}

func (a *algebra) xor(terms ...Term) Term {
	if a.literal {
		return Term{Node: a.node(Xor, slices.Clone(terms))}
	}
	var flat, odd []Term
	excluded := false
	for _, t := range terms {
		excluded = excluded != t.Excluded
		if t.Op == Xor && a.mayFlatten(t) {
			flat = append(flat, t.Terms...)
		} else if t.Node != a.nobody.Node {
			flat = append(flat, Term{Node: t.Node})
		}
	}
	for _, t := range sorted(flat) {
		if n := len(odd); n > 0 && odd[n-1] == t {
			odd = odd[:n-1]
		} else {
			odd = append(odd, t)
		}
	}
	switch len(odd) {
	case 0:
		return Term{a.nobody.Node, excluded}
	case 1:
		return Term{odd[0].Node, excluded}
	}
	return Term{a.node(Xor, odd), excluded}
}

func complements(terms []Term) []Term {
	flipped := make([]Term, len(terms))
	for i, t := range terms {
		flipped[i] = Term{t.Node, !t.Excluded}
	}
	return flipped
}

func (t Term) code() int {
	if t.Excluded {
		return t.Index*2 + 1
	}
	return t.Index * 2
}

func sorted(terms []Term) []Term {
	slices.SortFunc(terms, func(x, y Term) int { return x.code() - y.code() })
	return terms
}

// rank orders the terms of an And: the most selective first, and filters last.
func (t Term) rank() float64 {
	if t.Op == Filter {
		return 1 + t.Passes()
	}
	return t.Passes()
}

// filter is the users of domain who pass a test, which about half are taken to do.
func (a *algebra) filter(domain Term, label string, newTest func() Test) Term {
	return a.filterBy(domain, &Node{Op: Filter, Label: label, Share: 0.5, NewTest: newTest})
}

func (a *algebra) filterBy(domain Term, filter *Node) Term {
	return a.and(Term{Node: a.positive(domain)}, Term{Node: a.add(filter)})
}

// node returns the one node with that op and those terms, which it takes over.
func (a *algebra) node(op Op, terms []Term) *Node {
	key := []byte{byte(op)}
	for _, t := range terms {
		key = binary.AppendUvarint(key, uint64(t.code()))
	}
	if n := a.inner[string(key)]; n != nil && !a.literal {
		return n
	}
	n := a.add(&Node{Op: op, Terms: terms})
	if op == And {
		n.Share = 1
		slices.SortStableFunc(terms, func(x, y Term) int { return cmp.Compare(x.rank(), y.rank()) })
	}
	// Terms are taken to be independent. The executor notices where they are not.
	for _, t := range terms {
		n.Summed = n.Summed || t.Summed
		switch p := t.Passes(); op {
		case And:
			n.Share *= p
		case Or:
			n.Share += p - n.Share*p
		default:
			n.Share += p - 2*n.Share*p
		}
	}
	a.inner[string(key)] = n
	return n
}
