package exec

import (
	"cmp"
	"context"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// Span is the lowest and the highest of some numbers. Without any, Lowest is
// above Highest.
type Span struct{ Lowest, Highest uint64 }

var noSpan = Span{Lowest: ^uint64(0)}

// Joined returns the span of the numbers of both.
func (e Span) Joined(other Span) Span {
	return Span{min(e.Lowest, other.Lowest), max(e.Highest, other.Highest)}
}

// extremes finds spans without reading any user's number.
type extremes struct {
	digits int // of the first number
	spans  [2]Span
}

func (e *extremes) take(f *frame) {
	users, _ := f.dense(0)
	if users == nil {
		return
	}
	spare := [2]*kernel.Dense{f.buffer(), f.buffer()}
	// highest returns the greater of best and the highest number in so many roots,
	// whose digits AndNot inverts. From the top down, it keeps the users who have a
	// one if any do, until they cannot beat best.
	highest := func(root, digits int, op kernel.Op, best uint64) (number uint64) {
		if op == kernel.AndNot {
			number = ^uint64(0) << digits
		}
		for d, left := digits-1, users; d >= 0 && number|(2<<d-1) > best; d-- {
			if digit, _ := f.dense(root + d); spare[0].Set(left, op, cmp.Or(digit, kernel.Blank)) > 0 {
				number, left, spare[0], spare[1] = number|1<<d, spare[0], spare[1], spare[0]
			}
		}
		return max(number, best)
	}
	bounds := [...]int{1, 1 + e.digits, len(f.plan.Roots)}
	for i, x := range e.spans {
		root, digits := bounds[i], bounds[i+1]-bounds[i]
		e.spans[i] = Span{^highest(root, digits, kernel.AndNot, ^x.Lowest), highest(root, digits, kernel.And, x.Highest)}
	}
}

// Spans returns those of the two numbers that Read would give.
func (x *Executor) Spans(ctx context.Context, p *plan.Shared, digits int) ([2]Span, error) {
	all := [2]Span{noSpan, noSpan}
	parts, err := sweep(ctx, x, p, anyCrew, func() *extremes { return &extremes{digits, all} })
	for _, e := range parts {
		for i, span := range e.spans {
			all[i] = all[i].Joined(span)
		}
	}
	return all, err
}
