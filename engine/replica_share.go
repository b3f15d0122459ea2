package engine

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"sync"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/wire"
)

// writeQueue lets the small writes that reach a node while one of its entries is
// on its way share the next entry, and so one sync of the log and one vote. They
// stand or fall together. If one is refused, each is proposed again by itself.
type writeQueue struct {
	mu      sync.Mutex
	waiting []*queuedWrite
	running bool
}

// A write of up to sharedBytes shares an entry with up to mostShared - 1 others.
const (
	sharedBytes = 2 << 10
	mostShared  = 200
)

type queuedWrite struct {
	ctx     context.Context
	request request // that it would have alone
	changes []byte

	written Written
	err     error
	done    chan struct{}
}

// errAlone tells a write to take an entry of its own.
var errAlone = errors.New("the write has not been applied with the others")

func needsOwnEntry(change Change) bool {
	switch change.(type) {
	case Add, *Add, Remove, *Remove, Set, *Set, Record, *Record:
		return false
	}
	return true
}

func (r *Replica) share(ctx context.Context, q request, changes []byte) (Written, error) {
	queue := &r.queues[0]
	if q.NeedsAll { // which must not make the others depend on all shards
		queue = &r.queues[1]
	}
	q.Caller = callerOf(scopeOf(ctx))
	w := &queuedWrite{ctx: ctx, request: q, changes: changes, done: make(chan struct{})}
	queue.mu.Lock()
	if queue.waiting = append(queue.waiting, w); !queue.running {
		queue.running = true
		go r.drain(queue)
	}
	queue.mu.Unlock()
	select {
	case <-w.done:
		return w.written, w.err
	case <-ctx.Done():
		return Written{}, ctx.Err()
	}
}

// next returns the writes for an entry, or none if the queue has stopped running.
func (queue *writeQueue) next() (group []*queuedWrite) {
	queue.mu.Lock()
	defer queue.mu.Unlock()
	for len(queue.waiting) > 0 && len(group) < mostShared {
		if w := queue.waiting[0]; w.ctx.Err() == nil {
			group = append(group, w)
		}
		queue.waiting[0], queue.waiting = nil, queue.waiting[1:]
	}
	queue.running = len(group) > 0
	return group
}

func (r *Replica) drain(queue *writeQueue) {
	for group := queue.next(); len(group) > 0; group = queue.next() {
		q := request{Kind: writesRequest}
		var body wire.Writer
		body.Len(len(group))
		for _, w := range group {
			if q.Agreed, q.NeedsAll = q.Agreed || w.request.Agreed, w.request.NeedsAll; w.request.Zones != nil {
				q.Zones = zoneRules{}
			}
			body.Texts(w.request.Caller.Patterns)
			body.Bool(w.request.Caller.CountsOnly)
			body.Text(string(w.request.Receipt))
			body.Bytes = append(body.Bytes, w.changes...)
		}
		written, err := propose[[]Written](context.Background(), r, q, bytes.NewReader(body.Bytes))
		if len(group) > 1 && isRefusal(err) {
			err = errAlone
		}
		for i, w := range group {
			if w.err = err; err == nil {
				w.written = written[i]
			}
			close(w.done)
		}
	}
}

// sharedWrite is one of an entry's.
type sharedWrite struct {
	caller  caller
	receipt *catalog.Receipt
	changes []Change
}

func decodeWrites(in *wire.Reader) (writes []*sharedWrite) {
	for range in.Len() {
		writes = append(writes, &sharedWrite{caller{in.Texts(), in.Bool()}, decodeReceipt([]byte(in.Text())), decodeChanges(in)})
	}
	return writes
}

// errRepeats keeps an entry of nothing but repeats from making a version.
var errRepeats = errors.New("all writes have been applied before")

func (r *Replica) applyWrites(ctx context.Context, entry []byte, writes []*sharedWrite) (o Outcome, err error) {
	written := make([]Written, len(writes))
	_, err = r.db.applier.submit(ctx, &job{entry: entry, debt: len(writes) * entryCost, apply: func(c *catalog.Catalog) error {
		verdict := errRepeats
		for i, w := range writes {
			if repeat := (job{receipt: w.receipt}); repeat.repeats(c) {
				if written[i].Version = repeat.version; repeat.err != nil {
					return repeat.err
				}
				written[i].Erased, _ = binary.Uvarint([]byte(repeat.receipt.Reply))
				continue
			}
			written[i], verdict = r.applyShared(c, w)
			if o.namesErased = o.namesErased || written[i].Erased > 0; verdict != nil {
				break
			}
		}
		return verdict
	}})
	if o.reply = written; errors.Is(err, errRepeats) {
		return o, nil
	}
	return o, err
}

func (r *Replica) applyShared(c *catalog.Catalog, w *sharedWrite) (Written, error) {
	scope, err := r.scope(w.caller)
	if err != nil {
		return Written{}, err
	}
	kept, skipped, err := withoutErased(c, w.changes)
	if err != nil {
		return Written{}, err
	}
	done := Written{Version: r.ballot.position, Erased: uint64(skipped)}
	if w.receipt != nil {
		w.receipt.Version, w.receipt.Reply = done.Version, string(binary.AppendUvarint(nil, done.Erased))
		c.Receipts.Add(w.receipt)
	}
	return done, applyWithin(scope, c, kept)
}
