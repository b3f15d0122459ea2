package plan

import (
	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/keyspace"
)

// Formula plans an operation on the bits of keys, which need not be known users.
func Formula(f *keyspace.Formula) *Plan {
	a := newAlgebra(bitmap.Empty, false)
	return a.finish(a.formula(f))
}

func (a *algebra) formula(f *keyspace.Formula) Term {
	terms := make([]Term, len(f.Inputs))
	for i, input := range f.Inputs {
		if inner := input.Formula(); inner != nil {
			terms[i] = a.formula(inner)
		} else {
			terms[i] = a.stored(input.Bitmap(), "")
		}
	}
	switch f.Op {
	case keyspace.And:
		return a.and(terms...)
	case keyspace.Or:
		return a.or(terms...)
	case keyspace.Xor:
		return a.xor(terms...)
	case keyspace.One:
		some, several := a.overlaps(terms)
		return a.and(some, a.not(several))
	case keyspace.Diff:
		return a.and(terms[0], a.not(a.or(terms[1:]...)))
	case keyspace.Diff1:
		return a.and(a.not(terms[0]), a.or(terms[1:]...))
	}
	return a.and(terms[0], a.or(terms[1:]...))
}

// overlaps returns who is in any of the terms, and who is in two or more.
func (a *algebra) overlaps(terms []Term) (some, several Term) {
	if len(terms) == 1 {
		return terms[0], a.nobody
	}
	someLeft, severalLeft := a.overlaps(terms[:len(terms)/2])
	someRight, severalRight := a.overlaps(terms[len(terms)/2:])
	return a.or(someLeft, someRight), a.or(severalLeft, severalRight, a.and(someLeft, someRight))
}
