// Package resp serves a database's keys over the Redis protocol.
//
// A connection reads as many commands as have arrived and runs them in stretches.
// A stretch that only reads sees the current version. One that writes travels
// to the engine as one change, and its replies leave once that is synced.
package resp

import (
	"context"
	"errors"
	"maps"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/server"
	"github.com/throngdb/throng/server/queue"
)

const (
	// redisVersion is the Redis whose replies these are. Clients choose commands by it.
	redisVersion = "8.8.0"
	maxClients   = 10_000
)

// Server serves one database on one listener.
type Server struct {
	db      *engine.DB
	options server.Options
	queue   *queue.Queue
	started time.Time
	// queries ends when a shutdown has to hurry.
	queries context.Context
	cancel  context.CancelFunc

	stopped  chan struct{}
	monitors atomic.Pointer[[]*monitor]
	running  sync.WaitGroup
	convoy   convoy

	mu       sync.Mutex
	listener net.Listener
	conns    map[int64]*conn
	lastID   int64
}

// New returns a server with the database, accounts and bounds of a gRPC one,
// which must outlast it.
func New(beside *server.Server) *Server {
	s := &Server{db: beside.DB(), options: beside.Options(), queue: beside.Queue(), started: time.Now(), conns: map[int64]*conn{}}
	s.queries, s.cancel = context.WithCancel(context.Background())
	s.monitors.Store(new([]*monitor))
	s.stopped = make(chan struct{})
	s.running.Go(s.releaseWhenIdle)
	return s
}

// Serve answers connections from listener, and closes it. It returns nil after Shutdown.
func (s *Server) Serve(listener net.Listener) error {
	defer listener.Close()
	s.mu.Lock()
	s.listener = listener
	s.mu.Unlock()
	for !s.isStopping() {
		socket, err := listener.Accept()
		switch {
		case err == nil:
			s.admit(socket)
		case s.isStopping():
		case errors.Is(err, net.ErrClosed):
			return err
		default: // most likely there are too many open files, for now
			s.options.Log.Warn("cannot accept a Redis connection", "error", err)
			time.Sleep(100 * time.Millisecond)
		}
	}
	return nil
}

func (s *Server) isStopping() bool {
	select {
	case <-s.stopped:
		return true
	default:
		return false
	}
}

func (s *Server) admit(socket net.Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isStopping() {
		_ = socket.Close()
		return
	}
	s.lastID++
	c, full := newConn(s, s.lastID, socket), len(s.conns) >= maxClients
	s.conns[c.id] = c
	s.running.Go(func() {
		c.serve(full)
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.conns, c.id)
	})
}

// clients returns the connections in the order in which they came.
func (s *Server) clients() []*conn {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(maps.Values(s.conns), func(a, b *conn) int { return int(a.id - b.id) })
}

// Shutdown answers the commands that have been read, or gives up on that when
// ctx ends, and closes every connection. Call it once.
func (s *Server) Shutdown(ctx context.Context) error {
	s.mu.Lock()
	if close(s.stopped); s.listener != nil {
		_ = s.listener.Close()
	}
	s.mu.Unlock()
	clients := s.clients()
	for _, c := range clients {
		c.stopReading()
	}
	defer context.AfterFunc(ctx, func() {
		s.cancel()
		for _, c := range clients {
			c.hangUp()
		}
	})()
	s.running.Wait()
	s.cancel()
	return nil
}
