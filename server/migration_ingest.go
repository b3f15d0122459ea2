package server

import (
	"context"
	"time"

	"google.golang.org/grpc/status"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// With these two, the refusals of a call fit in a reply.
const (
	maxStreamEntries = 5000
	maxRefusalText   = replyBudget / maxStreamEntries
)

func protoBookmark(b engine.Bookmark) *throngv1.Bookmark {
	return &throngv1.Bookmark{Position: b.Position, Applied: b.Applied, SetAside: b.SetAside, Erased: b.Erased, Lost: b.Lost}
}

func engineBookmark(b *throngv1.Bookmark) engine.Bookmark {
	return engine.Bookmark{Position: b.GetPosition(), Applied: b.GetApplied(), SetAside: b.GetSetAside(), Erased: b.GetErased(), Lost: b.GetLost()}
}

func (s *migrationService) GetBookmark(ctx context.Context, request *throngv1.GetBookmarkRequest) (*throngv1.GetBookmarkResponse, error) {
	b, err := s.db.Bookmark(ctx, engine.Reader{Stream: request.GetStream(), Group: request.GetGroup()})
	return &throngv1.GetBookmarkResponse{Bookmark: protoBookmark(b)}, err
}

func (s *migrationService) Ingest(ctx context.Context, request *throngv1.IngestRequest) (*throngv1.IngestResponse, error) {
	if n := len(request.GetEntries()); n > maxStreamEntries {
		return nil, invalidf("a call takes at most %d entries, and this one has %d", maxStreamEntries, n)
	}
	stretch, now := engine.Stretch{
		Reader: engine.Reader{Stream: request.GetStream(), Group: request.GetGroup()},
		From:   engineBookmark(request.GetFrom()), Position: request.GetPosition(),
		SetAside: request.GetSetAside(), Lost: request.GetLost(),
	}, time.Now()
	for _, entry := range request.GetEntries() {
		stretch.Entries = append(stretch.Entries, engineEntry(entry, now))
	}
	b, refusals, err := s.db.Ingest(ctx, stretch)
	reply := &throngv1.IngestResponse{Bookmark: protoBookmark(b), Refusals: map[uint32]string{}}
	for _, r := range refusals {
		reply.Refusals[uint32(r.Index)] = clip(status.Convert(r.Err).Message(), maxRefusalText)
	}
	return reply, err
}

func engineEntry(entry *throngv1.StreamEntry, now time.Time) engine.Entry {
	e := engine.Entry{Changes: make([]engine.Change, len(entry.GetChanges()))}
	for i, change := range entry.GetChanges() {
		if e.Changes[i], e.Flaw = engineChange(change, now); e.Flaw != nil {
			break
		}
	}
	return e
}
