package resp

import (
	"sync"
	"syscall"
	"time"
)

// maxBacklog is how many bytes of replies may wait for a client before its
// commands wait too.
const maxBacklog = 256 << 20

// outbox sends to a client without waiting for it. Many clients write a whole
// pipeline before they read, so a server that waited would never read the rest.
type outbox struct {
	socket socket
	stall  time.Duration

	// raw is nil under TLS. Otherwise send tries it first, through attempt.
	raw     syscall.RawConn
	attempt func(fd uintptr) bool
	unsent  []byte

	mu       sync.Mutex
	changed  sync.Cond
	backlog  []byte
	bytes    int // in the backlog or being written
	draining bool
	err      error
}

func newOutbox(socket socket, stall time.Duration) *outbox {
	o := &outbox{socket: socket, stall: stall}
	o.changed.L = &o.mu
	if plain, ok := socket.(syscall.Conn); ok {
		o.raw, _ = plain.SyscallConn() // fails only for a nil connection
	}
	o.attempt = func(fd uintptr) bool {
		o.unsent = o.unsent[writeSome(fd, o.unsent):]
		return true
	}
	return o
}

// send returns the failure of an earlier write, if any.
func (o *outbox) send(data []byte) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.bytes > maxBacklog && o.err == nil {
		o.changed.Wait()
	}
	if o.err == nil && !o.draining && o.raw != nil && len(data) > 0 {
		o.unsent = data
		o.err = o.raw.Write(o.attempt)
		data, o.unsent = o.unsent, nil
	}
	if o.err != nil || len(data) == 0 {
		return o.err
	}
	o.backlog, o.bytes = append(o.backlog, data...), o.bytes+len(data)
	if !o.draining {
		o.draining = true
		go o.drain()
	}
	return nil
}

func (o *outbox) drain() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for len(o.backlog) > 0 && o.err == nil {
		part := o.backlog[:min(len(o.backlog), 1<<20)]
		o.backlog = o.backlog[len(part):]
		o.mu.Unlock()
		_ = o.socket.SetWriteDeadline(time.Now().Add(o.stall))
		_, err := o.socket.Write(part)
		_ = o.socket.SetWriteDeadline(time.Time{})
		if err != nil {
			drop(o.socket) // so that the reader ends too
		}
		o.mu.Lock()
		o.bytes, o.err = o.bytes-len(part), err
		o.changed.Broadcast()
	}
	o.backlog, o.draining = nil, false
	o.changed.Broadcast()
}

func (o *outbox) isEmpty() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return !o.draining && o.err == nil
}

// close sends what is left and closes the socket.
func (o *outbox) close() {
	o.mu.Lock()
	for o.draining {
		o.changed.Wait()
	}
	o.mu.Unlock()
	_ = o.socket.Close()
}

// drop closes a socket from outside its connection's goroutine. Closing waits
// for that goroutine to leave a read, or under TLS for the client.
func drop(socket socket) { go socket.Close() }
