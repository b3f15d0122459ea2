package exec

import (
	"os"
	"runtime"
	"sync"
	"syscall"
	"time"
)

// A process whose cores are all counting notices its sockets only every ten
// milliseconds, and the system lets a waking thread wait for several. So a long
// job pauses for a few microseconds now and then, and small calls get through.
const (
	firstPause = time.Millisecond
	pauseEvery = 500 * time.Microsecond
)

// pauser decides when one goroutine of a job pauses.
type pauser struct {
	start time.Time
	due   time.Duration
}

func newPauser() pauser { return pauser{time.Now(), firstPause} }

func (p *pauser) pauseIfDue() {
	began := time.Since(p.start)
	if began < p.due {
		return
	}
	pollNetwork()
	runtime.Gosched()
	giveWay()
	// Whoever took long is no small call, and gets no more than a fair share.
	ended := time.Since(p.start)
	p.due = ended + max(pauseEvery, ended-began)
}

var poll struct {
	sync.Mutex
	reader syscall.RawConn
	writer *os.File
}

// pollNetwork has the runtime look at the sockets. It does that only when it has
// nothing to run, so this goroutine waits for a byte that it sends to itself.
func pollNetwork() {
	if !poll.TryLock() {
		return
	}
	defer poll.Unlock()
	if poll.writer == nil {
		reader, writer, err := os.Pipe()
		if err != nil {
			return
		}
		poll.writer = writer
		poll.reader, _ = reader.SyscallConn() // it fails only for a nil file
	}
	sent, token := false, []byte{0}
	_ = poll.reader.Read(func(fd uintptr) (done bool) {
		if !sent {
			_, err := poll.writer.Write(token)
			sent = true
			return err != nil
		}
		n, _ := syscall.Read(int(fd), token)
		return n == 1
	})
}
