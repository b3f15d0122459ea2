// Package queue keeps heavy queries from starving light ones.
//
// Nobody can tell beforehand which is which, so every query starts at once and
// runs for one slice of time. That is all that most need, and they pay for
// nothing but the clock. One that needs more joins a bounded queue, whose
// members take turns at as many slices as there are cores.
//
// The engine asks its context for Err between chunks, and that is where a query
// waits for its turn: a Ticket is the context to run a query in.
package queue

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"
)

// ErrOverloaded is the refusal of work that there is no room for at present.
var ErrOverloaded = errors.New("the server is overloaded")

const defaultSlice = 25 * time.Millisecond

// Queue is shared by all queries of one server.
type Queue struct {
	slice time.Duration
	size  int64
	heavy atomic.Int64
	// turns holds an item for each heavy query that is running. A channel serves
	// its blocked senders in order, which makes the turns go round.
	turns chan struct{}
}

// New returns a queue for size heavy queries, of which cores run at a time.
func New(cores, size int) *Queue {
	return &Queue{slice: defaultSlice, size: int64(size), turns: make(chan struct{}, cores)}
}

// Heavy returns how many queries are in the queue, running or waiting.
func (q *Queue) Heavy() int { return int(q.heavy.Load()) }

// Start returns the context for one query, which must be closed. Unless limit is
// zero, the query ends after that long.
func (q *Queue) Start(ctx context.Context, limit time.Duration) *Ticket {
	return &Ticket{parent: ctx, queue: q, start: time.Now(), limit: limit}
}

func (q *Queue) join() error {
	if q.heavy.Add(1) > q.size {
		q.heavy.Add(-1)
		return fmt.Errorf("%w: its queue holds %d heavy queries already, so try again later", ErrOverloaded, q.size)
	}
	return nil
}
