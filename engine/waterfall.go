package engine

import (
	"context"
	"slices"

	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/plan"
	"github.com/throngdb/throng/grammar"
)

// maxSteps is how many steps a waterfall has. Further clauses share the last.
const maxSteps = 100

// Step is one clause of a waterfall.
type Step struct {
	// Operator is AND, OR or XOR, and empty in the first step.
	Operator string
	Clause   string
	// Count is of the clause alone, and Running of all clauses up to it.
	Count, Running uint64
}

// Waterfall counts the clauses of the outermost AND, OR or XOR in the order
// they were written. A saved segment on its own stands for its expression.
func (s *Segment) Waterfall(ctx context.Context) (_ []Step, err error) {
	defer object.Catch(&err)
	if s.isSpread() {
		return merged(ctx, s.version, s.asking(segmentWaterfall), mergeSteps)
	}
	expr, err := s.version.db.parse(s.query.Expression)
	for err == nil {
		saved, ok := expr.(*grammar.Segment)
		if !ok {
			break
		}
		if e, _ := s.version.catalog.Saved.Find(saved.Name); e != nil && s.version.hidesAddressIn(e.Expression) {
			break
		}
		expr, err = s.version.savedExpression(saved)
	}
	if err != nil {
		return nil, err
	}
	operator, clauses := grammar.Chain(expr)
	if len(clauses) > maxSteps {
		clauses = append(slices.Clone(clauses[:maxSteps-1]), grammar.Join(operator, clauses[maxSteps-1:]))
	}
	op := map[string]plan.Op{"AND": plan.And, "OR": plan.Or, "XOR": plan.Xor}[operator]
	j, steps := s.version.jointOn(ctx, s.day), make([]Step, len(clauses))
	var terms []plan.Term
	for i, clause := range clauses {
		steps[i].Clause = grammar.Format(clause)
		t, _, err := j.Expression(steps[i].Clause)
		if err != nil {
			return nil, err
		}
		running := t
		if i > 0 {
			steps[i].Operator, running = operator, j.Extend(op, terms[len(terms)-1], t)
		}
		terms = append(terms, t, running)
	}
	counts, err := s.version.db.executor.Counts(ctx, j.Counts(terms...))
	for i := range steps {
		steps[i].Count, steps[i].Running = counts[2*i], counts[2*i+1]
	}
	return steps, err
}

// InputBytes returns the size of the bitmaps that a count may read. Skipping
// and probing make it read less.
func (s *Segment) InputBytes(ctx context.Context) (uint64, error) {
	if s.isSpread() {
		return merged(ctx, s.version, s.asking(segmentBytes), sum)
	}
	return s.plan.InputBytes(), nil
}

func (v *Version) savedExpression(ref *grammar.Segment) (grammar.Expr, error) {
	e, err := v.catalog.Saved.Resolve(ref.Name)
	if err != nil {
		return nil, nameError(err)
	}
	return v.db.parse(e.Expression)
}
