// Package server offers an engine.DB as the gRPC service throng.v1. Its
// handlers only translate: what a call means is decided in the engine.
//
// A call passes the guard, which signs it in and checks the right that its
// definition declares, then an interceptor, which bounds and accounts for it.
package server

import (
	"context"
	"errors"
	"net"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/queue"
)

// Server serves one database on any number of listeners.
type Server struct {
	db      *engine.DB
	options Options
	grpc    *grpc.Server
	health  *health.Server
	methods map[string]func() *method
	metrics *metrics
	relays  []*grpc.ClientConn

	queue          *queue.Queue
	calls, streams room
	handlers       sync.WaitGroup // of streams, which may outlast their calls
	stopping       atomic.Bool
}

// service implements the calls, a group to a file. Handlers return the
// engine's errors as they are, and the interceptors give each its status.
type service struct {
	throngv1.UnimplementedSegmentServiceServer
	db *engine.DB
}

// New returns a server for db, which must stay open until Shutdown returns.
func New(db *engine.DB, options Options) *Server {
	options = options.withDefaults()
	s := &Server{
		db: db, options: options, health: health.NewServer(),
		queue:   queue.New(runtime.GOMAXPROCS(0), options.Queue),
		calls:   room{what: "calls", limit: options.Calls},
		streams: room{what: "streams", limit: options.Streams},
	}
	s.grpc = grpc.NewServer(
		grpc.InTapHandle(s.guard),
		grpc.UnaryInterceptor(s.interceptUnary),
		grpc.StreamInterceptor(s.interceptStream),
		grpc.MaxRecvMsgSize(MaxRequestBytes),
		grpc.MaxHeaderListSize(maxHeaderBytes),
		grpc.MaxConcurrentStreams(maxCallsPerConnection),
		grpc.WaitForHandlers(true),
		// Stopping waits for connections that have yet to say anything.
		grpc.ConnectionTimeout(5*time.Second),
		// A reused goroutine has already grown the stack that a query needs.
		grpc.NumStreamWorkers(uint32(4*runtime.GOMAXPROCS(0))),
		grpc.StaticStreamWindowSize(streamWindow),
		grpc.StaticConnWindowSize(connWindow),
		grpc.ReadBufferSize(socketBuffer),
		grpc.WriteBufferSize(socketBuffer),
	)
	throngv1.RegisterSegmentServiceServer(s.grpc, &service{db: db})
	throngv1.RegisterAccessServiceServer(s.grpc, &accessService{accounts: options.Accounts, log: options.Log})
	throngv1.RegisterAdminServiceServer(s.grpc, &adminService{db: db, node: options.Node})
	throngv1.RegisterClusterServiceServer(s.grpc, &clusterService{node: options.Node})
	throngv1.RegisterInsightServiceServer(s.grpc, &insightService{db: db})
	throngv1.RegisterKeyServiceServer(s.grpc, &keyService{db: db})
	throngv1.RegisterMigrationServiceServer(s.grpc, &migrationService{db: db})
	throngv1.RegisterCatalogServiceServer(s.grpc, &catalogService{db: db})
	grpc_health_v1.RegisterHealthServer(s.grpc, s.health)
	s.health.SetServingStatus(throngv1.SegmentService_ServiceDesc.ServiceName, grpc_health_v1.HealthCheckResponse_SERVING)
	reflection.Register(s.grpc)
	s.metrics = newMetrics(s)
	s.methods = listMethods(s.grpc, s.metrics)
	return s
}

// DB returns the database, for a listener of another protocol.
func (s *Server) DB() *engine.DB { return s.db }

// Options returns what the server runs with, defaults included.
func (s *Server) Options() Options { return s.options }

// Queue returns the queue in which the queries of every protocol take turns.
func (s *Server) Queue() *queue.Queue { return s.queue }

// Serve answers calls from listener, and closes it. It returns nil after Shutdown.
func (s *Server) Serve(listener net.Listener) error {
	if err := s.grpc.Serve(listener); !errors.Is(err, grpc.ErrServerStopped) {
		return err
	}
	return nil
}

// Shutdown refuses new calls and lets those in flight finish, or cancels them
// when ctx ends. No handler is running when it returns.
func (s *Server) Shutdown(ctx context.Context) {
	s.stopping.Store(true)
	s.health.Shutdown()
	defer context.AfterFunc(ctx, s.grpc.Stop)()
	s.grpc.GracefulStop()
	s.handlers.Wait()
	for _, relay := range s.relays {
		relay.Close()
	}
}
