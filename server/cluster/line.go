package cluster

import (
	"context"
	"crypto/tls"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"slices"
	"sync"
	"time"
)

// A line is a TLS connection from one node to another. It carries one call at a
// time, so the goroutine that asks also reads the answer, and the one that reads
// a question also answers it: a call wakes nobody else.
//
// A frame is its length in eight bytes, and then its data. Until it has the answer,
// a node sends an empty frame at every pulse. So the work can take any time, and
// still either side notices within a second that the other has gone.
type line struct {
	*tls.Conn
	length [lengthBytes]byte
}

const (
	lengthBytes = 8
	pulse       = 250 * time.Millisecond
	replyTime   = time.Second
	// mostIdle is how many lines to one peer stay open without a call.
	mostIdle = 64
)

// newFrame returns one to append that much data to.
func newFrame(size int) []byte { return make([]byte, lengthBytes, lengthBytes+size) }

// write fails if a piece takes longer than limit. Zero is no limit.
func (l *line) write(frame []byte, limit time.Duration) error {
	binary.LittleEndian.PutUint64(frame, uint64(len(frame)-lengthBytes))
	for piece := range slices.Chunk(frame, pieceBytes) {
		l.allow(l.SetWriteDeadline, limit)
		if _, err := l.Write(piece); err != nil {
			return err
		}
	}
	return nil
}

// read returns the next frame's data, with a limit like that of write.
func (l *line) read(limit time.Duration) ([]byte, error) {
	l.allow(l.SetReadDeadline, limit)
	if _, err := io.ReadFull(l, l.length[:]); err != nil {
		return nil, err
	}
	data := make([]byte, binary.LittleEndian.Uint64(l.length[:]))
	for piece := range slices.Chunk(data, pieceBytes) {
		if len(data) > pieceBytes {
			l.allow(l.SetReadDeadline, limit)
		}
		if _, err := io.ReadFull(l, piece); err != nil {
			return nil, err
		}
	}
	return data, nil
}

func (l *line) allow(setDeadline func(time.Time) error, limit time.Duration) {
	if limit > 0 {
		_ = setDeadline(time.Now().Add(limit)) // A closed line fails in what follows.
	}
}

// hangUp says no goodbye, which could wait for a peer that does not read.
func (l *line) hangUp() { _ = l.NetConn().Close() }

// idleLines are those to one peer that have no call.
type idleLines struct {
	mu    sync.Mutex
	lines []*line
}

// take returns the line that was used last, whose goroutine is warmest, or nil.
func (idle *idleLines) take() (l *line) {
	idle.mu.Lock()
	defer idle.mu.Unlock()
	if last := len(idle.lines) - 1; last >= 0 {
		l, idle.lines = idle.lines[last], idle.lines[:last]
	}
	return l
}

func (idle *idleLines) put(l *line) {
	idle.mu.Lock()
	defer idle.mu.Unlock()
	if len(idle.lines) == mostIdle {
		l.hangUp()
	} else {
		idle.lines = append(idle.lines, l)
	}
}

func (idle *idleLines) hangUp() {
	for l := idle.take(); l != nil; l = idle.take() {
		l.hangUp()
	}
}

var errSilent = errors.New("the node does not answer")

// call is a question that has been sent. Either receive or drop must follow.
type call struct {
	peer *peer
	line *line // nil if it could not be sent, or is over
}

func (n *Node) send(p *peer, frame []byte) call {
	l := p.idle.take()
	if l == nil {
		dialer := tls.Dialer{NetDialer: &net.Dialer{Timeout: replyTime}, Config: n.identity.expecting(func(key string) bool { return key == p.key })}
		conn, err := dialer.DialContext(n.ctx, "tcp", p.lineAddress)
		if err != nil {
			n.lose(p, err)
			return call{peer: p}
		}
		l = &line{Conn: conn.(*tls.Conn)}
	}
	c := call{p, l}
	if err := l.write(frame, replyTime); err != nil {
		c.drop()
		n.lose(p, err)
	}
	return c
}

// receive fails with errSilent if the peer says nothing for as long as limit.
func (n *Node) receive(ctx context.Context, c *call, limit time.Duration) ([]byte, error) {
	defer c.drop()
	for c.line != nil {
		switch answer, err := c.line.read(limit); {
		case err != nil:
			c.drop()
			n.lose(c.peer, err)
		case len(answer) > 0:
			c.peer.idle.put(c.line)
			c.line = nil
			return answer, nil
		default:
			if err := n.interrupted(ctx); err != nil {
				return nil, err
			}
		}
	}
	return nil, errSilent
}

// drop ends a call that is still open, and with it the peer's work.
func (c *call) drop() {
	if c.line != nil {
		c.line.hangUp()
		c.line = nil
	}
}

// lose takes a peer for silent until it answers a ping.
func (n *Node) lose(p *peer, cause error) {
	if p.idle.hangUp(); !p.silent.Swap(true) && n.ctx.Err() == nil {
		n.options.Log.Warn("a node does not answer", "node", p.name, "shard", p.shard, "peer_address", p.lineAddress, "error", cause)
	}
}
