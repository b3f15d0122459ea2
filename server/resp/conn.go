package resp

import (
	"io"
	"net"
	"sync"
	"time"

	"github.com/throngdb/throng/engine/keys"
	"github.com/throngdb/throng/server/auth"
	"github.com/throngdb/throng/server/resp/frame"
)

const (
	// signInTime is how long a connection that needs a secret may take to show one.
	signInTime = time.Minute
	// stretchBytes of replies end a stretch, so that they are sent on.
	stretchBytes = 256 << 10
)

// conn is one client. One goroutine at a time uses it: its own or, during a
// stretch that writes, the engine's.
type conn struct {
	server *Server
	id     int64
	socket net.Conn
	opened time.Time
	in     frame.Reader
	batch  []request // from the last read
	out    frame.Replies
	outbox *outbox

	principal *auth.Principal // nil until it has signed in
	rules     rules
	multi     *transaction // between MULTI and its end
	watch     keys.Watch
	monitor   *monitor
	closing   bool

	// The stretch being run.
	tx      *keys.Tx
	stretch []request
	ran     int // how many of its requests have their reply
	mark    int // where in out the next one's starts
	// spelling is the running command's name as the client wrote it.
	spelling []byte
	// runStretch is the method runAll, bound once to spare an allocation.
	runStretch func(*keys.Tx)

	mu      sync.Mutex
	labels  labels // guarded by mu, since other clients list them
	stopped bool   // guarded by mu
}

type labels struct{ name, user, library, libraryVersion string }

// request is a command with its arguments, which start with its name.
type request struct {
	*command
	args [][]byte
}

func newConn(s *Server, id int64, socket net.Conn) *conn {
	c := &conn{server: s, id: id, socket: socket, opened: time.Now(), outbox: newOutbox(socket, s.options.StallTime)}
	c.runStretch = c.runAll
	return c
}

func (c *conn) serve(full bool) {
	defer c.outbox.close()
	defer c.stopMonitoring()
	defer c.endTransaction()
	if c.signOut(); full {
		c.out.Error("ERR max number of clients reached")
		c.flush()
		return
	}
	if !c.converseDirectly() {
		for !c.closing {
			c.answer(c.socket)
		}
	}
}

// answer reads once, and reports whether that led to a last reply to send.
func (c *conn) answer(source io.Reader) (replied bool) {
	c.closing = c.in.Fill(source) != nil
	for more := true; more && !c.closing; {
		var mistake error
		c.batch, more, mistake = c.read(c.batch[:0])
		if c.run(c.batch); mistake != nil && !c.closing {
			c.out.Error("ERR " + mistake.Error())
			c.closing = true
		}
		clear(c.batch)
	}
	replied = len(c.out.Bytes) > 0
	c.flush()
	return replied
}

// read appends the commands that have arrived. A stranger's are taken one by
// one, since the limits for the next depend on whether it signs them in.
func (c *conn) read(batch []request) (_ []request, more bool, mistake error) {
	for {
		args, err := c.in.Next()
		if args == nil {
			return batch, false, err
		}
		if batch = append(batch, request{lookUp(args), args}); c.principal == nil {
			return batch, true, nil
		}
	}
}

func (c *conn) flush() {
	if len(c.out.Bytes) > 0 && c.outbox.send(c.out.Bytes) != nil {
		c.closing = true
	}
	if c.out.Bytes = c.out.Bytes[:0]; cap(c.out.Bytes) > 4*stretchBytes {
		c.out.Bytes = nil
	}
}

// readUntil sets a deadline, unless the server has already set its own.
func (c *conn) readUntil(deadline time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.stopped {
		_ = c.socket.SetReadDeadline(deadline) // a closed socket fails its next read anyway
	}
}

func (c *conn) stopReading() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stopped = true
	_ = c.socket.SetReadDeadline(time.Now())
}

func (c *conn) label(change func(*labels)) labels {
	c.mu.Lock()
	defer c.mu.Unlock()
	if change != nil {
		change(&c.labels)
	}
	return c.labels
}
