package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/plan"
	"github.com/throngdb/throng/grammar"
)

const (
	defaultCohorts = 10
	maxCohorts     = 400
)

// RetentionOptions describe a retention table. Only Event is needed.
type RetentionOptions struct {
	// Event puts a user in the cohort of the period in which they first had it.
	Event string
	// Recurring puts them in the cohort of every period in which they had it.
	Recurring bool
	// Returning is the event that counts as coming back. Empty means Event.
	Returning string
	// Period is Weekly unless set.
	Period Period
	// Since is a day of the first cohort. Empty means the latest cohorts or, if
	// nobody is in them, the last that anyone is in.
	Since string
	// Cohorts and Periods bound the rows and the columns. Zero means 10 rows,
	// and as many columns as rows.
	Cohorts, Periods int
}

// Cohort is the users who started in one period.
type Cohort struct {
	Label string
	// Condition is an expression for them, apart from the segment.
	Condition string
	Size      uint64
	// Returned is how many had the returning event in that same period, in the
	// next, and so on while either event has data.
	Returned []uint64
	// Through is the day on which the data ends, if that is within the last of them.
	Through string
}

// Retention says how many of the segment's users came back.
func (s *Segment) Retention(ctx context.Context, o RetentionOptions) (_ []Cohort, err error) {
	defer object.Catch(&err)
	period, rows := cmp.Or(o.Period, Weekly), cmp.Or(o.Cohorts, defaultCohorts)
	width := cmp.Or(o.Periods, rows)
	if min(rows, width) < 0 || max(rows, width) > maxCohorts {
		return nil, errorf(ErrInvalid, "a retention table has at most %d cohorts and as many periods", maxCohorts)
	}
	q := s.asking(segmentRetention)
	q.Retention = new(o)
	ctx = s.version.pooling(ctx, q)
	start, err := s.version.event(o.Event)
	back, otherErr := s.version.event(cmp.Or(o.Returning, o.Event))
	if err := cmp.Or(err, otherErr); err != nil {
		return nil, err
	}
	first, last := reach(start.Event, s.day)
	starts, err := period.starts(o.Since, rows, first, last)
	if len(starts) == 0 {
		return nil, err
	}
	j, segment, err := s.joint(ctx)
	if err != nil {
		return nil, err
	}
	firstOnly := !o.Recurring && recurs(start.Event)
	if firstOnly {
		segment = j.Extend(plan.And, segment, j.Not(j.AnyDay(start.Event.Between(earliestDay, starts[0]-1))))
	}
	cohorts, terms := make([]Cohort, len(starts)), []plan.Term{segment}
	for i, day := range starts {
		cohorts[i] = Cohort{Label: period.label(day), Condition: period.condition(start.Name, day)}
		if terms = append(terms, j.AnyDay(period.days(start.Event, day, s.day))); !o.Recurring {
			cohorts[i].Condition += fmt.Sprintf(" AND NOT %s BEFORE %s", grammar.QuoteName(start.Name), spellDay(day))
		}
	}
	_, lastBack := reach(back.Event, s.day)
	for columns := 0; columns < len(starts)-1+width && period.start(starts[0], columns) <= max(last, lastBack); columns++ {
		terms = append(terms, j.AnyDay(period.days(back.Event, period.start(starts[0], columns), s.day)))
	}
	table, err := pooled(ctx, func() ([][]uint64, error) {
		sizes, returned, err := s.version.db.executor.Cohorts(ctx, j.Sets(terms...), len(starts), width, firstOnly)
		return append(returned, sizes), err
	}, addUpRows)
	if err != nil {
		return nil, err
	}
	returned, sizes := table[:len(starts)], table[len(starts)]
	if o.Since == "" && !o.Recurring && slices.Max(sizes) == 0 {
		o.Period, o.Cohorts, o.Periods = period, rows, width
		return s.lastCohorts(ctx, start.Event, o)
	}
	for i := range cohorts {
		cohorts[i].Size, cohorts[i].Returned = sizes[i], returned[i]
		cohorts[i].Through = s.through(period, period.start(starts[i], len(returned[i])-1), max(last, lastBack))
	}
	return cohorts, nil
}

// recurs reports whether anyone had an event on two days, as nobody has a sign-up.
func recurs(e *catalog.Event) bool {
	var userDays uint64
	for _, d := range e.Days {
		userDays += d.Users.Count()
	}
	return userDays != e.Ever.Count()
}

func (v *Version) event(name string) (*catalog.Entry, error) {
	e, err := v.catalog.Names.Resolve(name)
	if err != nil {
		return nil, nameError(err)
	} else if e.Kind != Event {
		return nil, errorf(ErrInvalid, "%q is %v, but this needs an event", e.Name, e.Kind)
	}
	return e, nil
}
