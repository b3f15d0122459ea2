package engine

import (
	"context"
	"fmt"

	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/grammar"
)

// maxReasons bounds an answer. A group that would pass it is not opened.
const maxReasons = 1000

// Reason is a part of an expression, as it comes out for one user.
type Reason struct {
	// Depth is 0 for the whole. The parts of a group follow it, one deeper.
	Depth int
	// Condition is the part as written. For a group that is opened, it is only
	// its operator, such as AND.
	Condition string
	Holds     bool
	// Evidence is what decided it, in words, such as "age is 34".
	Evidence string
}

type reasoning struct {
	user
	ctx     context.Context
	day     int
	reasons []Reason
	room    int
}

// Why tests each part of the expression on a known user. The first reason is
// for the whole.
func (s *Segment) Why(ctx context.Context, id string) (_ []Reason, err error) {
	defer object.Catch(&err)
	if s.isSpread() {
		// Planning finds some mistakes only on the shard that has the values.
		if _, err := s.InputBytes(ctx); err != nil {
			return nil, err
		}
		return askOwner[[]Reason](ctx, s.version, id, s.asking(segmentWhy))
	}
	r := reasoning{ctx: ctx, day: s.day, room: maxReasons - 1}
	if r.user, err = s.version.user(id); err != nil {
		return nil, err
	}
	expr, err := s.version.db.parse(s.query.Expression)
	if err != nil {
		return nil, err
	}
	_, err = r.judge(expr, 0)
	return r.reasons, err
}

// judge adds the reasons for an expression, and reports whether it holds.
func (r *reasoning) judge(expr grammar.Expr, depth int) (holds bool, err error) {
	label, parts, verdict, err := r.open(expr)
	if err != nil {
		return false, err
	}
	at := len(r.reasons)
	r.reasons = append(r.reasons, Reason{Depth: depth})
	var evidence string
	if len(parts) == 0 || len(parts) > r.room {
		label = grammar.Format(expr)
		if holds, err = r.isIn(r.ctx, Query{label, spellDay(r.day)}); err != nil {
			return false, err
		}
		evidence = r.evidence(expr)
	} else {
		r.room -= len(parts)
		held := 0
		for _, part := range parts {
			if holds, err := r.judge(part, depth+1); err != nil {
				return false, err
			} else if holds {
				held++
			}
		}
		if holds = verdict(held); len(parts) > 1 {
			evidence = fmt.Sprintf("%d of %d hold", held, len(parts))
		}
	}
	r.reasons[at] = Reason{depth, label, holds, evidence}
	return holds, nil
}

// open returns a group's parts, and its verdict given how many of them hold.
func (r *reasoning) open(expr grammar.Expr) (label string, parts []grammar.Expr, verdict func(held int) bool, err error) {
	switch e := expr.(type) {
	case *grammar.And:
		return "AND", e.Terms, func(held int) bool { return held == len(e.Terms) }, nil
	case *grammar.Or:
		return "OR", e.Terms, func(held int) bool { return held > 0 }, nil
	case *grammar.Xor:
		return "XOR", e.Terms, func(held int) bool { return held%2 == 1 }, nil
	case *grammar.Not:
		if _, inner, _, err := r.open(e.X); len(inner) == 0 {
			return "", nil, nil, err // it reads best on one line
		}
		return "NOT", []grammar.Expr{e.X}, func(held int) bool { return held == 0 }, nil
	case *grammar.Segment:
		saved, err := r.savedExpression(e)
		return grammar.Format(e), []grammar.Expr{saved}, func(held int) bool { return held == 1 }, err
	case *grammar.Threshold:
		for _, term := range e.Terms {
			pattern, ok := term.(*grammar.Pattern)
			if !ok {
				parts = append(parts, term)
				continue
			}
			tags, err := r.matchingTags(pattern.Text)
			if err != nil {
				return "", nil, nil, err
			}
			for _, tag := range tags {
				parts = append(parts, &grammar.Name{Text: tag.Name})
			}
		}
		if e.Exactly {
			return fmt.Sprintf("exactly(%d)", e.K), parts, func(held int) bool { return held == e.K }, nil
		}
		return fmt.Sprintf("atleast(%d)", e.K), parts, func(held int) bool { return held >= e.K }, nil
	}
	return "", nil, nil, nil
}
