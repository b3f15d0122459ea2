package server

import (
	"cmp"
	"context"
	"unicode/utf8"

	"google.golang.org/protobuf/proto"

	"github.com/throngdb/throng/grammar"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

const (
	defaultCandidates = 50
	maxCandidates     = 1000
)

func (s *insightService) Complete(ctx context.Context, request *throngv1.CompleteRequest) (*throngv1.CompleteResponse, error) {
	text := request.GetText()
	if request.Cursor != nil {
		var passed uint32
		for at := range text {
			if passed++; passed > request.GetCursor() {
				text = text[:at]
				break
			}
		}
	}
	completion, err := s.db.View(ctx).Complete(ctx, text, int(min(cmp.Or(request.GetLimit(), defaultCandidates), maxCandidates)))
	if err != nil {
		return nil, err
	}
	reply := &throngv1.CompleteResponse{Start: uint32(utf8.RuneCountInString(text[:completion.Start])), More: completion.More}
	size := 0
	for _, c := range completion.Candidates {
		if size += len(c.Text); size > replyBudget {
			reply.More = true
			break
		}
		reply.Candidates = append(reply.Candidates, &throngv1.Candidate{Text: c.Text, Kind: kinds[c.Kind], IsValue: c.IsValue, Users: c.Users})
	}
	return reply, nil
}

func (s *insightService) Parse(_ context.Context, request *throngv1.ParseRequest) (*throngv1.ParseResponse, error) {
	expr, err := grammar.Parse(request.GetExpression())
	if err != nil {
		return nil, err
	}
	reply := &throngv1.ParseResponse{Expression: grammar.Format(expr), Root: clauseOf(expr)}
	if proto.Size(reply) > replyBudget {
		return nil, invalidf("as a tree, the expression has over %d MiB and does not fit in one reply", replyBudget>>20)
	}
	return reply, nil
}

func clauseOf(expr grammar.Expr) *throngv1.Clause {
	operator, terms := grammar.Chain(expr)
	group := &throngv1.ClauseGroup{Operator: operator}
	switch e := expr.(type) {
	case *grammar.Not:
		clause := clauseOf(e.X)
		clause.Negated = !clause.Negated
		return clause
	case *grammar.Threshold:
		if group.Operator, group.Threshold, terms = "atleast", uint32(e.K), e.Terms; e.Exactly {
			group.Operator = "exactly"
		}
	}
	if group.Operator == "" {
		return &throngv1.Clause{Shape: &throngv1.Clause_Condition{Condition: conditionRow(expr)}}
	}
	for _, term := range terms {
		group.Clauses = append(group.Clauses, clauseOf(term))
	}
	return &throngv1.Clause{Shape: &throngv1.Clause_Group{Group: group}}
}

func conditionRow(expr grammar.Expr) *throngv1.ConditionRow {
	parts := grammar.RowOf(expr)
	row := &throngv1.ConditionRow{Text: grammar.Format(expr), Function: parts.Function, Operator: parts.Operator, Values: parts.Values}
	if saved, ok := expr.(*grammar.Segment); ok {
		row.Name = saved.Name
	}
	switch subject := parts.Subject.(type) {
	case *grammar.Name:
		row.Name = subject.Text
	case *grammar.Bucket:
		row.Salt = subject.Salt
	case *grammar.Aggregate:
		if row.Name = subject.Event.Text; subject.Window != nil {
			row.Window = subject.Window.String()
		}
	}
	return row
}
