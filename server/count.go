package server

import (
	"context"
	"errors"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/grammar"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// queryRequest is any request that holds one expression.
type queryRequest interface {
	GetExpression() string
	GetAsOf() string
}

func queryOf(request queryRequest) engine.Query {
	return engine.Query{Expression: request.GetExpression(), AsOf: request.GetAsOf()}
}

func count(ctx context.Context, version *engine.Version, query engine.Query) (n uint64, warnings []string, err error) {
	segment, err := version.Segment(query)
	if err != nil {
		return 0, nil, err
	}
	n, err = segment.Count(ctx)
	return n, segment.Warnings(), err
}

func (s *service) Count(ctx context.Context, request *throngv1.CountRequest) (*throngv1.CountResponse, error) {
	version := s.db.Current()
	n, warnings, err := count(ctx, version, queryOf(request))
	if err != nil {
		return nil, err
	}
	return &throngv1.CountResponse{Count: n, Version: version.Number(), Warnings: warnings}, nil
}

func (s *service) BatchCount(ctx context.Context, request *throngv1.BatchCountRequest) (*throngv1.BatchCountResponse, error) {
	expressions := request.GetExpressions()
	if err := checkExpressionCount(expressions); err != nil {
		return nil, err
	}
	version := s.db.Current()
	reply := &throngv1.BatchCountResponse{Version: version.Number()}
	share := replyBudget / max(1, len(expressions))
	for _, expression := range expressions {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		n, warnings, err := count(ctx, version, engine.Query{Expression: expression, AsOf: request.GetAsOf()})
		result := &throngv1.CountResult{Result: &throngv1.CountResult_Count{Count: n}, Warnings: clipAll(warnings, share)}
		if bad, ok := errors.AsType[*grammar.Error](err); ok {
			result.Result = &throngv1.CountResult_Error{Error: expressionError(bad, share/2)}
		} else if err != nil {
			return nil, err
		}
		reply.Results = append(reply.Results, result)
	}
	return reply, nil
}

func (s *service) Explain(ctx context.Context, request *throngv1.ExplainRequest) (*throngv1.ExplainResponse, error) {
	version := s.db.Current()
	segment, err := version.Segment(queryOf(request))
	if err != nil {
		return nil, err
	}
	explanation, err := segment.Explain(ctx)
	if err != nil {
		return nil, err
	}
	reply := &throngv1.ExplainResponse{
		Count:          explanation.Count,
		Version:        version.Number(),
		Expression:     clip(explanation.Expression, replyBudget/2),
		Plan:           clip(explanation.Plan, replyBudget/2),
		InstructionSet: engine.InstructionSet(),
		Workers:        uint32(explanation.Workers),
		Nanoseconds:    uint64(explanation.Elapsed),
		Warnings:       segment.Warnings(),
	}
	for _, use := range explanation.Kernels {
		reply.Kernels = append(reply.Kernels, &throngv1.KernelUse{Kernel: use.Kernel, Chunks: use.Chunks})
	}
	return reply, nil
}
