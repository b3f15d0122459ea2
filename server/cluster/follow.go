package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/throngdb/throng/engine"
)

// follower is the state of the one goroutine that applies the log.
type follower struct {
	reader reader
	// backlog is what was read while waiting for votes, which are also in votes by their IDs.
	backlog []*entry
	votes   map[string]*entry

	applied   atomic.Pointer[applied]
	uncut     atomic.Int64  // bytes since the last cut
	awaited   atomic.Int64  // the shard, from 1, whose vote holds everything up
	veiled    atomic.Uint64 // the last position that was begun behind a veil
	ready     atomic.Uint64 // and the last that waited only to be shown
	published atomic.Uint64 // the highest position that this node has appended at
	outcomes  sync.Map      // from the ID of an entry of this node's to its chan engine.Outcome
}

// applied is how far the follower is. Not every entry makes a version.
type applied struct {
	position uint64
	version  *engine.Version
}

// entryOverhead is about what NATS stores beside an entry's data.
const entryOverhead = 150

func (n *Node) position() uint64 { return n.follower.applied.Load().position }

func (n *Node) follow() error {
	f := &n.follower
	f.reader = reader{Node: n, announced: make(chan *nats.Msg, 512), next: n.position() + 1, behind: true, idle: time.NewTimer(idlePoll)}
	f.votes = map[string]*entry{}
	if _, err := n.nats.ChanSubscribe(n.subject("logged.>"), f.reader.announced); err != nil {
		return err
	}
	// The node may have stopped between storing its version and showing it.
	if err := n.unveil(n.position(), time.Now()); err != nil {
		return err
	}
	for {
		err := n.applyNext()
		if errors.Is(err, errTrimmed) {
			err = n.skipToSnapshot(err)
		}
		if err != nil {
			return fmt.Errorf("cannot follow the log past %d: %w", n.position(), err)
		}
	}
}

func (n *Node) applyNext() (err error) {
	f := &n.follower
	var e *entry
	if len(f.backlog) > 0 {
		e, f.backlog[0], f.backlog = f.backlog[0], nil, f.backlog[1:]
		delete(f.votes, e.id)
	} else if e, err = f.reader.read(); err != nil {
		return err
	}
	data, size, err := n.open(e)
	var outcome engine.Outcome
	if err == nil && (e.kind == requestKind || e.kind == erasureKind) && size > 0 {
		outcome, err = n.replica.Apply(n.ctx, e.position, data)
	}
	if err != nil {
		return err
	}
	f.applied.Store(&applied{e.position, n.db.Current()})
	if f.uncut.Add(size + entryOverhead); e.kind == cutKind {
		f.uncut.Store(0)
		nudge(n.keeperWake)
	}
	if waiting, ok := f.outcomes.LoadAndDelete(e.id); ok {
		waiting.(chan engine.Outcome) <- outcome
	}
	return nil
}

const votePrefix = "vote/"

// Vote implements engine.Cluster. The first of a shard's replicas to vote speaks for it.
func (n *Node) Vote(ctx context.Context, position uint64, round int, own []byte) ([][]byte, error) {
	f := &n.follower
	defer f.awaited.Store(0)
	idOf := func(shard int) string { return fmt.Sprint(votePrefix, position, "/", round, "/", shard) }
	// Meanwhile the log is read, where another replica's vote may make this one needless.
	if id := idOf(n.options.Shard); f.votes[id] == nil {
		voting, counted := context.WithCancel(ctx)
		defer counted()
		n.running.Go(func() { n.cast(voting, id, own) })
	}
	votes := make([][]byte, n.options.Shards)
	for i := range votes {
		id := idOf(i + 1)
		for f.awaited.Store(int64(i + 1)); f.votes[id] == nil; {
			e, err := f.reader.read()
			if err != nil {
				return nil, err
			}
			if f.backlog = append(f.backlog, e); e.kind == voteKind && f.votes[e.id] == nil {
				f.votes[e.id] = e
			}
		}
		data, _, err := n.open(f.votes[id])
		if err == nil {
			votes[i], err = io.ReadAll(data)
		}
		if err != nil {
			return nil, err
		}
	}
	return votes, nil
}

func (n *Node) cast(ctx context.Context, id string, vote []byte) {
	for {
		m, err := n.message(ctx, voteKind, id, bytes.NewReader(vote), int64(len(vote)))
		if err == nil {
			_, err = n.append(ctx, m)
		}
		if err == nil || !n.pause(ctx, retryPause) {
			return
		}
	}
}
