package plan

import (
	"math/big"
	"slices"

	"github.com/throngdb/throng/engine/internal/kernel"
)

// Rim is a way to count a range without scanning its number's lowest digits.
// Those decide only for the few users whose other digits are a bound's, so they
// are probed for just these.
type Rim struct {
	// Sure is the users whom the higher digits put inside the range, and Near
	// those whom they leave in doubt.
	Sure, Near *Node
	// Cases have no user in common. Those of Near who pass one are inside too.
	Cases []Term
	// Spared is one of the digits that are not scanned.
	Spared *Node
}

const (
	// nearPerBlock is how many users in doubt cost about one digit's scan to probe.
	nearPerBlock = 16
	minSpared    = 3
	maxRimSpans  = 2
)

// interval is a condition on a stored number, kept in case a count can use its rim.
type interval struct {
	number
	spans []span
	users Term
}

// storedAmong is among for a number whose digits are stored.
func (n number) storedAmong(spans []span) Term {
	users := n.among(spans)
	if len(spans) <= maxRimSpans && !n.literal {
		n.intervals = append(n.intervals, interval{n, spans, users}, interval{n, gaps(spans), n.not(users)})
	}
	return users
}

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

// rim returns the way to count n that spares the most digits, or nil.
func (a *algebra) rim(n *Node) (best *Rim) {
	terms, most := conjuncts(Term{Node: n}), minSpared-1
	if len(terms) > maxFlattened {
		return nil
	}
	for _, v := range a.intervals {
		own := conjuncts(v.users)
		others := slices.DeleteFunc(slices.Clone(terms), func(t Term) bool { return slices.Contains(own, t) })
		if len(others)+len(own) != len(terms) {
			continue
		}
		v.spans = clamp(v.spans, v.limit())
		users := float64(kernel.BlockBits)
		for _, t := range others {
			users *= t.Passes()
		}
		// Where the others leave so few, the executor probes every digit.
		if users < kernel.BlockBits/64 {
			continue
		}
		if low, spared := v.lowDigits(users); spared > most {
			if r := v.rim(low, others); r != nil {
				best, most = r, spared
			}
		}
	}
	return best
}

// edges returns each number that is inside while the one before it is not, or
// the reverse.
func (v interval) edges() (edges []*big.Int) {
	for _, s := range v.spans {
		edges = append(edges, s.low, plus(s.high, 1))
	}
	return slices.DeleteFunc(edges, func(e *big.Int) bool { return e.Sign() == 0 || e.BitLen() > len(v.digits) })
}

// doubtful returns the values of the digits above the low ones that do not decide.
func (v interval) doubtful(low int) (values []*big.Int) {
	for _, e := range v.edges() {
		if int(e.TrailingZeroBits()) < low {
			values = append(values, new(big.Int).Rsh(e, uint(low)))
		}
	}
	return slices.CompactFunc(values, func(x, y *big.Int) bool { return x.Cmp(y) == 0 })
}

// has is the users whose digit d is that of a value.
func (n number) has(value *big.Int, d int) Term {
	if value.Bit(d) == 0 {
		return n.not(n.digits[d])
	}
	return n.digits[d]
}

// lowDigits returns how many digits can be left to probes, given that many users
// in a block, and how many of those a scan would have read.
func (v interval) lowDigits(users float64) (low, spared int) {
	unread := len(v.digits)
	for _, e := range v.edges() {
		unread = min(unread, int(e.TrailingZeroBits()))
	}
	for low = len(v.digits) - 1; low > unread; low-- {
		high, near := v.above(low), 0.0
		for _, value := range v.doubtful(low) {
			share := 1.0
			for d := range high.digits {
				share *= high.has(value, d).Passes()
			}
			near += share * users
		}
		if near <= nearPerBlock {
			break
		}
	}
	return low, low - unread
}

// rim returns nil if nobody is sure, since then the executor probes anyway.
func (v interval) rim(low int, others []Term) *Rim {
	high, fine := v.above(low), number{v.algebra, v.digits[:low]}
	within := func(spans []span) *Node {
		return v.positive(v.and(append(slices.Clone(others), high.among(merged(spans)))...))
	}
	var sure, near []span
	for _, s := range v.spans {
		sure = append(sure, span{plus(new(big.Int).Rsh(plus(s.low, -1), uint(low)), 1), plus(new(big.Int).Rsh(plus(s.high, 1), uint(low)), -1)})
	}
	r := &Rim{Sure: within(sure), Spared: v.digits[low-1].Node}
	if r.Sure == v.nobody.Node {
		return nil
	}
	values := v.doubtful(low)
	for _, value := range values {
		start := new(big.Int).Lsh(value, uint(low))
		terms := []Term{fine.among(shifted(v.spans, start.Neg(start)))}
		for _, other := range values {
			if other != value {
				terms = append(terms, high.has(value, new(big.Int).Xor(value, other).BitLen()-1))
			}
		}
		near, r.Cases = append(near, span{value, value}), append(r.Cases, v.and(terms...))
	}
	r.Near = within(near)
	return r
}
