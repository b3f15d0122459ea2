package engine

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/throngdb/throng/engine/internal/exec"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/plan"
	"github.com/throngdb/throng/engine/internal/sliced"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

// Query is an expression and the day to read it on.
type Query struct {
	Expression string
	// AsOf is the day that windows end on, as YYYY-MM-DD. Empty means today.
	AsOf string
}

// Segment is the users who match a query at one version.
type Segment struct {
	query     Query
	version   *Version
	plan      plan.Plan
	day       int
	count     atomic.Pointer[uint64] // once known, if results may be reused
	isPortion bool
}

// day returns the as-of day, in days since 1970.
func (v *Version) day(asOf string) (int, error) {
	if asOf == "" {
		return v.catalog.Zone.Today(), nil
	}
	t, ok := value.ParseTime(asOf)
	if !ok || t.Form != value.Date {
		return 0, errorf(ErrInvalid, "the as-of day %.40q is not a date of the form YYYY-MM-DD", asOf)
	}
	day, _ := t.Day()
	return day, nil
}

// Segment parses and plans a query. A mistake in it is a *grammar.Error.
func (v *Version) Segment(q Query) (*Segment, error) {
	return v.SegmentContext(context.Background(), q)
}

// SegmentContext is Segment with planning that can be cancelled. A LIKE on
// millions of distinct texts takes longer to plan than to count.
func (v *Version) SegmentContext(ctx context.Context, q Query) (*Segment, error) {
	if err := v.ended(); err != nil {
		return nil, err
	}
	s := v.plans.get(q.Expression, func(s *Segment) bool { return s.query == q })
	if s != nil && (!s.plan.Dated || q.AsOf != "" || s.day == v.catalog.Zone.Today()) {
		return s, nil
	}
	return v.plan(ctx, q)
}

func (v *Version) plan(ctx context.Context, q Query) (s *Segment, err error) {
	defer object.Catch(&err)
	s = &Segment{version: v, query: q}
	if s.day, err = v.day(q.AsOf); err != nil {
		return nil, err
	}
	// A cached plan would miss a roll-up that comes, and keep one that goes.
	fleeting := false
	p, err := plan.Build(q.Expression, v.catalog, v.planOptions(ctx, s.day, func() { fleeting = true }))
	if err != nil {
		return nil, err
	}
	if s.plan = *p; !fleeting {
		v.plans.put(q.Expression, s, p.Size)
	}
	return s, nil
}

// planOptions plans for an as-of day. It calls rolling for each window that is or
// will be rolled up.
func (v *Version) planOptions(ctx context.Context, day int, rolling func()) plan.Options {
	db := v.db
	return plan.Options{
		AsOf: day, Parse: db.parse, Literal: db.literal, Context: ctx, LeastIndexed: db.indexes.Least, Workers: db.executor.Workers(),
		RollUp: func(label string, days plan.Addends) sliced.Field {
			if !db.rollUps.Suits(label, days) {
				return nil
			}
			rolling()
			return db.rollUps.Digits(ctx, label, days)
		},
	}
}

// Warnings says what looks wrong though it is not an error, such as a window
// that starts after an event's newest day.
func (s *Segment) Warnings() []string { return s.plan.Warnings }

// Count returns how many users the segment holds.
func (s *Segment) Count(ctx context.Context) (count uint64, err error) {
	defer object.Catch(&err)
	s.version.mustLast()
	if s.isSpread() {
		return merged(ctx, s.version, s.asking(segmentCount), sum)
	}
	db := s.version.db
	if db.results == nil || s.plan.Bytes < plan.SmallBytes {
		return db.executor.Count(ctx, &s.plan, nil)
	}
	if known := s.count.Load(); known != nil {
		return *known, nil
	}
	counted, err := db.results.Count(ctx, db.executor, s.query.AsOf+" "+s.query.Expression, &s.plan)
	if err == nil {
		s.count.Store(&counted)
	}
	return counted, err
}

// Contains reports whether the segment holds each user, without scanning it.
func (s *Segment) Contains(ctx context.Context, ids []string) (_ []bool, err error) {
	defer object.Catch(&err)
	s.version.mustLast()
	if err := checkIDs(ids); err != nil {
		return nil, err
	}
	if s.isSpread() {
		return s.containsAcross(ctx, ids)
	}
	positions := s.version.catalog.Positions(ids)
	distinct := slices.Compact(slices.Sorted(slices.Values(positions)))
	found, err := s.version.db.executor.Contains(ctx, &s.plan, distinct)
	if err != nil {
		return nil, err
	}
	contains := make([]bool, len(ids))
	for i, position := range positions {
		at, _ := slices.BinarySearch(distinct, position)
		contains[i] = found[at]
	}
	return contains, nil
}

// Explanation says how a segment was counted.
type Explanation struct {
	Count uint64
	// Expression is the canonical spelling.
	Expression string
	// Plan is an indented tree, with each input's size and forms.
	Plan    string
	Kernels []KernelUse
	// Checked is how many users had to be tested one by one, such as for their distance.
	Checked uint64
	Workers int
	Elapsed time.Duration
}

// KernelUse says in how many chunks a kernel was chosen.
type KernelUse struct {
	Kernel string
	Chunks uint64
}

// Explain counts the segment and reports how.
func (s *Segment) Explain(ctx context.Context) (e Explanation, err error) {
	defer object.Catch(&err)
	s.version.mustLast()
	if s.isSpread() {
		return s.explainAcross(ctx)
	}
	var stats exec.Stats
	start := time.Now()
	if e.Count, err = s.version.db.executor.Count(ctx, &s.plan, &stats); err != nil {
		return e, err
	}
	e.Elapsed, e.Checked, e.Workers = time.Since(start), stats.Checked, max(1, stats.Workers)
	syntax, err := s.version.db.parse(s.query.Expression)
	if err != nil {
		return e, err
	}
	e.Expression, e.Plan = grammar.Format(syntax), s.plan.String()
	for kernel, chunks := range stats.Chunks {
		if chunks > 0 {
			e.Kernels = append(e.Kernels, KernelUse{exec.Kernel(kernel).String(), chunks})
		}
	}
	return e, nil
}
