package server

import (
	"context"
	"fmt"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (s *insightService) Why(ctx context.Context, request *throngv1.WhyRequest) (*throngv1.WhyResponse, error) {
	version, segment, err := s.segment(ctx, queryOf(request))
	if err != nil {
		return nil, err
	}
	reasons, err := segment.Why(ctx, request.GetId())
	if err != nil {
		return nil, err
	}
	reply := &throngv1.WhyResponse{Member: reasons[0].Holds, Version: version.Number(), Warnings: segment.Warnings()}
	share := replyBudget / 2 / len(reasons)
	for _, r := range reasons {
		reply.Reasons = append(reply.Reasons,
			&throngv1.Reason{Depth: uint32(r.Depth), Condition: clip(r.Condition, share), Holds: r.Holds, Evidence: clip(r.Evidence, share)})
	}
	return reply, nil
}

func (s *insightService) GetUser(ctx context.Context, request *throngv1.GetUserRequest) (*throngv1.GetUserResponse, error) {
	version := s.db.View(ctx)
	profile, err := version.Profile(ctx, request.GetId(), request.GetAsOf())
	if err != nil {
		return nil, err
	}
	reply := &throngv1.GetUserResponse{Version: version.Number(), Warnings: clipAll(profile.Warnings, replyBudget/16)}
	size, leftOut := 0, 0
	fits := func(bytes int) bool {
		if size += bytes; size > replyBudget {
			leftOut++
		}
		return size <= replyBudget
	}
	const overhead = 64 // more than a message needs beyond its open-ended texts
	for _, a := range profile.Attributes {
		if fits(len(a.Name) + len(a.Value) + overhead) {
			reply.Attributes = append(reply.Attributes, &throngv1.UserAttribute{Name: a.Name, Kind: kinds[a.Kind], Value: a.Value})
		}
	}
	for _, e := range profile.Events {
		if fits(len(e.Name) + len(e.Amount) + overhead) {
			reply.Events = append(reply.Events,
				&throngv1.UserEvent{Name: e.Name, Times: e.Times, Days: e.Days, Amount: e.Amount, FirstDay: e.FirstDay, LastDay: e.LastDay})
		}
	}
	fitting := func(names []string) (kept []string) {
		for _, name := range names {
			if fits(len(name) + 3) {
				kept = append(kept, name)
			}
		}
		return kept
	}
	reply.Segments = fitting(profile.Segments)
	if reply.Tags = fitting(profile.Tags); leftOut > 0 {
		reply.Warnings = append(reply.Warnings, fmt.Sprintf("%d more of the user's names do not fit in one reply", leftOut))
	}
	return reply, nil
}
