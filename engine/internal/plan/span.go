package plan

import (
	"math/big"
	"slices"

	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

// span is the integers from low to high. A list of them is sorted, with gaps.
type span struct{ low, high *big.Int }

// infinity is beyond any number that can be stored or summed.
var (
	infinity      = new(big.Int).Lsh(big.NewInt(1), 200)
	minusInfinity = new(big.Int).Neg(infinity)
)

func plus(n *big.Int, k int64) *big.Int { return new(big.Int).Add(n, big.NewInt(k)) }

func intSpan(low, high int) span { return span{big.NewInt(int64(low)), big.NewInt(int64(high))} }

// merged sorts spans, joins those that touch and drops the empty ones.
func merged(spans []span) (out []span) {
	slices.SortFunc(spans, func(a, b span) int { return a.low.Cmp(b.low) })
	for _, s := range spans {
		switch n := len(out); {
		case s.low.Cmp(s.high) > 0:
		case n == 0 || s.low.Cmp(plus(out[n-1].high, 1)) > 0:
			out = append(out, s)
		case s.high.Cmp(out[n-1].high) > 0:
			out[n-1].high = s.high
		}
	}
	return out
}

// gaps returns the integers that are in none of the spans.
func gaps(spans []span) (out []span) {
	low := minusInfinity
	for _, s := range spans {
		out, low = append(out, span{low, plus(s.low, -1)}), plus(s.high, 1)
	}
	return merged(append(out, span{low, infinity}))
}

// clamp keeps the parts of spans from zero to limit.
func clamp(spans []span, limit *big.Int) (out []span) {
	for _, s := range spans {
		if s.low.Sign() < 0 {
			s.low = new(big.Int)
		}
		if s.high.Cmp(limit) > 0 {
			s.high = limit
		}
		if s.low.Cmp(s.high) <= 0 {
			out = append(out, s)
		}
	}
	return out
}

func negatedSpans(spans []span) (out []span) {
	for _, s := range slices.Backward(spans) {
		out = append(out, span{new(big.Int).Neg(s.high), new(big.Int).Neg(s.low)})
	}
	return out
}

func shifted(spans []span, by *big.Int) (out []span) {
	for _, s := range spans {
		out = append(out, span{new(big.Int).Add(s.low, by), new(big.Int).Add(s.high, by)})
	}
	return out
}

// comparison is an operator and its values. Eq with several values is IN.
type comparison struct {
	op      grammar.Op
	negated bool
	values  []grammar.Literal
}

const between grammar.Op = "BETWEEN"

// spans returns the integers that pass, given each value as a fraction.
func (c comparison) spans(values []*big.Rat) (spans []span) {
	floor := func(r *big.Rat) *big.Int { return new(big.Int).Div(r.Num(), r.Denom()) }
	ceiling := func(r *big.Rat) *big.Int { return new(big.Int).Neg(floor(new(big.Rat).Neg(r))) }
	switch v := values[0]; c.op {
	case grammar.Lt:
		spans = []span{{minusInfinity, plus(ceiling(v), -1)}}
	case grammar.Le:
		spans = []span{{minusInfinity, floor(v)}}
	case grammar.Gt:
		spans = []span{{plus(floor(v), 1), infinity}}
	case grammar.Ge:
		spans = []span{{ceiling(v), infinity}}
	case between:
		spans = []span{{ceiling(v), floor(values[1])}}
	default:
		for _, v := range values {
			spans = append(spans, span{ceiling(v), floor(v)})
		}
	}
	if spans = merged(spans); c.negated != (c.op == grammar.Ne) {
		return gaps(spans)
	}
	return spans
}

// numberSpans checks that c's values are numbers, and returns a function that
// gives the mantissas that pass at a scale.
func (l *lowering) numberSpans(c comparison, subject string) func(scale int) []span {
	values := make([]*big.Rat, len(c.values))
	for i, literal := range c.values {
		text := literal.Text
		switch literal.Kind {
		case grammar.NumberLiteral:
		case grammar.BoolLiteral:
			text = map[string]string{"true": "1", "false": "0"}[text]
		default:
			l.fail(literal, "%s is a number, and cannot be compared with %s", subject, describe(literal))
		}
		n, ok := value.ParseNumber(text)
		if !ok {
			l.fail(literal, "the number is out of range: its exponent may be up to %d", value.MaxScale)
		}
		values[i] = n.Rat()
	}
	l.checkOrder(c, values)
	return func(scale int) []span {
		scaled, factor := make([]*big.Rat, len(values)), value.Power(scale)
		for i, v := range values {
			scaled[i] = new(big.Rat).Mul(v, factor)
		}
		return c.spans(scaled)
	}
}

// daySpans checks that c's values are dates, and returns the days that pass.
func (l *lowering) daySpans(c comparison, subject string) []span {
	values := make([]*big.Rat, len(c.values))
	for i, literal := range c.values {
		values[i] = big.NewRat(int64(l.literalDay(literal, subject)), 1)
	}
	l.checkOrder(c, values)
	return c.spans(values)
}

func (l *lowering) literalDay(literal grammar.Literal, subject string) int {
	date, ok := literal.AsDate()
	if !ok {
		l.fail(literal, "%s takes a date such as 2026-09-12, and cannot be compared with %s", subject, describe(literal))
	}
	return l.day(date)
}

func (l *lowering) day(date grammar.Date) int {
	if date.Relative {
		return date.Resolve(l.today())
	}
	return date.Days
}

// checkOrder refuses fixed bounds in the wrong order, which match nobody, so
// that their complement would be everybody.
func (l *lowering) checkOrder(c comparison, values []*big.Rat) {
	if c.op == between && values[0].Cmp(values[1]) > 0 && c.values[0].Date.Relative == c.values[1].Date.Relative {
		l.fail(c.values[0], "BETWEEN takes the lower bound first, but %v is above %v", c.values[0], c.values[1])
	}
}

func describe(literal grammar.Literal) string {
	kind := map[grammar.LiteralKind]string{
		grammar.NumberLiteral: "the number ", grammar.TextLiteral: "the text ", grammar.DateLiteral: "the date ",
	}[literal.Kind]
	return kind + literal.String()
}
