package queue

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// Ticket is the context of one query. Its Err may block, so call that only from
// goroutines that work for the query and hold nothing that others need.
type Ticket struct {
	parent context.Context
	queue  *Queue
	start  time.Time
	limit  time.Duration
	// ending has the timer and the channel, which a light query does without.
	ending atomic.Pointer[ending]

	mu          sync.Mutex    // guards the rest, and is held while waiting for a turn
	asked, used time.Duration // when Err was last called, and how much of the slice is gone
	heavy       bool          // it is in the queue
	hasTurn     bool
	resting     bool
	admitted    bool // it has rested, so a full queue no longer refuses it
}

type ending struct {
	context.Context
	cancel context.CancelCauseFunc
}

func (t *Ticket) needEnding() *ending {
	if e := t.ending.Load(); e != nil {
		return e
	}
	ctx, cancel := context.WithCancelCause(t.parent)
	if t.limit > 0 {
		cause := fmt.Errorf("%w: the query ran for %v, which is this server's limit for a call without a deadline", context.DeadlineExceeded, t.limit)
		var stop context.CancelFunc
		ctx, stop = context.WithDeadlineCause(ctx, t.start.Add(t.limit), cause)
		_ = stop // cancel covers it
	}
	if !t.ending.CompareAndSwap(nil, &ending{ctx, cancel}) {
		cancel(nil)
	}
	return t.ending.Load()
}

func (t *Ticket) context() context.Context {
	if e := t.ending.Load(); e != nil {
		return e
	}
	return t.parent
}

// Deadline implements context.Context.
func (t *Ticket) Deadline() (time.Time, bool) { return t.needEnding().Deadline() }

// Done implements context.Context.
func (t *Ticket) Done() <-chan struct{} { return t.needEnding().Done() }

// Value implements context.Context.
func (t *Ticket) Value(key any) any { return t.context().Value(key) }

// Err waits for the query's turn, if it needs one. Where the queue itself has
// ended the query, context.Cause says why.
func (t *Ticket) Err() error {
	now := time.Since(t.start)
	if t.limit > 0 && now >= t.limit {
		<-t.Done()
	} else if now >= t.queue.slice/5 {
		t.takeTurn()
	}
	return t.context().Err()
}

func (t *Ticket) takeTurn() {
	t.mu.Lock()
	defer t.mu.Unlock()
	// A long gap may mean that the thread was put aside, and a few of those must
	// not make a light query heavy.
	now := time.Since(t.start)
	gap := now - t.asked
	if !t.heavy {
		gap = min(gap, t.queue.slice/10)
	}
	t.used, t.asked = t.used+gap, now
	if t.resting || t.used < t.queue.slice {
		if t.hasTurn {
			runtime.Gosched() // to whatever light query is waiting for this core
		}
		return
	}
	e := t.needEnding()
	if t.admitted && !t.heavy {
		t.queue.heavy.Add(1)
	} else if !t.heavy {
		if err := t.queue.join(); err != nil {
			e.cancel(err)
			return
		}
	}
	t.heavy = true
	t.endTurn()
	select {
	case t.queue.turns <- struct{}{}:
		t.hasTurn, t.used, t.asked = true, 0, time.Since(t.start)
	case <-e.Done():
	}
}

func (t *Ticket) endTurn() {
	if t.hasTurn {
		<-t.queue.turns
		t.hasTurn = false
	}
}

// Rest leaves the queue while the query waits for its client.
func (t *Ticket) Rest() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.endTurn()
	if t.heavy {
		t.queue.heavy.Add(-1)
	}
	t.heavy, t.resting = false, true
}

// Resume follows Rest, and starts a fresh slice.
func (t *Ticket) Resume() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.resting, t.admitted, t.used = false, true, 0
}

// Close ends the query. It returns err or, if the queue ended the query, the reason.
func (t *Ticket) Close(err error) error {
	if e := t.ending.Load(); e != nil {
		if err != nil && e.Err() != nil {
			err = context.Cause(e)
		}
		e.cancel(nil)
	}
	t.Rest()
	return err
}
