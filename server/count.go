package server

import (
	"context"

	"github.com/throngdb/throng/engine"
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

func (s *service) Count(ctx context.Context, request *throngv1.CountRequest) (*throngv1.CountResponse, error) {
	version := s.db.View(ctx)
	segment, err := version.SegmentContext(ctx, queryOf(request))
	if err != nil {
		return nil, err
	}
	n, err := segment.Count(ctx)
	if err != nil {
		return nil, err
	}
	return &throngv1.CountResponse{Count: n, Version: version.Number(), Warnings: segment.Warnings()}, nil
}

func (s *service) BatchCount(ctx context.Context, request *throngv1.BatchCountRequest) (*throngv1.BatchCountResponse, error) {
	expressions := request.GetExpressions()
	if err := checkExpressionCount(expressions); err != nil {
		return nil, err
	}
	version := s.db.View(ctx)
	counts, err := version.CountAll(ctx, expressions, request.GetAsOf())
	if err != nil {
		return nil, err
	}
	reply := &throngv1.BatchCountResponse{Version: version.Number()}
	share := replyBudget / max(1, len(expressions))
	for _, c := range counts {
		result := &throngv1.CountResult{Result: &throngv1.CountResult_Count{Count: c.Count}, Warnings: clipAll(c.Warnings, share)}
		if c.Mistake != nil {
			result.Result = &throngv1.CountResult_Error{Error: expressionError(c.Mistake, share/2)}
		}
		reply.Results = append(reply.Results, result)
	}
	return reply, nil
}

func (s *service) Explain(ctx context.Context, request *throngv1.ExplainRequest) (*throngv1.ExplainResponse, error) {
	version := s.db.View(ctx)
	segment, err := version.SegmentContext(ctx, queryOf(request))
	if err != nil {
		return nil, err
	}
	return explain(ctx, version, segment, replyBudget)
}

// explain fills a reply whose texts have about that many bytes at most.
func explain(ctx context.Context, version *engine.Version, segment *engine.Segment, size int) (*throngv1.ExplainResponse, error) {
	explanation, err := segment.Explain(ctx)
	if err != nil {
		return nil, err
	}
	reply := &throngv1.ExplainResponse{
		Count:          explanation.Count,
		Version:        version.Number(),
		Expression:     clip(explanation.Expression, size/2),
		Plan:           clip(explanation.Plan, size/2),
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
