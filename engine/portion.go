package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/plan"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

// Segments plans several expressions for one as-of day, even at midnight.
func (v *Version) Segments(ctx context.Context, expressions []string, asOf string) ([]*Segment, error) {
	day, err := v.day(asOf)
	if err != nil {
		return nil, err
	}
	if v.isSpread() { // They are for an export, which takes its time.
		v.hold()
	}
	segments := make([]*Segment, len(expressions))
	for i, expression := range expressions {
		if segments[i], err = v.SegmentContext(ctx, Query{Expression: expression, AsOf: value.DayStart(day).String()}); err != nil {
			return nil, err
		}
	}
	return segments, nil
}

// members runs the segment, and keeps the result.
func (s *Segment) members(ctx context.Context) (*bitmap.Bitmap, error) {
	if s.isSpread() {
		return s.membersAcross(ctx)
	}
	return s.version.db.executor.Bitmap(ctx, &s.plan)
}

// portion returns a segment of just those users, at the same version.
func (s *Segment) portion(users *bitmap.Bitmap) *Segment {
	return &Segment{version: s.version, query: s.query, day: s.day, isPortion: true, plan: *plan.Union([]*bitmap.Bitmap{users})}
}

// Prioritize leaves each user in only the first of the segments that holds
// them. The segments must be of one version.
func Prioritize(ctx context.Context, segments []*Segment) (_ []*Segment, err error) {
	defer object.Catch(&err)
	taken, portions := bitmap.Empty, make([]*Segment, len(segments))
	for i, s := range segments {
		users, err := s.members(ctx)
		if err != nil {
			return nil, err
		}
		portions[i], taken = s.portion(users.Difference(taken)), taken.Union(users)
	}
	return portions, nil
}

// WholeShare is everybody, in the hundredths of a percent that arms are cut by.
const WholeShare = 10_000

// Split cuts the segment into arms by consecutive ranges of bucket(salt), and
// yields one after the other. The shares must add up to WholeShare.
func (s *Segment) Split(ctx context.Context, salt string, shares []uint32, yield func(arm int, users *Segment) error) (err error) {
	defer object.Catch(&err)
	if err := CheckSplit(salt, shares); err != nil {
		return err
	}
	users, err := s.members(ctx)
	if err != nil {
		return err
	}
	ends := slices.Clone(shares)
	for arm := 1; arm < len(ends); arm++ {
		ends[arm] += ends[arm-1]
	}
	// Halving the arms spares hashing every ID once for each of them.
	var cut func(users *bitmap.Bitmap, first, last int) error
	cut = func(users *bitmap.Bitmap, first, last int) error {
		if first == last {
			return yield(first, s.portion(users))
		}
		middle := (first + last) / 2
		low, err := s.version.belowBucket(ctx, users, salt, ends[middle])
		if err == nil {
			err = cut(low, first, middle)
		}
		if err != nil {
			return err
		}
		return cut(users.Difference(low), middle+1, last)
	}
	return cut(users, 0, len(shares)-1)
}

// belowBucket goes through the language, so that arms cannot disagree with it.
func (v *Version) belowBucket(ctx context.Context, users *bitmap.Bitmap, salt string, end uint32) (*bitmap.Bitmap, error) {
	condition := fmt.Sprintf("bucket('%s') < %d.%02d", strings.ReplaceAll(salt, "'", "''"), end/100, end%100)
	c := *v.catalog
	c.Known = users // of whom a shard knows only its own
	p, err := plan.BuildWithin(users, condition, &c, plan.Options{Parse: grammar.Parse})
	if err != nil {
		return nil, err
	}
	return v.db.executor.Bitmap(ctx, p)
}

// CheckSplit says why Split would refuse its arguments, if it would.
func CheckSplit(salt string, shares []uint32) error {
	var total uint64
	for _, share := range shares {
		if total += uint64(share); share == 0 {
			return errorf(ErrInvalid, "an arm needs a share of at least 0.01%%")
		}
	}
	if total != WholeShare {
		return errorf(ErrInvalid, "the arms add up to %v%%, not 100%%", float64(total)/100)
	}
	return checkText("salt", salt)
}
