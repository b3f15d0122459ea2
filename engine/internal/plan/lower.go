package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/sliced"
	"github.com/throngdb/throng/grammar"
)

// Options are what a plan depends on besides the expression and the catalog.
type Options struct {
	// AsOf is the day that windows end on, in days since 1970.
	AsOf int
	// Parse parses the expression, and those of saved segments.
	Parse func(string) (grammar.Expr, error)
	// Literal turns every rewrite off. The answer must be the same.
	Literal bool
	// Context, if set, can cancel the planning.
	Context context.Context
	// LeastIndexed is how many users an attribute needs to have an index. Zero means none has.
	LeastIndexed uint64
	// RollUp, if set, may know the digits of what past days add up to, or returns nil.
	RollUp func(label string, days Addends) sliced.Field
	// Workers is how many goroutines may test texts.
	Workers int
}

// maxSize bounds a plan's nodes and their terms, and so a query's memory.
const maxSize = 2_000_000

// Build plans an expression. A mistake in it is a *grammar.Error.
func Build(source string, c *catalog.Catalog, opts Options) (p *Plan, err error) {
	l := newLowering(c, opts)
	l.isTrial = true
	root, err := l.lowerText(source)
	if err == nil && l.onlyCounts() {
		l = newLowering(c, opts)
		root, err = l.lowerText(source)
	}
	if err != nil {
		return nil, err
	}
	p = l.finish(root)
	p.Dated, p.Warnings = l.dated, l.warnings
	return p, nil
}

func newLowering(c *catalog.Catalog, opts Options) *lowering {
	return &lowering{algebra: newAlgebra(c.Known, opts.Literal), Options: opts, catalog: c,
		saved: map[*catalog.Entry]*savedSegment{}, yes: map[*catalog.Attribute]Term{}}
}

// lowering turns syntax into terms. Each kind of condition has a file of its own.
//
// Its methods give up through fail, which unwinds to lowerText.
type lowering struct {
	*algebra
	Options
	catalog *catalog.Catalog
	source  string

	terms, depth, deepest int // with patterns and saved segments expanded
	saved                 map[*catalog.Entry]*savedSegment
	yes                   map[*catalog.Attribute]Term // bare attributes, whose check may read every value
	texts                 int                         // how many were tested, or would have been
	isTrial               bool
	dated                 bool
	warnings              []string
}

type place interface{ Offset() int }

func (l *lowering) fail(at place, format string, args ...any) {
	panic(grammar.Errorf(l.source, at.Offset(), format, args...))
}

func (l *lowering) lowerText(source string) (_ Term, err error) {
	expr, err := l.Parse(source)
	if err != nil {
		return Term{}, err
	}
	defer func(outer string) {
		l.source = outer
		switch r := recover().(type) {
		case nil:
		case *grammar.Error:
			err = r
		case stopped:
			err = r.error
		default:
			panic(r)
		}
	}(l.source)
	l.source = source
	return l.lower(expr), nil
}

func (l *lowering) lower(expr grammar.Expr) Term {
	switch e := expr.(type) {
	case *grammar.Not:
		defer l.nest(e, 1)()
		return l.not(l.lower(e.X))
	case *grammar.And:
		return l.and(l.chain(e, e.Terms)...)
	case *grammar.Or:
		return l.or(l.chain(e, e.Terms)...)
	case *grammar.Xor:
		return l.xor(l.chain(e, e.Terms)...)
	case *grammar.Segment:
		return l.savedSegment(e)
	case *grammar.AnyTag:
		return l.or(l.matchingTags(e, e.Pattern)...)
	case *grammar.EveryTag:
		return l.and(l.matchingTags(e, e.Pattern)...)
	case *grammar.Threshold:
		return l.threshold(e)
	}
	t := l.condition(expr)
	l.spend(expr, 1)
	return t
}

