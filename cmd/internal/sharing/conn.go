// Package sharing lets any number of processes use one database directory.
//
// Whoever gets the engine's lock is the owner, and serves the others, its
// guests, over a Unix socket in the directory. Three rules let an owner leave
// at any moment without a call being lost, repeated or left waiting:
//
//   - The owner greets each connection that it accepts, and stays until that
//     connection is closed. A guest sends nothing before the greeting, so until
//     then it is free to look for another owner or to become one, and after it
//     there is never a reason to send a call twice.
//   - A guest keeps a connection only for its calls in flight and a moment
//     longer, so an idle guest holds nobody up.
//   - A guest's stream goes through a file unless the owner is a server, so a
//     command never waits on a pipe that is waiting for the command to exit.
package sharing

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"google.golang.org/grpc"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/server"
)

const (
	// visitLength is how long a guest starts calls on one connection.
	visitLength = 50 * time.Millisecond
	// patience is how long a wait for the directory goes unremarked.
	patience = 2 * time.Second
)

// Options says how to reach a directory.
type Options struct {
	// Engine applies if this process becomes the owner.
	Engine engine.Options
	// Serving does too, with the directory's own accounts.
	Serving server.Options
	// Server makes this process wait to be the owner, and tells its guests
	// that it runs until it is stopped.
	Server bool
	// Waiting is called, on another goroutine, when the directory is neither
	// free nor served for a while.
	Waiting func()
}

// Conn carries gRPC calls to whichever process owns a directory.
type Conn struct {
	dir     string
	options Options

	mu     sync.Mutex // guards the rest
	owner  *owner     // set once this process owns the directory
	visit  *visit     // where new calls go, if anywhere
	closed bool
}

// Connect finds the directory's owner, or becomes it.
func Connect(ctx context.Context, dir string, options Options) (*Conn, error) {
	c := &Conn{dir: dir, options: options}
	v, err := c.join(ctx)
	if err != nil {
		return nil, errors.Join(err, c.Close(ctx))
	}
	v.release()
	return c, nil
}

// Invoke makes a unary call.
func (c *Conn) Invoke(ctx context.Context, method string, request, reply any, options ...grpc.CallOption) error {
	v, err := c.join(ctx)
	if err != nil {
		return err
	}
	defer v.release()
	return v.Invoke(ctx, method, request, reply, options...)
}

// NewStream starts a call that streams in one direction.
func (c *Conn) NewStream(ctx context.Context, desc *grpc.StreamDesc, method string, options ...grpc.CallOption) (grpc.ClientStream, error) {
	v, err := c.join(ctx)
	if err != nil {
		return nil, err
	}
	defer v.release()
	if v.mayLinger {
		return v.stream(ctx, desc, method, options)
	}
	return newSpooledStream(ctx, privateDir(c.dir), func(ctx context.Context) (grpc.ClientStream, error) {
		v, err := c.join(ctx)
		if err != nil {
			return nil, err
		}
		defer v.release()
		return v.stream(ctx, desc, method, options)
	})
}

// Serve also answers calls from listener, until Close. It needs Options.Server.
func (c *Conn) Serve(listener net.Listener) error {
	return c.owner.server.Serve(listener)
}

// Server returns the server that this process runs. It needs Options.Server.
func (c *Conn) Server() *server.Server { return c.owner.server }

// Close ends the connection. An owner first lets the calls of others finish,
// for as long as ctx lasts.
func (c *Conn) Close(ctx context.Context) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	if c.visit != nil {
		c.visit.close()
	}
	if c.owner == nil {
		return nil
	}
	return c.owner.leave(ctx)
}

// join returns a visit to make one call on, which the caller must release.
func (c *Conn) join(ctx context.Context) (*visit, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil, net.ErrClosed
	}
	if c.visit != nil && c.visit.hold() {
		return c.visit, nil
	}
	socket, role, err := c.findOwner(ctx)
	if err != nil {
		return nil, err
	}
	v, err := newVisit(socket, c.owner != nil || role == roleServer)
	if err != nil {
		return nil, err
	}
	v.hold()
	if c.owner == nil {
		time.AfterFunc(visitLength, v.retire)
	}
	c.visit = v
	return v, nil
}

// findOwner returns a greeted connection. While one owner is leaving or the
// next is starting, the lock is taken and nobody answers, so it tries again.
func (c *Conn) findOwner(ctx context.Context) (net.Conn, role, error) {
	if c.owner != nil {
		return dial(ctx, c.dir)
	}
	start, waiting := time.Now(), c.options.Waiting
	for pause := time.Millisecond; ; pause = min(pause+pause/2, 20*time.Millisecond) {
		socket, role, err := dial(ctx, c.dir)
		if err == nil && !c.options.Server {
			return socket, role, nil
		}
		if err == nil {
			socket.Close()
			if role == roleServer {
				return nil, 0, fmt.Errorf("a server is already running on %s", c.dir)
			}
		}
		if c.owner, err = own(c.dir, c.options); err == nil {
			return dial(ctx, c.dir)
		}
		if !errors.Is(err, engine.ErrLocked) {
			return nil, 0, err
		}
		if waiting != nil && time.Since(start) > patience {
			waiting()
			waiting = nil
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, 0, ctx.Err()
		}
	}
}
