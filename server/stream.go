package server

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"

	"github.com/throngdb/throng/server/auth"
)

var errStalled = errors.New("the stream has stalled")

// watchedStream checks at each message that the caller may still go on, and
// notes since when the handler has been waiting for the client.
type watchedStream struct {
	grpc.ServerStream
	call
	ctx     context.Context
	query   any          // the request of a query, for the log
	waiting atomic.Int64 // as a time after the call's start, or zero
}

func (s *Server) interceptStream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
	w := &watchedStream{ServerStream: stream, call: s.newCall(stream.Context(), info.FullMethod), ctx: stream.Context()}
	if w.method.public {
		return handler(service, stream)
	}
	if err := s.streams.enter(w.caller); err != nil {
		return w.finish(nil, err)
	}
	if w.method.isQuery() && !info.IsClientStream {
		w.ticket = s.queue.Start(w.ctx, 0)
		w.ctx = w.ticket
	}
	run := func() (err error) {
		defer s.streams.leave()
		defer func() { err = w.finish(w.query, err) }()
		defer s.catch(&err)
		if err := s.db.Sync(w.ctx); err != nil {
			return err
		}
		return handler(service, w)
	}
	if w.caller == auth.Owner { // who may well be reading in a pager
		return run()
	}
	// Only returning from here wakes a handler that is waiting for its client.
	result := make(chan error, 1)
	s.handlers.Go(func() { result <- run() })
	return w.awaitEnd(result)
}

func (w *watchedStream) awaitEnd(result <-chan error) error {
	limit := w.server.options.StallTime
	for left := limit; left > 0; {
		select {
		case err := <-result:
			return err
		case <-time.After(left):
		}
		left = limit
		if since := w.waiting.Load(); since > 0 {
			left -= time.Since(w.start) - time.Duration(since)
		}
	}
	w.server.options.Log.Warn("ended a stalled stream", "method", w.method.name, "account", w.caller.Name)
	return statusOf(fmt.Errorf("%w: its client neither read nor sent anything for %v", errStalled, limit))
}

func (w *watchedStream) Context() context.Context { return w.ctx }

func (w *watchedStream) SendMsg(message any) error {
	// A reply to the end of the client's stream reports what is done already.
	if w.method.right != auth.Write {
		if err := w.stillAllowed(); err != nil {
			return err
		}
	}
	if w.ticket != nil {
		w.ticket.Rest()
		defer w.ticket.Resume()
	}
	defer w.wait()()
	return w.ServerStream.SendMsg(message)
}

func (w *watchedStream) RecvMsg(message any) error {
	done := w.wait()
	err := w.ServerStream.RecvMsg(message)
	done()
	if refusal := w.stillAllowed(); refusal != nil {
		return refusal
	}
	if err != nil {
		return err
	}
	if w.ticket != nil {
		w.query = message
	}
	return allowRequest(w.caller, message)
}

func (w *watchedStream) wait() (done func()) {
	w.waiting.Store(max(1, int64(time.Since(w.start))))
	return func() { w.waiting.Store(0) }
}

// stillAllowed fails once the caller's account has changed in any way, since
// the call goes on with the names that it had at the start.
func (w *watchedStream) stillAllowed() error {
	now, err := w.server.options.Accounts.Refresh(w.caller)
	if err == nil && now != w.caller {
		return fmt.Errorf("%w: the account has changed since the call began", auth.ErrUnauthenticated)
	}
	return err
}
