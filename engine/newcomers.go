package engine

import (
	"context"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/plan"
)

// lastNewcomer returns the latest day on which one of the segment's users had
// an event for the first time, if any of them has had it.
func (s *Segment) lastNewcomer(ctx context.Context, e *catalog.Event) (day int, found bool, _ error) {
	reached := func(days []*catalog.Day) (uint64, error) {
		j, members, err := s.joint(ctx)
		if err != nil {
			return 0, err
		}
		return pooled(ctx, func() (uint64, error) {
			counts, err := s.version.db.executor.Counts(ctx, j.Counts(j.Extend(plan.And, members, j.AnyDay(days))))
			return counts[0], err
		}, sum)
	}
	days := e.Between(earliestDay, s.day)
	all, err := reached(days)
	if all == 0 || err != nil {
		return 0, false, err
	}
	// The first few days do not reach them all, and the first enough do.
	few, enough := 0, len(days)
	for enough-few > 1 {
		middle := (few + enough) / 2
		switch users, err := reached(days[:middle]); {
		case err != nil:
			return 0, false, err
		case users < all:
			few = middle
		default:
			enough = middle
		}
	}
	return days[enough-1].Number, true, nil
}

// lastCohorts is Retention for a segment that nobody has joined lately, whose
// latest cohorts would say nothing. It returns none if nobody ever joined.
func (s *Segment) lastCohorts(ctx context.Context, e *catalog.Event, o RetentionOptions) ([]Cohort, error) {
	newest, found, err := s.lastNewcomer(ctx, e)
	if !found {
		return nil, err
	}
	first, _ := reach(e, s.day)
	first = max(first, o.Period.start(newest, 1-o.Cohorts))
	o.Since, o.Cohorts = spellDay(first), o.Period.count(first, newest)
	return s.Retention(ctx, o)
}
