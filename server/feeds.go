package server

import (
	"context"
	"encoding/json"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/ads"
)

const feedsPerPage = 500

func (e *exportStream) sendChanges(ctx context.Context, db *engine.DB, request *throngv1.ExportRequest) error {
	delta, err := e.delta(ctx, db, request)
	if err != nil {
		return err
	}
	e.version = delta.Version
	e.warn(delta.Warnings)
	if err := e.admit(ctx, delta.Entered.Segment); err != nil {
		return err
	}
	for _, exit := range delta.Exits {
		if err := e.admit(ctx, exit.Segment); err != nil {
			return err
		}
	}
	err = e.sendGroup(exportGroup{movement: throngv1.Movement_MOVEMENT_ENTERED}, func() error {
		if e.form != nil {
			return e.sendAudience(ctx, &ads.List{Form: *e.form}, *e.form, delta.Entered)
		}
		return e.sendUsers(ctx, delta.Entered.Segment)
	})
	if err != nil {
		return err
	}
	return e.sendGroup(exportGroup{movement: throngv1.Movement_MOVEMENT_EXITED}, func() error {
		if e.form != nil {
			return e.sendRemovals(ctx, delta)
		}
		for _, exit := range delta.Exits {
			if err := e.sendUsers(ctx, exit.Segment); err != nil {
				return err
			}
		}
		return nil
	})
}

func (e *exportStream) delta(ctx context.Context, db *engine.DB, request *throngv1.ExportRequest) (*engine.Delta, error) {
	changes := request.GetChanges()
	query := engine.FeedQuery{
		Expression: expressionsOf(request)[0], AsOf: request.GetAsOf(),
		Feed: changes.GetFeed(), Again: changes.GetAgain(), Reset: changes.GetReset_(),
	}
	if e.form != nil {
		form, err := json.Marshal(e.form)
		if err != nil {
			return nil, err
		}
		query.Tracked, query.Form, query.Destination = e.columns, string(form), string(e.form.Platform)
	}
	// A misspelt column must fail before the feed notes an offer.
	segment, err := db.View(ctx).SegmentContext(ctx, query.Query)
	if err == nil {
		_, err = segment.Select(e.columns...)
	}
	if err != nil {
		return nil, err
	}
	return db.Changes(ctx, query)
}

func (s *service) ConfirmChanges(ctx context.Context, request *throngv1.ConfirmChangesRequest) (*throngv1.ConfirmChangesResponse, error) {
	return &throngv1.ConfirmChangesResponse{}, s.db.ConfirmChanges(ctx, request.GetFeed(), request.GetVersion())
}

func (s *service) DropFeed(ctx context.Context, request *throngv1.DropFeedRequest) (*throngv1.DropFeedResponse, error) {
	return &throngv1.DropFeedResponse{}, s.db.DropFeed(ctx, request.GetFeed())
}

func (s *service) ListFeeds(ctx context.Context, request *throngv1.ListFeedsRequest) (*throngv1.ListFeedsResponse, error) {
	reply := &throngv1.ListFeedsResponse{}
	for f := range s.db.View(ctx).Feeds(request.GetAfter()) {
		info := &throngv1.FeedInfo{
			Name: f.Name, Expression: clip(f.Expression, replyBudget/feedsPerPage), Users: f.Users, Version: f.Version, Confirmed: f.Confirmed,
		}
		for number, platform := range platforms {
			if string(platform) == f.Destination {
				info.Platform = number
			}
		}
		if reply.Feeds = append(reply.Feeds, info); len(reply.Feeds) == feedsPerPage {
			break
		}
	}
	return reply, nil
}
