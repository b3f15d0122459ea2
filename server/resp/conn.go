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
// stretch that writes, the engine's or the convoy's.
type conn struct {
	server        *Server
	id            int64
	local, remote net.Addr
	socket        socket // changes only under mu
	opened        time.Time
	in            frame.Reader
	batch         []request // from the last read
	out           frame.Replies
	outbox        *outbox

	principal *auth.Principal // nil until it has signed in
	rules     rules
	multi     *transaction // between MULTI and its end
	watch     keys.Watch
	monitor   *monitor
	closing   bool
	streak    int // how many of the last reads brought one small write
	wariness  int // how many more it takes to join the convoy

	// The stretch being run.
	tx       *keys.Tx
	stretch  []request
	ran      int // how many of its requests have their reply
	mark     int // where in out the next one's starts
	foreseen foreseen
	// spelling is the running command's name as the client wrote it.
	spelling []byte
	// runStretch is the method runAll, bound once to spare an allocation.
	runStretch func(*keys.Tx)

	mu       sync.Mutex
	labels   labels    // guarded by mu, since other clients list them
	deadline time.Time // for reads; guarded by mu
	stopped  bool      // guarded by mu
}

// socket is a net.Conn or, after a ride in the convoy, a file.
type socket interface {
	io.ReadWriteCloser
	SetReadDeadline(time.Time) error
	SetWriteDeadline(time.Time) error
}

type labels struct{ name, user, library, libraryVersion string }

// request is a command with its arguments, which start with its name.
type request struct {
	*command
	args [][]byte
}

func newConn(s *Server, id int64, socket net.Conn) *conn {
	c := &conn{server: s, id: id, local: socket.LocalAddr(), remote: socket.RemoteAddr(), socket: socket, opened: time.Now(), outbox: newOutbox(socket, s.options.StallTime)}
	c.runStretch = c.runAll
	return c
}

func (c *conn) serve(full bool) {
	defer func() { c.outbox.close() }() // which may be another by then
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
		if c.streak++; !c.isSmallWrite() {
			c.streak = 0
		}
		c.answerBatch(mistake)
	}
	replied = len(c.out.Bytes) > 0
	c.flush()
	return replied
}

// answerBatch runs the batch, and then reports the mistake that came after it, if any.
func (c *conn) answerBatch(mistake error) {
	if c.run(c.batch); mistake != nil && !c.closing {
		c.out.Error("ERR " + mistake.Error())
		c.closing = true
	}
	clear(c.batch)
	c.batch = c.batch[:0]
}

// isSmallWrite reports whether the batch is one command that changes one key at once.
func (c *conn) isSmallWrite() bool {
	if len(c.batch) != 1 || c.closing || c.principal == nil || c.multi != nil || c.monitor != nil {
		return false
	}
	r := c.batch[0]
	return r.mode > reads && r.keys == one && !r.is(slow|stores) && c.server.db.Replica() == nil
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
		c.deadline = deadline
		_ = c.socket.SetReadDeadline(deadline) // a closed socket fails its next read anyway
	}
}

func (c *conn) stopReading() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stopped, c.deadline = true, time.Now()
	_ = c.socket.SetReadDeadline(c.deadline)
}

// replaceSocket goes on with another descriptor of the same connection.
func (c *conn) replaceSocket(s socket) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.socket, c.outbox = s, newOutbox(s, c.server.options.StallTime)
	if _ = s.SetReadDeadline(c.deadline); c.server.queries.Err() != nil {
		drop(s) // a shutdown in a hurry has dropped only the old one
	}
}

// hangUp ends the connection from another goroutine.
func (c *conn) hangUp() {
	c.mu.Lock()
	defer c.mu.Unlock()
	drop(c.socket)
}

func (c *conn) label(change func(*labels)) labels {
	c.mu.Lock()
	defer c.mu.Unlock()
	if change != nil {
		change(&c.labels)
	}
	return c.labels
}
