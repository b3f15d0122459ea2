package engine

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/plan"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

const (
	defaultGroups = 20
	// Who sets the bins or the first period wants all that follow.
	defaultSeries = 1000
	maxGroups     = 10_000
	// A value that fewer users have could identify them, as an address does. A
	// caller who may only count is not shown it.
	crowd = 10
)

// BreakdownOptions say how to split a segment. Only By is needed.
type BreakdownOptions struct {
	// By is an attribute, an event, a tag or a pattern for tags.
	By string
	// Limit bounds the groups. Zero means 20, or 1,000 for a number with a Width
	// and for an event with Since.
	Limit int
	// Period is for an event or a date. Zero means days for an event, and for a
	// date the shortest period with which all groups fit.
	Period Period
	// Since is a day of the first period. Empty means the latest periods.
	Since string
	// Width is that of a number's bins, or of a grid's cells in degrees. Empty
	// means a round one.
	Width string
}

// Breakdown is a segment split into groups.
type Breakdown struct {
	By   string
	Kind Kind
	// Count is the segment's size.
	Count  uint64
	Groups []Group
	// For an attribute, Missing is how many have no value, and Other how many
	// have one that is in none of the groups.
	Missing, Other uint64
	// Distinct is how many texts, tags or cells the segment's users have, or how
	// many periods an event's data spans, from Since on.
	Distinct uint64
	Period   Period
	Width    string
	// Summary is set for a number that someone in the segment has.
	Summary *Summary
}

// Group is one part of a breakdown.
type Group struct {
	Label string
	// Condition is an expression for the group, apart from the segment. A grid's
	// cells have none.
	Condition string
	Count     uint64
	// All is how many of all users are in the group. It is set for texts, tags
	// and events.
	All uint64
	// Corner is the south-west one of a grid's cell.
	Corner value.Point
	// Through is the day on which an event's data ends, if that is within this period.
	Through string
}

// splitting is a breakdown under way.
type splitting struct {
	*Segment
	BreakdownOptions
	ctx     context.Context
	graph   *plan.Joint
	members plan.Term
	result  Breakdown
}

// Breakdown splits the segment: by the most common texts or tags, into the bins
// of a number, the periods of an event or a date, or the cells of a grid.
func (s *Segment) Breakdown(ctx context.Context, o BreakdownOptions) (_ Breakdown, err error) {
	defer object.Catch(&err)
	if o.Limit < 0 || o.Limit > maxGroups {
		return Breakdown{}, errorf(ErrInvalid, "a breakdown has from 1 to %d groups", maxGroups)
	}
	q := s.asking(segmentBreakdown)
	q.Breakdown = &o
	ctx = s.version.pooling(ctx, q)
	b := &splitting{Segment: s, BreakdownOptions: o, ctx: ctx}
	if b.graph, b.members, err = s.joint(ctx); err != nil {
		return Breakdown{}, err
	}
	err = b.split()
	return b.result, err
}

func (b *splitting) split() error {
	e, err := b.version.catalog.Names.Resolve(b.By)
	isPattern := err != nil && strings.ContainsAny(b.By, "*?")
	switch {
	case isPattern:
		e = &catalog.Entry{Name: b.By, Kind: Tag}
	case err != nil && strings.ContainsAny(b.By, ",(@"):
		return errorf(ErrUnknownName, "%v; a breakdown is by one attribute, event, tag or pattern for tags", nameError(err))
	case err != nil:
		return nameError(err)
	}
	if e.Kind == NumberAttribute && b.Width != "" || e.Kind == Event && b.Since != "" {
		b.Limit = cmp.Or(b.Limit, defaultSeries)
	}
	b.Limit = cmp.Or(b.Limit, defaultGroups)
	b.result.By, b.result.Kind = e.Name, e.Kind
	switch {
	case (b.Period != 0 || b.Since != "") && e.Kind != Event && e.Kind != DateAttribute:
		return errorf(ErrInvalid, "%q is %v, and only an event or a date has periods", e.Name, e.Kind)
	case b.Width != "" && e.Kind != NumberAttribute && e.Kind != LocationAttribute:
		return errorf(ErrInvalid, "%q is %v, and only a number or a location takes a width", e.Name, e.Kind)
	case isPattern:
		tags, err := b.version.matchingTags(b.By)
		if err != nil {
			return err
		}
		return b.byTags(tags)
	case e.Kind == Tag:
		return b.byTags([]*catalog.Entry{e})
	case e.Kind == Event:
		return b.byEvent(e.Event)
	}
	return b.byAttribute(e)
}

