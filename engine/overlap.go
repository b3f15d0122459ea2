package engine

import (
	"context"
	"slices"

	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/plan"
)

const maxOverlapped = 100

// Overlap says how some segments share their users.
type Overlap struct {
	// Shared[i][j] is how many are in both, so Shared[i][i] is a segment's size.
	Shared [][]uint64
	// Exclusive is how many are in each and in none of the others.
	Exclusive []uint64
	// Union is how many are in any.
	Union    uint64
	Warnings []string
}

// Overlap compares from 2 to 100 expressions.
func (v *Version) Overlap(ctx context.Context, expressions []string, asOf string) (o Overlap, err error) {
	defer object.Catch(&err)
	if len(expressions) < 2 || len(expressions) > maxOverlapped {
		return o, errorf(ErrInvalid, "an overlap takes from 2 to %d expressions, not %d", maxOverlapped, len(expressions))
	}
	if v.isSpread() {
		return mergedOn(ctx, v, allOverlaps, expressions, asOf, mergeOverlaps)
	}
	day, err := v.day(asOf)
	if err != nil {
		return o, err
	}
	j := v.jointOn(ctx, day)
	var terms []plan.Term
	for _, expression := range expressions {
		t, warnings, err := j.Expression(expression)
		if err != nil {
			return o, err
		} else if j.Full() {
			return o, errorf(ErrInvalid, "together, the expressions need more bitmap operations than one query may have")
		}
		terms, o.Warnings = append(terms, t), append(o.Warnings, warnings...)
	}
	slices.Sort(o.Warnings)
	o.Warnings = slices.Compact(o.Warnings)
	o.Shared, o.Exclusive, o.Union, err = v.db.executor.Overlap(ctx, j.Sets(terms...))
	return o, err
}
