package server

import (
	"cmp"
	"context"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// insightService implements InsightService, on the same terms as service.
type insightService struct {
	throngv1.UnimplementedInsightServiceServer
	db *engine.DB
}

func (s *insightService) segment(ctx context.Context, query engine.Query) (*engine.Version, *engine.Segment, error) {
	version := s.db.View(ctx)
	segment, err := version.SegmentContext(ctx, query)
	return version, segment, err
}

func (s *insightService) Waterfall(ctx context.Context, request *throngv1.WaterfallRequest) (*throngv1.WaterfallResponse, error) {
	version, segment, err := s.segment(ctx, queryOf(request))
	if err != nil {
		return nil, err
	}
	steps, err := segment.Waterfall(ctx)
	if err != nil {
		return nil, err
	}
	known, err := version.Tally(ctx)
	if err != nil {
		return nil, err
	}
	reply := &throngv1.WaterfallResponse{KnownUsers: known, Version: version.Number(), Warnings: segment.Warnings()}
	for _, step := range steps {
		reply.Steps = append(reply.Steps, &throngv1.WaterfallStep{
			Operator: step.Operator, Clause: clip(step.Clause, replyBudget/3/len(steps)), Count: step.Count, Running: step.Running,
		})
	}
	if request.GetExplain() {
		if reply.InputBytes, err = segment.InputBytes(ctx); err != nil {
			return nil, err
		}
		reply.Explanation, err = explain(ctx, version, segment, replyBudget*2/3)
	}
	return reply, err
}

func (s *insightService) Overlap(ctx context.Context, request *throngv1.OverlapRequest) (*throngv1.OverlapResponse, error) {
	version := s.db.View(ctx)
	overlap, err := version.Overlap(ctx, request.GetExpressions(), request.GetAsOf())
	if err != nil {
		return nil, err
	}
	reply := &throngv1.OverlapResponse{Union: overlap.Union, Version: version.Number(), Warnings: overlap.Warnings}
	for i, shared := range overlap.Shared {
		reply.Rows = append(reply.Rows, &throngv1.OverlapRow{Count: shared[i], Exclusive: overlap.Exclusive[i], Shared: shared})
	}
	return reply, nil
}

// enginePeriod relies on both sides numbering the periods alike.
func enginePeriod(period throngv1.Period) (engine.Period, error) {
	if period < 0 || period > throngv1.Period(engine.Yearly) {
		return 0, invalidf("there is no period %d", period)
	}
	return engine.Period(period), nil
}

func (s *insightService) Retention(ctx context.Context, request *throngv1.RetentionRequest) (*throngv1.RetentionResponse, error) {
	period, periodErr := enginePeriod(request.GetPeriod())
	version, segment, err := s.segment(ctx, engine.Query{Expression: cmp.Or(request.GetExpression(), "all()"), AsOf: request.GetAsOf()})
	if err := cmp.Or(periodErr, err); err != nil {
		return nil, err
	}
	cohorts, err := segment.Retention(ctx, engine.RetentionOptions{
		Event: request.GetEvent(), Returning: request.GetReturning(), Recurring: request.GetRecurring(),
		Period: period, Since: request.GetSince(), Cohorts: int(request.GetCohorts()), Periods: int(request.GetPeriods()),
	})
	if err != nil {
		return nil, err
	}
	reply := &throngv1.RetentionResponse{Version: version.Number(), Warnings: segment.Warnings()}
	for _, c := range cohorts {
		reply.Cohorts = append(reply.Cohorts, &throngv1.Cohort{Label: c.Label, Condition: c.Condition, Size: c.Size, Returned: c.Returned, Through: c.Through})
	}
	return reply, nil
}
