package resp

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/throngdb/throng/server/auth"
	"github.com/throngdb/throng/server/resp/frame"
)

// maxMonitorBytes is how far a monitor may fall behind before it is dropped,
// since no command may wait for one.
const maxMonitorBytes = 32 << 20

// monitor is a client that is shown every command.
type monitor struct {
	client    *conn
	principal *auth.Principal
	wake      chan struct{}
	done      sync.WaitGroup

	mu    sync.Mutex
	lines []byte
	ended bool
}

func (s *Server) changeMonitors(change func([]*monitor) []*monitor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := change(slices.Clone(*s.monitors.Load()))
	s.monitors.Store(&next)
}

func startMonitoring(c *conn, _ [][]byte) {
	if c.out.OK(); c.monitor != nil {
		return
	}
	m := &monitor{client: c, principal: c.principal, wake: make(chan struct{}, 1)}
	c.monitor = m
	c.server.changeMonitors(func(all []*monitor) []*monitor { return append(all, m) })
	c.flush()
	m.done.Go(m.forward)
}

func (c *conn) stopMonitoring() {
	m := c.monitor
	if m == nil {
		return
	}
	c.monitor = nil
	c.server.changeMonitors(func(all []*monitor) []*monitor {
		return slices.DeleteFunc(all, func(other *monitor) bool { return other == m })
	})
	m.mu.Lock()
	m.ended = true
	close(m.wake)
	m.mu.Unlock()
	m.done.Wait()
}

// announce shows a request to the monitors.
func (c *conn) announce(r request) {
	monitors := *c.server.monitors.Load()
	if len(monitors) == 0 || r.is(secret) {
		return
	}
	now := time.Now()
	line := fmt.Appendf(nil, "+%d.%06d [0 %s]", now.Unix(), now.Nanosecond()/1000, c.remote)
	for _, arg := range r.args {
		line = frame.AppendWord(append(line, ' '), arg[:min(len(arg), maxMonitorBytes/8)])
	}
	line = append(line, '\r', '\n')
	for _, m := range monitors {
		m.add(line)
	}
}

func (m *monitor) add(line []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.ended {
		return
	}
	if len(m.lines) > maxMonitorBytes {
		m.ended = true
		m.client.hangUp()
		return
	}
	m.lines = append(m.lines, line...)
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

func (m *monitor) forward() {
	for range m.wake {
		m.mu.Lock()
		lines := m.lines
		m.lines = nil
		m.mu.Unlock()
		p, err := m.client.server.options.Accounts.Refresh(m.principal)
		if err != nil || p != m.principal && !rulesOf(&p.Account).commands[byName["monitor"].index] || m.client.outbox.send(lines) != nil {
			m.client.hangUp()
			return
		}
		m.principal = p
	}
}
