package cluster

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

// openPort opens the one that other nodes call. Unless told otherwise, they are
// sent to the address from which this node reaches NATS.
func (n *Node) openPort(ctx context.Context) (err error) {
	if n.identity, err = newIdentity(); err != nil {
		return err
	}
	host, _, err := net.SplitHostPort(n.nats.LocalAddr())
	if err != nil {
		return fmt.Errorf("cannot connect to NATS: %w", nats.ErrDisconnected)
	}
	if n.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", cmp.Or(n.options.PeerListen, net.JoinHostPort(host, "0"))); err != nil {
		return fmt.Errorf("cannot listen for other nodes: %w", err)
	}
	at := n.listener.Addr().(*net.TCPAddr)
	if !at.IP.IsUnspecified() {
		host = at.IP.String()
	}
	n.lineAddress = cmp.Or(n.options.PeerAddress, net.JoinHostPort(host, strconv.Itoa(at.Port)))
	if _, _, err := net.SplitHostPort(n.lineAddress); err != nil {
		return fmt.Errorf("other nodes need a host and a port to reach this one: %w", err)
	}
	return nil
}

// What needs no answer comes through NATS, on the subject node.NAME.TOPIC.
const (
	beatNow = "beat"
	hold    = "hold"
)

func (n *Node) topic(node, topic string) string { return n.subject("node." + node + "." + topic) }

// listen starts to hear other nodes.
func (n *Node) listen() error {
	n.run(n.acceptLines)
	n.run(n.sendPulses)
	_, err := n.nats.Subscribe(n.topic(n.name, "*"), func(m *nats.Msg) {
		switch m.Subject {
		case n.topic(n.name, beatNow):
			nudge(n.roster.wake)
		case n.topic(n.name, hold):
			go n.hold(m.Data)
		}
	})
	return err
}

func (n *Node) acceptLines() error {
	defer context.AfterFunc(n.ctx, func() { _ = n.listener.Close() })()
	settings := n.identity.expecting(n.isMembersKey)
	for n.ctx.Err() == nil {
		if conn, err := n.listener.Accept(); err == nil {
			n.running.Go(func() { n.serveLine(&servedLine{Conn: tls.Server(conn, settings)}) })
		} else {
			n.pause(n.ctx, retryPause) // for file descriptors, say
		}
	}
	return nil
}

// isMembersKey waits a little, since a node that has just started may be heard
// from before it is read about.
func (n *Node) isMembersKey(key string) bool {
	for start := time.Now(); ; {
		for _, p := range n.roster.view.Load().peers {
			if p.key == key {
				return true
			}
		}
		if time.Since(start) > pulse || !n.pause(n.ctx, retryPause/10) {
			return false
		}
	}
}

// servedLine is the end of a line that answers.
type servedLine struct {
	line
	end context.CancelFunc

	mu     sync.Mutex // guards isBusy, and is held while writing
	isBusy bool
}

func (n *Node) serveLine(l *servedLine) {
	var ctx context.Context
	ctx, l.end = context.WithCancel(n.ctx)
	defer l.end()
	context.AfterFunc(ctx, l.hangUp)
	if _, err := within(ctx, 2*replyTime, func(ctx context.Context) (any, error) { return nil, l.HandshakeContext(ctx) }); err != nil {
		return
	}
	n.served.Store(l, nil)
	defer n.served.Delete(l)
	for {
		question, err := l.read(0)
		if err != nil {
			return
		}
		l.mu.Lock()
		l.isBusy = true
		l.mu.Unlock()
		answer := n.serve(ctx, question)
		l.mu.Lock()
		// The caller reads only when it has done its own part, which can take any time.
		l.isBusy, err = false, l.write(answer, 0)
		if l.mu.Unlock(); err != nil {
			return
		}
	}
}

// sendPulses spares each call a timer. A pulse that fails ends work that nobody waits for.
func (n *Node) sendPulses() error {
	for n.pause(n.ctx, pulse) {
		for key := range n.served.Range {
			if l := key.(*servedLine); l.mu.TryLock() {
				if l.isBusy && l.write(newFrame(0), 0) != nil {
					l.end()
				}
				l.mu.Unlock()
			}
		}
	}
	return nil
}
