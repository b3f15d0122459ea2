package sharing

import (
	"context"
	"errors"
	"net"
	"os"
	"sync"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/server"
	"github.com/throngdb/throng/server/auth"
)

// owner holds a directory's lock and serves its socket.
type owner struct {
	dir    string
	db     *engine.DB
	server *server.Server
	door   *door
}

func own(dir string, options Options) (*owner, error) {
	db, err := engine.Open(dir, options.Engine)
	if err != nil {
		return nil, err
	}
	if options.Serving.Accounts, err = auth.Open(dir); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	listener, err := listen(dir)
	if node := options.Serving.Node; err == nil && node != nil {
		if err = node.Start(dir, db, options.Serving.Accounts); err != nil {
			listener.Close()
		}
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	o := &owner{dir: dir, db: db, server: server.New(db, options.Serving), door: &door{Listener: listener, role: roleCommand}}
	if options.Server {
		o.door.role = roleServer
	}
	// Serving ends, with an error that says so, when leave closes the door.
	o.door.busy.Go(func() { _ = o.server.Serve(o.door) })
	return o, nil
}

// leave gives up the directory once every greeted connection is closed or ctx
// has ended. The socket goes before the lock, after which it is the next owner's.
func (o *owner) leave(ctx context.Context) error {
	_ = os.Remove(socketPath(o.dir)) // a stale one does no harm
	o.door.Close()
	empty := make(chan struct{})
	go func() {
		o.door.busy.Wait()
		close(empty)
	}()
	select {
	case <-empty:
	case <-ctx.Done():
	}
	o.server.Shutdown(ctx)
	if node := o.server.Options().Node; node != nil {
		node.Close()
	}
	// A command whose first write was refused leaves nothing behind.
	if o.door.role == roleCommand && o.db.Unused() && !o.server.Options().Accounts.IsSetUp() {
		_ = os.Remove(privateDir(o.dir))
		return o.db.Discard()
	}
	return o.db.Close()
}

// door is a listener that greets its connections and counts the open ones.
type door struct {
	net.Listener
	role role
	busy sync.WaitGroup // the accepting goroutine, and each open connection
}

func (d *door) Accept() (net.Conn, error) {
	conn, err := d.Listener.Accept()
	if err != nil {
		return nil, err
	}
	d.busy.Add(1)
	_, _ = conn.Write([]byte{byte(d.role)}) // if the guest has gone, gRPC finds out
	return &guest{Conn: conn, left: sync.OnceFunc(d.busy.Done)}, nil
}

type guest struct {
	net.Conn
	left func()
}

func (g *guest) Close() error {
	defer g.left()
	return g.Conn.Close()
}
