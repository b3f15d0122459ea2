package plan

import (
	"errors"
	"math/big"
	"slices"
	"strings"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

func (l *lowering) matchingTags(at place, pattern string) (terms []Term) {
	if !l.catalog.Scope().Allows(pattern) {
		l.fail(at, "the pattern %q could match names that this token may not use", pattern)
	}
	for _, e := range l.catalog.Names.Matching(value.Glob(pattern)) {
		if e.Kind == catalog.TagKind {
			l.spend(at, 1)
			terms = append(terms, l.tag(e))
		}
	}
	if len(terms) == 0 {
		l.fail(at, "no tag matches the pattern %q", pattern)
	}
	return terms
}

// threshold is atleast or exactly.
func (l *lowering) threshold(e *grammar.Threshold) Term {
	defer l.nest(e, 1)()
	var s sum
	for _, expr := range e.Terms {
		if pattern, ok := expr.(*grammar.Pattern); ok {
			for _, t := range l.matchingTags(pattern, pattern.Text) {
				s.add(t, 0)
			}
		} else {
			s.add(l.lower(expr), 0)
		}
	}
	k := big.NewInt(int64(e.K))
	if e.Exactly {
		return l.total(s).among([]span{{k, k}})
	}
	return l.total(s).among([]span{{k, infinity}})
}

func (l *lowering) users(e *grammar.Users) Term {
	if l.catalog.Scope().CountsOnly() {
		l.fail(e, "users(...) tells about single users, so it needs the right to read IDs")
	}
	positions := l.catalog.Positions(e.IDs)
	slices.Sort(positions)
	listed := bitmap.FromSorted(bitmap.AutoLayout, positions)
	return l.stored(listed.Difference(listed.Difference(l.catalog.Known)), "users(...)")
}

// savedSegment is a saved segment that was lowered once, and what that cost.
type savedSegment struct {
	term         Term // without a node while it is being lowered
	terms, depth int
}

func (l *lowering) savedSegment(ref *grammar.Segment) Term {
	e, err := l.catalog.Saved.Resolve(ref.Name)
	if err != nil {
		l.fail(ref, "no saved segment: %v", err)
	}
	name := "@" + grammar.QuoteName(e.Name)
	if s := l.saved[e]; s != nil {
		if s.term.Node == nil {
			l.fail(ref, "%s would use itself, in a cycle", name)
		}
		l.nest(ref, s.depth)()
		l.spend(ref, s.terms)
		return s.term
	}
	s := new(savedSegment)
	l.saved[e] = s
	terms, depth, deepest := l.terms, l.depth, l.deepest
	l.deepest = 0
	defer l.nest(ref, 1)()
	s.term, err = l.lowerText(e.Expression)
	if mistake, ok := errors.AsType[*grammar.Error](err); ok {
		if l.catalog.Scope().HidesNames() { // the mistake may quote one
			l.fail(ref, "%s uses something that this token may not, or holds a mistake", name)
		}
		// Name the segment that holds the mistake, and not each one on the way.
		if strings.HasPrefix(mistake.Message, "in @") {
			l.fail(ref, "%s", mistake.Message)
		}
		l.fail(ref, "in %s: %s", name, mistake.Message)
	} else if err != nil {
		panic(stopped{err})
	}
	s.terms, s.depth, l.deepest = l.terms-terms, l.deepest-depth, max(deepest, l.deepest)
	return s.term
}
