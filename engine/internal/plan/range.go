package plan

import (
	"math/big"
	"slices"

	"github.com/throngdb/throng/engine/internal/index"
)

// Range is a way to count an AND that has a range among its terms, in the chunks
// where the attribute is indexed. The bounds are rounded, so that only the high
// digits are scanned, and the index lists whom that puts on the wrong side.
type Range struct {
	index.Source
	// Present is the leaf of the source's users.
	Present *Node
	// Others is the users who pass the other terms, and Rough those of them who
	// also pass the range with rounded bounds.
	Others, Rough *Node
	// Mends say what to add to the size of Rough for each of Others.
	Mends []Stretch
	// Alone is set if Others is everybody. The count is then Base for each of
	// them, plus what Exact adds.
	Alone bool
	Base  int
	Exact []Stretch
}

// Stretch gives a weight to the users whose key is from Low on, and below End.
type Stretch struct {
	Low, End uint64
	Weight   int
}

const (
	// mendBytes is how much a scan reads in the time that it takes to mend one user.
	mendBytes = 16
	// Where a term leaves less than this share, the executor probes the others.
	probedShare = 1.0 / 64
)

// conjuncts returns the terms whose intersection t is.
func conjuncts(t Term) []Term {
	switch {
	case t.Op == And && !t.Excluded:
		return t.Terms
	case t.Op == Or && t.Excluded:
		return complements(t.Terms)
	}
	return []Term{t}
}

// indexed returns the way to count n that spares the most reading, or nil.
func (a *algebra) indexed(n *Node) *Range {
	terms := conjuncts(Term{Node: n})
	// A filter would have to test those whom the range keeps from it.
	if len(terms) > maxFlattened || slices.ContainsFunc(terms, func(t Term) bool { return t.Op == Filter }) {
		return nil
	}
	var best func() *Range
	most := 0.0
	for _, b := range a.ranges {
		own := conjuncts(b.users)
		others := slices.DeleteFunc(slices.Clone(terms), func(t Term) bool { return slices.Contains(own, t) })
		if len(others)+len(own) != len(terms) {
			continue
		}
		if low, spared := b.lowDigits(others); spared > most {
			best, most = func() *Range { return b.rounded(low, others) }, spared
		}
	}
	if best == nil {
		return nil
	}
	return best()
}

// lowDigits returns how many digits are best left to the index, and how many
// bytes that spares. It is none unless that is a third of the digits' scan.
func (b bounded) lowDigits(others []Term) (low int, spared float64) {
	scan, passing := b.cost(0), 1.0
	limit := scan * 2 / 3
	for _, t := range others {
		passing *= t.Passes()
		if b.users.Passes() < probedShare {
			if t.Op != Leaf {
				return 0, 0
			}
			limit -= float64(t.Bitmap.Size())
		}
	}
	if passing < probedShare {
		return 0, 0
	}
	if len(others) == 0 {
		limit = scan
	}
	for digits := 1; digits <= len(b.Key); digits++ {
		if cost := b.cost(digits); cost < limit {
			low, spared, limit = digits, scan-cost, cost
		}
	}
	return low, spared
}

// cost estimates, in bytes scanned, a count that leaves some digits to the index.
func (b bounded) cost(low int) (bytes float64) {
	var used uint64
	edges := b.round(low)
	for i, edge := range edges {
		wrong := b.below(max(edge, b.edges[i])) - b.below(min(edge, b.edges[i]))
		if bytes += wrong * float64(b.Users.Count()) * mendBytes; edge != edges[i^1] {
			used |= edge
		}
	}
	for d, digit := range b.Key {
		if used<<(63-d) != 0 {
			bytes += float64(digit.Size())
		}
	}
	return bytes
}

// round moves each edge to the multiple of 2^low that passes the fewest users.
func (b bounded) round(low int) []uint64 {
	edges, last := make([]uint64, len(b.edges)), uint64(0)
	for i, exact := range b.edges {
		edge := exact >> low << low
		if up := edge + 1<<low; b.below(up)-b.below(exact) < b.below(exact)-b.below(edge) {
			edge = up
		}
		last = max(last, edge)
		edges[i] = last
	}
	return edges
}

// below estimates which share of the users have a smaller key.
func (b bounded) below(key uint64) (share float64) {
	if key>>len(b.Key) != 0 {
		return 1
	}
	alike, each := 1.0, 1/float64(b.Users.Count())
	for d, digit := range slices.Backward(b.Key) {
		if ones := float64(digit.Count()) * each; key>>d&1 == 1 {
			share, alike = share+alike*(1-ones), alike*ones
		} else {
			alike *= 1 - ones
		}
	}
	return share
}

func (b bounded) rounded(low int, others []Term) *Range {
	a, weight := b.key.algebra, 1
	r := &Range{Source: b.Source, Present: a.leaf(b.Users, b.Name), Others: a.positive(a.and(others...)), Alone: len(others) == 0}
	if b.negated {
		r.Base, weight = 1, -1
	}
	mend := func(from, to uint64) {
		if from < to {
			r.Mends = append(r.Mends, Stretch{from, to, weight})
		} else if to < from {
			r.Mends = append(r.Mends, Stretch{to, from, -weight})
		}
	}
	var spans []span
	edges := b.round(low)
	for i := 0; i < len(edges); i += 2 {
		first, end := b.edges[i], b.edges[i+1]
		if r.Exact = append(r.Exact, Stretch{first, end, weight}); edges[i] == edges[i+1] {
			mend(first, end)
			continue
		}
		mend(first, edges[i])
		mend(edges[i+1], end)
		spans = append(spans, span{big.NewInt(int64(edges[i] >> low)), big.NewInt(int64(edges[i+1]>>low) - 1)})
	}
	rough := a.and(b.present, b.key.above(low).among(merged(spans)))
	if b.negated {
		rough = a.not(rough)
	}
	r.Rough = a.positive(a.and(append(others, rough)...))
	return r
}
