package engine

import (
	"cmp"
	"context"
	"errors"

	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/plan"
	"github.com/throngdb/throng/grammar"
)

// jointOn starts a graph for many sets, with an as-of day.
func (v *Version) jointOn(ctx context.Context, day int) *plan.Joint {
	v.mustLast()
	return plan.NewJoint(v.catalog, v.planOptions(ctx, day, func() {}))
}

// joint starts a graph for many sets, of which the segment is the first.
func (s *Segment) joint(ctx context.Context) (*plan.Joint, plan.Term, error) {
	j := s.version.jointOn(ctx, s.day)
	t, _, err := j.Expression(s.query.Expression)
	return j, t, err
}

// Counted is one answer of a batch.
type Counted struct {
	Count    uint64
	Warnings []string
	// Mistake is set, in place of the rest, if the expression is wrong.
	Mistake *grammar.Error
}

// maxPerPass bounds the memory of a pass, which grows with its expressions.
const maxPerPass = 512

// CountAll counts expressions together, so that what they share is read once.
// A mistake in one does not stop the others.
func (v *Version) CountAll(ctx context.Context, expressions []string, asOf string) (_ []Counted, err error) {
	defer object.Catch(&err)
	if v.isSpread() {
		return mergedOn(ctx, v, allCounts, expressions, asOf, mergeCounted)
	}
	results := make([]Counted, len(expressions))
	if len(expressions) == 1 { // on its own, it has a cached plan
		s, err := v.SegmentContext(ctx, Query{expressions[0], asOf})
		if err == nil {
			results[0].Warnings = s.Warnings()
			results[0].Count, err = s.Count(ctx)
		}
		return results, results[0].note(err)
	}
	day, err := v.day(asOf)
	for next := 0; next < len(expressions) && err == nil; {
		j := v.jointOn(ctx, day)
		var terms []plan.Term
		var planned []*Counted
		for ; next < len(expressions) && len(terms) < maxPerPass && !j.Full(); next++ {
			t, warnings, mistake := j.Expression(expressions[next])
			if err := cmp.Or(results[next].note(mistake), ctx.Err()); err != nil {
				return nil, err
			} else if mistake == nil {
				results[next].Warnings = warnings
				terms, planned = append(terms, t), append(planned, &results[next])
			}
		}
		var counts []uint64
		counts, err = v.db.executor.Counts(ctx, j.Counts(terms...))
		for i, result := range planned {
			result.Count = counts[i]
		}
	}
	return results, err
}

// note keeps an error that is a mistake in the expression, and returns any other.
func (c *Counted) note(err error) error {
	if c.Mistake, _ = errors.AsType[*grammar.Error](err); c.Mistake != nil {
		return nil
	}
	return err
}
