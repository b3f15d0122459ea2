package engine

import (
	"sync"
	"time"

	"github.com/throngdb/throng/engine/keys"
)

// keyLine gathers the changes of many callers into jobs with one Tx each. A job
// takes on more until the applier gets to it.
//
// Callers who each wait for a reply before they write again would fall into
// groups that take turns, and pay a sync for each group. So while the line is
// crowded with small changes, a job waits a moment for those of the last one.
type keyLine struct {
	mu    sync.Mutex
	open  *keyJob
	last  chan struct{} // the newest job's done
	crowd int           // how many callers the next job waits for
}

type keyJob struct {
	changes []func(*keys.Tx)
	awaited int           // how many changes close full
	full    chan struct{} // nil if it does not wait
	after   chan struct{} // the done of the job before
	done    chan struct{}
	logged  int // bytes
	err     error
}

const (
	// Fewer callers than minCrowd never wait, and none longer than crowdTime.
	minCrowd  = 8
	crowdTime = time.Millisecond
	// Nor is the last part in this many waited for, which can take the next job.
	stragglers = 10
	// Changes above smallChange bytes cost more to apply than to sync, so they
	// gain more from taking turns.
	smallChange = 128
)

// join adds a change to the open job. The caller who leads a job must run it.
func (l *keyLine) join(change func(*keys.Tx)) (k *keyJob, leads bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if leads = l.open == nil; leads {
		l.open = &keyJob{changes: make([]func(*keys.Tx), 0, l.crowd), after: l.last, done: make(chan struct{})}
		if l.last = l.open.done; l.crowd >= minCrowd {
			l.open.awaited, l.open.full = l.crowd-l.crowd/stragglers, make(chan struct{})
		}
	}
	k = l.open
	if k.changes = append(k.changes, change); len(k.changes) == k.awaited {
		close(k.full)
	}
	return k, leads
}

// awaitCrowd holds up only the job's own callers, and not the applier.
func (k *keyJob) awaitCrowd() {
	if k.full == nil {
		return
	}
	<-k.after
	select {
	case <-k.full:
	case <-time.After(crowdTime):
	}
}

// seal ends the joining of a job.
func (l *keyLine) seal(k *keyJob) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open == k {
		l.open = nil
	}
}

// finish lets a job's callers go.
func (l *keyLine) finish(k *keyJob) {
	l.seal(k) // in case it was refused unseen
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.crowd = len(k.changes); k.logged == 0 || k.logged > smallChange*len(k.changes) {
		l.crowd = 0
	} else if l.open != nil {
		l.crowd += len(l.open.changes)
	}
	close(k.done)
}
