// Package server offers an engine.DB as the gRPC service throng.v1. Its
// handlers only translate: what a call means is decided in the engine.
package server

import (
	"context"
	"errors"
	"net"
	"runtime"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// Server serves one database on any number of listeners.
type Server struct {
	grpc   *grpc.Server
	health *health.Server
}

// service implements the calls, a group to a file. Handlers return the
// engine's errors as they are, and the interceptors give each its status.
type service struct {
	throngv1.UnimplementedSegmentServiceServer
	db *engine.DB
}

// New returns a server for db, which must stay open until Shutdown returns.
func New(db *engine.DB) *Server {
	s := &Server{health: health.NewServer(), grpc: grpc.NewServer(
		grpc.UnaryInterceptor(interceptUnary),
		grpc.StreamInterceptor(interceptStream),
		grpc.MaxRecvMsgSize(maxRequestBytes),
		grpc.WaitForHandlers(true),
		// Stopping waits for connections that have yet to say anything.
		grpc.ConnectionTimeout(5*time.Second),
		// A reused goroutine has already grown the stack that a query needs.
		grpc.NumStreamWorkers(uint32(4*runtime.GOMAXPROCS(0))),
		grpc.StaticStreamWindowSize(streamWindow),
		grpc.StaticConnWindowSize(connWindow),
		grpc.ReadBufferSize(socketBuffer),
		grpc.WriteBufferSize(socketBuffer),
	)}
	throngv1.RegisterSegmentServiceServer(s.grpc, &service{db: db})
	grpc_health_v1.RegisterHealthServer(s.grpc, s.health)
	s.health.SetServingStatus(throngv1.SegmentService_ServiceDesc.ServiceName, grpc_health_v1.HealthCheckResponse_SERVING)
	reflection.Register(s.grpc)
	return s
}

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
	s.health.Shutdown()
	defer context.AfterFunc(ctx, s.grpc.Stop)()
	s.grpc.GracefulStop()
}
