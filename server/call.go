package server

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/throngdb/throng/server/auth"
	"github.com/throngdb/throng/server/queue"
)

// call is one call that the guard has let in.
type call struct {
	server *Server
	method *method
	caller *auth.Principal
	start  time.Time
	ticket *queue.Ticket // of a query
	reply  any           // of a unary call, for the log
}

func (s *Server) newCall(ctx context.Context, path string) call {
	return call{server: s, method: s.methods[path](), caller: auth.From(ctx), start: time.Now()}
}

// room counts calls of one kind, up to a limit.
type room struct {
	what  string
	limit int
	taken atomic.Int64
}

// enter always admits the owner, who may have come to put things right.
func (r *room) enter(caller *auth.Principal) error {
	if r.taken.Add(1) > int64(r.limit) && caller != auth.Owner {
		r.leave()
		return fmt.Errorf("%w: it has %d %s in progress, so try again later", queue.ErrOverloaded, r.limit, r.what)
	}
	return nil
}

func (r *room) leave() { r.taken.Add(-1) }

func (s *Server) interceptUnary(ctx context.Context, request any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (reply any, err error) {
	c := s.newCall(ctx, info.FullMethod)
	if c.method.public {
		return handler(ctx, request)
	}
	defer func() {
		c.reply = reply
		err = c.finish(request, err)
	}()
	defer s.catch(&err)
	if err := allowRequest(c.caller, request); err != nil {
		return nil, err
	}
	if err := s.calls.enter(c.caller); err != nil {
		return nil, err
	}
	defer s.calls.leave()
	if c.method.isQuery() {
		limit := s.options.QueryTime
		if _, hasOwn := ctx.Deadline(); hasOwn || c.caller == auth.Owner {
			limit = 0
		}
		c.ticket = s.queue.Start(ctx, limit)
		ctx = c.ticket
	}
	if s.options.Node != nil {
		return callInCluster(ctx, s.options.Node, c.method, request, handler)
	}
	return handler(ctx, request)
}

// catch, when deferred, turns a panic into the call's failure.
func (s *Server) catch(err *error) {
	cause := recover()
	if cause == nil {
		return
	}
	text := fmt.Sprintf("%T", cause) // any other text could quote data
	if fault, ok := cause.(runtime.Error); ok {
		text = fault.Error()
	}
	s.options.Log.Error("a call panicked", "cause", text, "stack", string(debug.Stack()))
	*err = status.Errorf(codes.Internal, "internal error: %v", cause)
}

// finish accounts for the call, and returns its error as a status.
func (c *call) finish(request any, err error) error {
	if c.ticket != nil {
		err = c.ticket.Close(err)
	}
	took := time.Since(c.start)
	if c.method.seconds != nil {
		c.method.seconds.Observe(took.Seconds())
	}
	if err != nil {
		err = statusOf(err)
		c.server.metrics.failed(c.method.name, err)
		c.logFailure(err)
	}
	if c.ticket != nil && took >= c.server.options.SlowTime {
		c.logSlow(request, took, err)
	}
	return err
}
