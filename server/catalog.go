package server

import (
	"cmp"
	"context"

	"google.golang.org/protobuf/proto"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

const (
	defaultFoundNames = 50
	maxFoundNames     = 1000
)

type catalogService struct {
	throngv1.UnimplementedCatalogServiceServer
	db *engine.DB
}

func (s *catalogService) FindNames(ctx context.Context, request *throngv1.FindNamesRequest) (*throngv1.FindNamesResponse, error) {
	search := engine.Search{
		Text: request.GetText(), Names: request.GetNames(), WithUses: request.GetWithUses(),
		Offset: int(request.GetOffset()), Limit: int(min(cmp.Or(request.GetLimit(), defaultFoundNames), maxFoundNames)),
	}
	if len(request.GetKinds()) > len(kinds) {
		return nil, invalidf("there are only %d kinds", len(kinds))
	}
	for _, wire := range request.GetKinds() {
		kind, err := engineKind(wire)
		if err != nil {
			return nil, err
		}
		search.Kinds = append(search.Kinds, kind)
	}
	version := s.db.View(ctx)
	page, matches, err := version.Search(ctx, search)
	if err != nil {
		return nil, err
	}
	infos := make([]*engine.NameInfo, len(page))
	for i := range page {
		infos[i] = &page[i].NameInfo
	}
	known, err := version.Tally(ctx, infos...)
	if err != nil {
		return nil, err
	}
	reply, size := &throngv1.FindNamesResponse{Matches: uint64(matches), KnownUsers: known, Version: version.Number()}, 0
	for _, found := range page {
		name := &throngv1.FoundName{Info: nameInfo(found.NameInfo), Segments: found.Segments, Feeds: found.Feeds}
		if size += proto.Size(name); size > replyBudget {
			break
		}
		reply.Names = append(reply.Names, name)
	}
	return reply, nil
}
