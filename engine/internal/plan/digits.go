package plan

import (
	"fmt"
	"math/big"
	"sort"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/sliced"
)

// number is an unsigned number for each user, as its binary digits from the
// lowest up. Users who have none read as zero.
type number struct {
	*algebra
	digits []Term
}

// field reads a stored field of the users in domain. What it says of anyone
// else has no meaning, which lets a digit that they all have be a constant.
func (a *algebra) field(f sliced.Field, domain *bitmap.Bitmap, label string) number {
	n := number{a, make([]Term, len(f))}
	for d, digit := range f {
		if digit.Count() == domain.Count() && !a.literal {
			n.digits[d] = a.everybody()
		} else {
			n.digits[d] = a.stored(digit, fmt.Sprintf("%s[%d]", label, d))
		}
	}
	return n
}

// above returns the number without its lowest digits.
func (n number) above(digits int) number {
	return number{n.algebra, n.digits[min(digits, len(n.digits)):]}
}

func (n number) digit(d int) Term {
	if d < len(n.digits) {
		return n.digits[d]
	}
	return n.nobody
}

// among is the users whose number is in one of the spans.
func (n number) among(spans []span) Term {
	return n.decide(len(n.digits), new(big.Int), clamp(spans, n.limit()))
}

// limit returns the largest number that the digits can hold.
func (n number) limit() *big.Int {
	return plus(new(big.Int).Lsh(big.NewInt(1), uint(len(n.digits))), -1)
}

// decide handles the numbers from start up that differ in their lowest digits
// only, all of which the spans touch. It splits on the highest of those digits,
// so one bound becomes a chain that reads each digit once.
func (n number) decide(digits int, start *big.Int, spans []span) Term {
	if len(spans) == 0 {
		return n.nobody
	}
	var agreed []Term // the digits that all the spans have in common
	for end := new(big.Int); ; {
		end.Add(start, end.Lsh(end.SetInt64(1), uint(digits)))
		if spans[0].low.Cmp(start) <= 0 && plus(spans[0].high, 1).Cmp(end) >= 0 {
			return n.and(agreed...)
		}
		digits--
		digit, middle := n.digits[digits], new(big.Int).SetBit(start, digits, 1)
		lower := sort.Search(len(spans), func(i int) bool { return spans[i].low.Cmp(middle) >= 0 })
		upper := sort.Search(len(spans), func(i int) bool { return spans[i].high.Cmp(middle) >= 0 })
		switch {
		case lower == 0:
			agreed, start = append(agreed, digit), middle
		case upper == len(spans):
			agreed = append(agreed, n.not(digit))
		default:
			return n.and(append(agreed, n.choose(digit, n.decide(digits, middle, spans[upper:]), n.decide(digits, start, spans[:lower])))...)
		}
	}
}

// choose is yes for the users in condition, and no for the others.
func (a *algebra) choose(condition, yes, no Term) Term {
	switch everybody := (Term{a.nobody.Node, true}); {
	case yes == no:
		return yes
	case yes == everybody:
		return a.or(condition, no)
	case no == everybody:
		return a.or(a.not(condition), yes)
	}
	return a.or(a.and(condition, yes), a.and(a.not(condition), no))
}

// signedAmong is among for a number that catalog.Signed encoded.
func (n number) signedAmong(spans []span) Term {
	magnitude := n.above(1)
	if n.digit(0) == n.nobody {
		return magnitude.among(spans)
	}
	return n.choose(n.digit(0), magnitude.among(negatedSpans(spans)), magnitude.among(spans))
}
