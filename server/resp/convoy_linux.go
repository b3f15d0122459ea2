package resp

import (
	"os"
	"runtime"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/throngdb/throng/engine/keys"
)

// convoy serves, on one goroutine, the connections that keep sending one small
// write at a time. With a goroutine each and a quick disk, waking threads would
// take longer than the writes.
//
// In each round it reads the commands that have arrived, commits them together
// and replies. A member that sends anything else, or falls silent, goes back to
// its own goroutine.
type convoy struct {
	mu      sync.Mutex
	members map[int32]*member // by descriptor; nil unless the goroutine runs
	poller  int
	resumes time.Time // nobody joins before
}

// member is a connection whose socket the convoy has taken over. It is a copy
// of the descriptor, since the runtime would wake a thread for each arrival on its own.
type member struct {
	*conn
	source socketReader
	heard  time.Time
	writes int
	// mistake is what ended the reading of the batch that it leaves with.
	mistake error
	left    chan struct{}
}

const (
	// A connection joins after some such writes in a row: at first few, and twice
	// as many after each ride of under worthwhile writes. It leaves after silence.
	firstStreak, longestStreak = 4, 4096
	worthwhile                 = 64
	silence                    = 10 * time.Millisecond
	// One core answers about this many while the disk syncs a few times.
	maxMembers = 128
	// With commits this slow, it is better for all writers to wait for the same one.
	slowCommit = time.Millisecond
	slowPause  = time.Second
)

// ride has the convoy serve c, if it will. It returns once c is on its own again
// and has answered all that was read.
func (v *convoy) ride(c *conn) {
	m := v.join(c)
	if c.streak = 0; m == nil {
		return
	}
	if <-m.left; m.writes < worthwhile {
		c.wariness = min(2*c.wariness+firstStreak, longestStreak)
	} else {
		c.wariness = 0
	}
	c.replaceSocket(os.NewFile(m.source.fd, "client"))
	c.answerBatch(m.mistake)
	c.flush()
}

func (c *conn) wantsRide() bool { return c.streak >= firstStreak+c.wariness && !c.closing }

func (v *convoy) join(c *conn) *member {
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(v.members) >= maxMembers || time.Now().Before(v.resumes) || runtime.GOMAXPROCS(0) == 1 || !c.outbox.isEmpty() {
		return nil
	}
	if v.members == nil {
		poller, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
		if err != nil {
			return nil
		}
		v.poller, v.members = poller, map[int32]*member{}
		c.server.running.Go(func() { (&rounds{convoy: v, server: c.server}).run() })
	}
	fd := -1
	if c.outbox.raw.Control(func(own uintptr) { fd, _ = unix.FcntlInt(own, unix.F_DUPFD_CLOEXEC, 0) }) != nil || fd < 0 {
		return nil
	}
	if unix.EpollCtl(v.poller, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(fd)}) != nil {
		_ = unix.Close(fd)
		return nil
	}
	_ = c.socket.Close()
	m := &member{conn: c, source: socketReader{fd: uintptr(fd)}, heard: time.Now(), left: make(chan struct{})}
	v.members[int32(fd)] = m
	return m
}

// rounds is the state of the convoy's goroutine.
type rounds struct {
	*convoy
	server  *Server
	events  [maxMembers]unix.EpollEvent
	arrived []*member
	group   []*member // have a command for the next commit
	held    []*member // have a reply to send during it
	pace    time.Duration
}

func (r *rounds) run() {
	for swept := time.Now(); ; {
		r.gather()
		now := time.Now()
		if len(r.group) > 0 {
			r.commit(now)
		} else {
			r.sendHeld()
		}
		if ends := r.pace > slowCommit || r.server.isStopping(); ends || now.Sub(swept) >= silence {
			if swept = now; r.sweep(now, ends) {
				return
			}
		}
	}
}

// gather reads from the members that have sent something.
func (r *rounds) gather() {
	// A call that cannot block spares the scheduler its bookkeeping.
	found, _, errno := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(r.poller), uintptr(unsafe.Pointer(&r.events)), maxMembers, 0, 0, 0)
	n := int(found)
	if (errno != 0 || n == 0) && len(r.held) == 0 {
		n, _ = unix.EpollWait(r.poller, r.events[:], int(silence.Milliseconds()))
	} else if errno != 0 {
		n = 0
	}
	r.arrived, r.group = r.arrived[:0], r.group[:0]
	r.mu.Lock()
	for _, event := range r.events[:max(n, 0)] {
		r.arrived = append(r.arrived, r.members[event.Fd])
	}
	r.mu.Unlock()
	for _, m := range r.arrived {
		if len(m.out.Bytes) > 0 {
			continue // its last reply is still held
		}
		m.closing = m.in.Fill(&m.source) != nil
		if m.batch, _, m.mistake = m.read(m.batch[:0]); m.mistake == nil && m.isSmallWrite() {
			r.group = append(r.group, m)
		} else {
			r.dismiss(m)
		}
	}
}

// commit runs the group's commands and sends most of the replies. The rest give
// this goroutine something to do while the disk takes the next group.
func (r *rounds) commit(now time.Time) {
	ran := false
	err := r.server.db.UpdateKeysHere(func(tx *keys.Tx) {
		ran = true
		for _, m := range r.group {
			m.stretch = m.batch
			m.runAll(tx)
		}
	}, r.sendHeld)
	r.pace += (min(time.Since(now), 2*slowCommit) - r.pace) / 16
	r.sendHeld()
	for i, m := range r.group {
		m.tx, m.stretch, m.spelling, m.heard, m.writes = nil, nil, nil, now, m.writes+1
		if ran {
			m.batch = m.batch[:0]
		}
		switch {
		case err != nil && ran:
			m.void(0, err)
			r.dismiss(m)
		case err != nil || m.closing:
			r.dismiss(m)
		case len(r.group)-i > min(len(r.group)/2, maxHeld):
			r.send(m)
		default:
			r.held = append(r.held, m)
		}
	}
}

// maxHeld replies take about as long to send as a quick disk takes for a write.
const maxHeld = 6

func (r *rounds) sendHeld() {
	for _, m := range r.held {
		r.send(m)
	}
	r.held = r.held[:0]
}

func (r *rounds) send(m *member) {
	reply := m.out.Bytes
	sent := writeSome(m.source.fd, reply)
	if m.out.Bytes = reply[:copy(reply, reply[sent:])]; sent < len(reply) {
		r.dismiss(m)
	}
}

// sweep dismisses the silent members, or all, and reports whether the convoy has ended.
func (r *rounds) sweep(now time.Time, all bool) (ended bool) {
	r.sendHeld()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range r.members {
		if all || now.Sub(m.heard) >= silence {
			r.dismissLocked(m)
		}
	}
	if r.pace > slowCommit {
		r.resumes = now.Add(slowPause)
	}
	if ended = len(r.members) == 0; ended {
		r.members, _ = nil, unix.Close(r.poller)
	}
	return ended
}

func (r *rounds) dismiss(m *member) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.dismissLocked(m)
}

func (r *rounds) dismissLocked(m *member) {
	_ = unix.EpollCtl(r.poller, unix.EPOLL_CTL_DEL, int(m.source.fd), nil) // it is there
	delete(r.members, int32(m.source.fd))
	close(m.left)
}