func (b *splitting) byAttribute(e *catalog.Entry) error {
	sizes, err := summed(b.ctx, func() ([]uint64, error) {
		members, err := b.Count(b.ctx)
		return []uint64{members, e.Users().Count()}, err
	})
	if err != nil {
		return err
	}
	if b.result.Count = sizes[0]; sizes[1] > math.MaxUint32 {
		return errorf(ErrInvalid, "%q has 2^32 values or more, which is past the limit of a breakdown", e.Name)
	}
	if e, err = b.version.outlined(b.ctx, e); err != nil {
		return err
	}
	by := map[Kind]func(*catalog.Attribute) (uint64, error){
		TextAttribute: b.byText, NumberAttribute: b.byNumber, DateAttribute: b.byDate, LocationAttribute: b.byLocation,
	}
	valued, err := by[e.Kind](e.Attribute)
	if b.version.catalog.Scope().CountsOnly() && e.Kind != TextAttribute {
		// A narrow bin or period gives a value away, and so do the empty ones around it.
		b.result.Groups = slices.DeleteFunc(b.result.Groups, func(g Group) bool { return g.Count < crowd })
	}
	b.result.Missing, b.result.Other = b.result.Count-valued, valued
	for _, g := range b.result.Groups {
		b.result.Other -= g.Count
	}
	return err
}

// fewest is how many users a value needs to be shown.
func (v *Version) fewest() uint64 {
	if v.catalog.Scope().CountsOnly() {
		return crowd
	}
	return 1
}

func (v *Version) matchingTags(pattern string) ([]*catalog.Entry, error) {
	if !v.catalog.Scope().Allows(pattern) {
		return nil, errorf(ErrDenied, "the pattern %q could match names that this token may not use", pattern)
	}
	tags := slices.DeleteFunc(v.catalog.Names.Matching(value.Glob(pattern)), func(e *catalog.Entry) bool { return e.Kind != Tag })
	if len(tags) == 0 {
		return nil, errorf(ErrUnknownName, "no tag matches the pattern %q", pattern)
	}
	return tags, nil
}

// sift counts each term inside the segment and among all users.
func (b *splitting) sift(terms []plan.Term) (inside, all []uint64, err error) {
	counts, err := pooled(b.ctx, func() ([][]uint64, error) {
		inside, all, err := b.version.db.executor.Sift(b.ctx, b.graph.Sets(append([]plan.Term{b.members}, terms...)...))
		return [][]uint64{inside, all}, err
	}, addUpRows)
	if err != nil {
		return nil, nil, err
	}
	b.result.Count = counts[1][0]
	return counts[0][1:], counts[1][1:], nil
}

func (b *splitting) byTags(tags []*catalog.Entry) error {
	terms := make([]plan.Term, len(tags))
	for i, e := range tags {
		terms[i] = b.graph.Tag(e)
	}
	inside, all, err := b.sift(terms)
	top := newLeaders(b.Limit, cmp.Compare[int])
	for i, count := range inside {
		top.offer(i, count)
	}
	for _, l := range top.ranked() {
		name := tags[l.key].Name
		b.result.Groups = append(b.result.Groups, Group{Label: name, Condition: grammar.QuoteName(name), Count: l.count, All: all[l.key]})
	}
	b.result.Distinct = top.offered
	return err
}
