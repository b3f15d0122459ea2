package server_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
	"github.com/throngdb/throng/server/auth"
)

// fixture is a real server on loopback, and a client with gRPC's default limits.
type fixture struct {
	throngv1.SegmentServiceClient
	t       *testing.T
	db      *engine.DB
	server  *server.Server
	address string
	conn    *grpc.ClientConn
}

func start(t *testing.T) *fixture { return startWith(t, server.Options{}) }

func startWith(t *testing.T, options server.Options) *fixture {
	t.Helper()
	db, err := engine.Open(t.TempDir(), engine.Options{Create: true})
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()) })
	return serve(t, db, options)
}

func serve(t *testing.T, db *engine.DB, options server.Options) *fixture {
	t.Helper()
	listener, err := server.Listen("127.0.0.1:0")
	check(t, err)
	s, served := server.New(db, options), make(chan error)
	go func() { served <- s.Serve(listener) }()
	t.Cleanup(func() {
		s.Shutdown(t.Context())
		check(t, <-served)
	})
	return fixture{t: t, db: db, server: s, address: listener.Addr().String()}.dial()
}

// dial returns the fixture with a connection of its own.
func (f fixture) dial(options ...grpc.DialOption) *fixture {
	conn, err := grpc.NewClient(f.address, append(options, grpc.WithTransportCredentials(insecure.NewCredentials()))...)
	check(f.t, err)
	f.t.Cleanup(func() { conn.Close() })
	f.conn, f.SegmentServiceClient = conn, throngv1.NewSegmentServiceClient(conn)
	return &f
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got %d items %v, want %d items %v", len(got), got[:min(len(got), 20)], len(want), want[:min(len(want), 20)])
	}
}

func refused(t *testing.T, err error, code codes.Code, reason string) {
	t.Helper()
	if status.Code(err) != code || server.Reason(err) != reason {
		t.Fatalf("got %v with reason %q, want %v with reason %q", err, server.Reason(err), code, reason)
	}
}

func add(tag string, ids ...string) *throngv1.Change {
	return &throngv1.Change{Change: &throngv1.Change_Add{Add: &throngv1.Add{Tag: tag, Ids: ids, Create: true}}}
}

func remove(tag string, ids ...string) *throngv1.Change {
	return &throngv1.Change{Change: &throngv1.Change_Remove{Remove: &throngv1.Remove{Tag: tag, Ids: ids}}}
}

func (f *fixture) write(changes ...*throngv1.Change) uint64 {
	f.t.Helper()
	reply, err := f.Write(f.t.Context(), &throngv1.WriteRequest{Changes: changes})
	check(f.t, err)
	return reply.GetVersion()
}

func (f *fixture) wantIDs(expression string, want ...string) {
	f.t.Helper()
	page, err := f.ListIds(f.t.Context(), &throngv1.ListIdsRequest{Expression: expression})
	check(f.t, err)
	equal(f.t, page.GetIds(), want...)
}

func TestListenRefusesAllButLoopback(t *testing.T) {
	for _, address := range []string{"0.0.0.0:0", ":0", "[::]:0", ""} {
		if _, err := server.Listen(address); !errors.Is(err, auth.ErrNoAccounts) {
			t.Errorf("Listen(%q) = %v", address, err)
		}
	}
	listener, err := server.Listen("localhost:0")
	check(t, err)
	check(t, listener.Close())
}

func TestHealth(t *testing.T) {
	health := grpc_health_v1.NewHealthClient(start(t).conn)
	for _, service := range []string{"", "throng.v1.SegmentService"} {
		reply, err := health.Check(t.Context(), &grpc_health_v1.HealthCheckRequest{Service: service})
		if reply.GetStatus() != grpc_health_v1.HealthCheckResponse_SERVING {
			t.Errorf("service %q: %v, %v", service, reply, err)
		}
	}
}

func TestAPanicFailsOnlyItsCall(t *testing.T) {
	f := serve(t, nil, server.Options{}) // every handler dereferences the database
	_, err := f.Count(t.Context(), &throngv1.CountRequest{Expression: "a"})
	refused(t, err, codes.Internal, "")
	_, err = f.export("a", throngv1.Encoding_ENCODING_STRINGS)
	refused(t, err, codes.Internal, "")
	_, err = grpc_health_v1.NewHealthClient(f.conn).Check(t.Context(), &grpc_health_v1.HealthCheckRequest{})
	check(t, err)
}

// startImport returns an import that the server is known to have started.
func (f *fixture) startImport(ctx context.Context) throngv1.SegmentService_ImportClient {
	stream, err := f.Import(ctx)
	check(f.t, err)
	check(f.t, stream.Send(rows([]uint32{1, 2}, "late")))
	f.write(add("other")) // follows the import on the same connection
	return stream
}

func TestShutdownLetsCallsFinish(t *testing.T) {
	f := start(t)
	stream := f.startImport(t.Context())
	stopped := make(chan struct{})
	go func() {
		f.server.Shutdown(t.Context())
		close(stopped)
	}()
	for err := error(nil); status.Code(err) != codes.Unavailable; {
		_, err = f.Count(t.Context(), &throngv1.CountRequest{Expression: "other"})
	}
	check(t, stream.Send(commit(false, false)))
	_, err := stream.CloseAndRecv()
	check(t, err)
	<-stopped
	if n, err := f.db.Count(t.Context(), "late"); n != 2 {
		t.Fatalf("the import left %d users, %v", n, err)
	}
}

func TestShutdownCancelsCallsThatOutlastIt(t *testing.T) {
	f := start(t)
	stream := f.startImport(t.Context())
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	f.server.Shutdown(ctx)
	_, err := stream.CloseAndRecv()
	refused(t, err, codes.Unavailable, "")
	if n, err := f.db.Count(t.Context(), "all()"); n != 0 || err != nil {
		t.Fatalf("the import left %d users, %v", n, err)
	}
}

func TestADeadlineEndsACall(t *testing.T) {
	f := start(t)
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	refused(t, f.startImport(ctx).RecvMsg(&throngv1.ImportResponse{}), codes.DeadlineExceeded, "")
	f.wantIDs("all()")
}
