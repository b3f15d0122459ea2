package server

import (
	"context"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

//nolint:revive // The API fixes the spelling.
func (s *service) ListIds(ctx context.Context, request *throngv1.ListIdsRequest) (*throngv1.ListIdsResponse, error) {
	page, err := s.db.Page(ctx, queryOf(request), int(request.GetPageSize()), request.GetPageToken())
	if err != nil {
		return nil, err
	}
	return &throngv1.ListIdsResponse{Ids: page.IDs, NextPageToken: page.NextToken, Version: page.Version, Warnings: page.Warnings}, nil
}

func (s *service) Contains(ctx context.Context, request *throngv1.ContainsRequest) (*throngv1.ContainsResponse, error) {
	ids, expressions := request.GetIds(), request.GetExpressions()
	if err := checkExpressionCount(expressions); err != nil {
		return nil, err
	}
	if len(ids)*len(expressions) > maxMemberships {
		return nil, invalidf("a call tests at most %d memberships, and this one has %d IDs times %d expressions",
			maxMemberships, len(ids), len(expressions))
	}
	version := s.db.View(ctx)
	reply := &throngv1.ContainsResponse{Version: version.Number()}
	for _, expression := range expressions {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		segment, err := version.SegmentContext(ctx, engine.Query{Expression: expression, AsOf: request.GetAsOf()})
		if err != nil {
			return nil, err
		}
		contains, err := segment.Contains(ctx, ids)
		if err != nil {
			return nil, err
		}
		warnings := clipAll(segment.Warnings(), (replyBudget-maxMemberships)/len(expressions))
		reply.Memberships = append(reply.Memberships, &throngv1.Membership{Contains: contains, Warnings: warnings})
	}
	return reply, nil
}
