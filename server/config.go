package server

import (
	"context"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (s *service) GetConfig(ctx context.Context, _ *throngv1.GetConfigRequest) (*throngv1.GetConfigResponse, error) {
	return &throngv1.GetConfigResponse{TimeZone: s.db.View(ctx).TimeZone()}, nil
}
