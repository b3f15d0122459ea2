package server

import (
	"cmp"
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (s *insightService) Breakdown(ctx context.Context, request *throngv1.BreakdownRequest) (*throngv1.BreakdownResponse, error) {
	period, periodErr := enginePeriod(request.GetPeriod())
	version, segment, err := s.segment(ctx, queryOf(request))
	if err := cmp.Or(periodErr, err); err != nil {
		return nil, err
	}
	b, err := segment.Breakdown(ctx, engine.BreakdownOptions{
		By: request.GetBy(), Limit: int(request.GetLimit()), Period: period, Since: request.GetSince(), Width: request.GetWidth(),
	})
	if err != nil {
		return nil, err
	}
	known, err := version.Tally(ctx)
	if err != nil {
		return nil, err
	}
	reply := &throngv1.BreakdownResponse{
		By: b.By, Kind: kinds[b.Kind], Count: b.Count, KnownUsers: known,
		Missing: b.Missing, Other: b.Other, Distinct: b.Distinct, Period: throngv1.Period(b.Period), Width: b.Width,
		Summary: numberSummary(b.Summary), Version: version.Number(),
	}
	size := 0
	for _, g := range b.Groups {
		group := &throngv1.BreakdownGroup{
			Label: g.Label, Condition: g.Condition, Count: g.Count, All: g.All, Latitude: g.Corner.Lat, Longitude: g.Corner.Lon,
			Share: ratio(g.Count, b.Count), Lift: ratio(g.Count, g.All) * ratio(known, b.Count), Through: g.Through,
		}
		if size += proto.Size(group); size <= replyBudget {
			reply.Groups = append(reply.Groups, group)
		} else if b.Kind.IsAttribute() {
			reply.Other += g.Count
		}
	}
	if reply.Warnings = append(reply.Warnings, segment.Warnings()...); size > replyBudget {
		reply.Warnings = append(reply.Warnings, fmt.Sprintf("only the first %d groups fit in one reply", len(reply.Groups)))
	}
	return reply, nil
}

func ratio(part, whole uint64) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

func numberSummary(s *engine.Summary) *throngv1.NumberSummary {
	if s == nil {
		return nil
	}
	summary := &throngv1.NumberSummary{Sum: s.Sum, Mean: s.Mean}
	for _, p := range s.Percentiles {
		summary.Percentiles = append(summary.Percentiles, &throngv1.Percentile{Percent: uint32(p.Percent), Value: p.Value})
	}
	return summary
}