func (l *lowering) condition(expr grammar.Expr) Term {
	switch e := expr.(type) {
	case *grammar.All:
		return l.everybody()
	case *grammar.Name:
		return l.name(e)
	case *grammar.Users:
		return l.users(e)
	case *grammar.Compare:
		return l.comparison(e.Subject, comparison{op: e.Op, values: []grammar.Literal{e.Value}})
	case *grammar.Between:
		return l.comparison(e.Subject, comparison{between, e.Negated, []grammar.Literal{e.Low, e.High}})
	case *grammar.In:
		return l.comparison(e.Subject, comparison{grammar.Eq, e.Negated, e.Values})
	case *grammar.Like:
		return l.like(e)
	case *grammar.IsNull:
		return l.notIf(!e.Negated, l.attribute(e.Attr, 0).present)
	case *grammar.Within:
		return l.within(e)
	case *grammar.Anniversary:
		return l.anniversary(e)
	case *grammar.LastOrder:
		return l.lastOrder(e)
	case *grammar.LastDate:
		return l.lastDate(e)
	case *grammar.Near:
		return l.near(e)
	}
	panic(fmt.Sprintf("no lowering for %T", expr))
}

func (l *lowering) chain(parent grammar.Expr, exprs []grammar.Expr) []Term {
	terms := make([]Term, len(exprs))
	for i, e := range exprs {
		groups := 0
		if binding(e) <= binding(parent) {
			groups = 1
		}
		leave := l.nest(e, groups)
		terms[i] = l.lower(e)
		leave()
	}
	return terms
}

// binding says how tightly an operator binds, which tells where parentheses were.
func binding(e grammar.Expr) int {
	switch e.(type) {
	case *grammar.Or:
		return 1
	case *grammar.Xor:
		return 2
	case *grammar.And:
		return 3
	}
	return 4
}

// nest goes some levels deeper, until its result is called.
func (l *lowering) nest(at place, levels int) (leave func()) {
	if l.depth += levels; l.depth > grammar.MaxDepth {
		l.fail(at, "with its saved segments, the expression has more than %d levels of nesting", grammar.MaxDepth)
	}
	l.deepest = max(l.deepest, l.depth)
	return func() { l.depth -= levels }
}

// spend counts terms against the limits.
func (l *lowering) spend(at place, terms int) {
	if l.terms += terms; l.terms > grammar.MaxTerms {
		l.fail(at, "with its patterns and saved segments, the expression has more than %d terms", grammar.MaxTerms)
	}
	if l.size > maxSize {
		l.fail(at, "the expression needs more than %d bitmap operations", maxSize)
	}
	if l.texts > maxTexts {
		l.fail(at, "the expression's LIKE and ordering conditions would test more than %d texts", maxTexts)
	}
	l.poll()
}

func (l *lowering) notIf(negated bool, t Term) Term {
	if negated {
		return l.not(t)
	}
	return t
}

func (l *lowering) resolve(name *grammar.Name) *catalog.Entry {
	e, err := l.catalog.Names.Resolve(name.Text)
	if err != nil {
		if saved, _ := l.catalog.Saved.Find(name.Text); saved != nil {
			l.fail(name, "unknown name %q; did you mean the saved segment @%s?", name.Text, grammar.QuoteName(saved.Name))
		}
		l.fail(name, "%v", cmp.Or(l.catalog.CheckUnadopted(name.Text), err))
	}
	return e
}

// name is a name on its own.
func (l *lowering) name(name *grammar.Name) Term {
	switch e := l.resolve(name); e.Kind {
	case catalog.TagKind:
		return l.tag(e)
	case catalog.EventKind:
		return l.event(name).ever()
	}
	a := l.attribute(name, 0)
	if l.yes[a.Attribute].Node == nil {
		l.yes[a.Attribute] = a.isYes(name)
	}
	return l.yes[a.Attribute]
}

func (l *lowering) warn(format string, args ...any) {
	const maxWarnings = 20
	if w := fmt.Sprintf(format, args...); len(l.warnings) < maxWarnings && !slices.Contains(l.warnings, w) {
		l.warnings = append(l.warnings, w)
	}
}

// today returns the as-of day, and notes that the plan depends on it.
func (l *lowering) today() int {
	l.dated = true
	return l.AsOf
}
