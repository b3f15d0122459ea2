package server

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/cluster"
)

// adminService implements the calls that look after the database as a whole.
type adminService struct {
	throngv1.UnimplementedAdminServiceServer
	db   *engine.DB
	node *cluster.Node // or nil
}

func (s *adminService) Backup(_ *throngv1.BackupRequest, stream throngv1.AdminService_BackupServer) error {
	v := s.db.View(stream.Context())
	return v.Backup(stream.Context(), backupSender{stream, v.Number()})
}

type backupSender struct {
	stream  throngv1.AdminService_BackupServer
	version uint64
}

func (b backupSender) Write(data []byte) (int, error) {
	for piece := range slices.Chunk(data, 1<<20) {
		if err := b.stream.Send(&throngv1.BackupResponse{Data: piece, Version: b.version}); err != nil {
			return 0, err
		}
	}
	return len(data), nil
}

func (s *adminService) Restore(stream throngv1.AdminService_RestoreServer) error {
	first, err := stream.Recv()
	if errors.Is(err, io.EOF) {
		return invalidf("the restore ended before any of a backup was sent")
	} else if err != nil {
		return err
	}
	version, err := s.db.Restore(stream.Context(), &backupReceiver{stream, first.GetData()}, first.GetForce())
	if err != nil {
		return err
	}
	return stream.SendAndClose(&throngv1.RestoreResponse{Version: version})
}

type backupReceiver struct {
	stream throngv1.AdminService_RestoreServer
	unread []byte
}

func (b *backupReceiver) Read(into []byte) (int, error) {
	for len(b.unread) == 0 {
		request, err := b.stream.Recv()
		if err != nil {
			return 0, err
		}
		b.unread = request.GetData()
	}
	n := copy(into, b.unread)
	b.unread = b.unread[n:]
	return n, nil
}

func (s *adminService) Check(ctx context.Context, _ *throngv1.CheckRequest) (*throngv1.CheckResponse, error) {
	check := s.db.Check
	if s.node != nil {
		check = s.node.Check
	}
	c, err := check(ctx)
	if err != nil {
		return nil, err
	}
	return &throngv1.CheckResponse{Version: c.Version, Records: c.Records, Objects: c.Objects, Bytes: c.Bytes, Problems: c.Problems}, nil
}

func (s *adminService) SetExpiry(ctx context.Context, request *throngv1.SetExpiryRequest) (*throngv1.SetExpiryResponse, error) {
	at, err := s.db.ExpiryTime(request.GetWhen())
	if err != nil {
		return nil, err
	}
	version, err := s.db.Write(ctx, engine.Expire{Tag: request.GetTag(), At: at})
	return &throngv1.SetExpiryResponse{Version: version}, err
}

func (s *adminService) SetRetention(ctx context.Context, request *throngv1.SetRetentionRequest) (*throngv1.SetRetentionResponse, error) {
	version, err := s.db.Write(ctx, engine.Retain{Event: request.GetEvent(), Days: int(request.GetDays())})
	if err == nil {
		err = s.db.Sweep(ctx)
	}
	return &throngv1.SetRetentionResponse{Version: version}, err
}

func (s *adminService) ListLifetimes(ctx context.Context, request *throngv1.ListLifetimesRequest) (*throngv1.ListLifetimesResponse, error) {
	reply := new(throngv1.ListLifetimesResponse)
	for life := range s.db.View(ctx).Lifetimes(request.GetAfter()) {
		listed := &throngv1.Lifetime{Name: life.Name, Days: uint32(life.Days)}
		if life.Days == 0 {
			listed.Expires = time.UnixMilli(life.Expires).UTC().Format(time.RFC3339)
		}
		if reply.Lifetimes = append(reply.Lifetimes, listed); len(reply.Lifetimes) == 1000 {
			break
		}
	}
	return reply, nil
}
