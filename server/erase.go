package server

import (
	"errors"
	"io"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// maxListed bounds each list in the reply to an erasure.
const maxListed = 1000

func listed(texts []string) []string { return texts[:min(len(texts), maxListed)] }

// gatherIDs reads a stream to its end, so that a broken one changes nothing.
func gatherIDs[R interface{ GetIds() []string }](receive func() (R, error)) (first R, ids []string, _ error) {
	for n := 0; ; n++ {
		request, err := receive()
		if errors.Is(err, io.EOF) {
			return first, ids, nil
		} else if err != nil {
			return first, nil, err
		}
		if n == 0 {
			first = request
		}
		if ids = append(ids, request.GetIds()...); len(ids) > engine.MaxErased {
			return first, nil, invalidf("one call takes at most %d IDs", engine.MaxErased)
		}
		for _, id := range request.GetIds() { // which bounds the memory
			if err := engine.CheckID(id); err != nil {
				return first, nil, err
			}
		}
	}
}

func (s *adminService) Erase(stream throngv1.AdminService_EraseServer) error {
	first, ids, err := gatherIDs(stream.Recv)
	if err != nil {
		return err
	}
	done, err := s.db.Erase(stream.Context(), ids)
	if err == nil && first.GetWait() {
		err = s.db.Purge(stream.Context())
	}
	if err != nil {
		return err
	}
	return stream.SendAndClose(&throngv1.EraseResponse{
		Version: done.Version, Erased: done.Users, ErasedBefore: done.Before, Unknown: uint64(len(done.Unknown)), UnknownIds: listed(done.Unknown),
		RewrittenSegments: listed(done.Rewritten), QuotingSegments: listed(done.Quoting), OwingFeeds: listed(done.Feeds),
	})
}

func (s *adminService) Unerase(stream throngv1.AdminService_UneraseServer) error {
	_, ids, err := gatherIDs(stream.Recv)
	if err != nil {
		return err
	}
	done, err := s.db.Unerase(stream.Context(), ids)
	if err != nil {
		return err
	}
	return stream.SendAndClose(&throngv1.UneraseResponse{
		Version: done.Version, Unerased: done.IDs, NotErased: uint64(len(done.Others)), NotErasedIds: listed(done.Others),
	})
}
