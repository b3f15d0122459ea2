package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/throngdb/throng/engine"
)

// Propose implements engine.Cluster.
func (n *Node) Propose(ctx context.Context, p engine.Proposal) (outcome engine.Outcome, err error) {
	if err := n.awaitMembership(ctx); err != nil {
		return outcome, err
	}
	// In the log, a request that waits for a missing shard would hold up all others.
	if p.NeedsAll {
		if err := n.awaitShards(ctx); err != nil {
			return outcome, err
		}
	}
	if err := n.stalled(ctx); err != nil { // so that the write is refused for good
		return outcome, err
	}
	defer func() {
		if errors.Is(err, engine.ErrNoSpace) {
			n.makeRoom(ctx)
		}
	}()
	kind, id, done := requestKind, n.newID(), make(chan engine.Outcome, 1)
	if p.Erases {
		kind = erasureKind
	}
	m, err := n.message(ctx, kind, id, p.Request, p.Size)
	if err != nil {
		return outcome, err
	}
	n.follower.outcomes.Store(id, done)
	defer n.follower.outcomes.Delete(id)
	position, err := n.append(ctx, m)
	if err == nil {
		outcome, err = n.awaitOutcome(ctx, position, done)
	}
	if err == nil { // Readers rely on the members to know all that was acknowledged.
		err = n.awaitMembership(ctx)
	}
	if err != nil {
		return outcome, fmt.Errorf("%w; the write may still be applied, so repeat it only with an idempotency key", err)
	}
	return outcome, nil
}

func (n *Node) awaitOutcome(ctx context.Context, position uint64, done <-chan engine.Outcome) (engine.Outcome, error) {
	for {
		select {
		case outcome := <-done:
			return outcome, nil
		case <-ctx.Done():
		case <-n.ctx.Done():
		case <-time.After(pingInterval):
			// The follower moves on just before it hands an outcome over.
			if n.position() >= position && n.pause(ctx, pingInterval) && len(done) == 0 {
				return engine.Outcome{}, unavailable("this node fell behind the log, and went on from a snapshot")
			}
			if err := n.stalled(ctx); err != nil {
				return engine.Outcome{}, err
			}
			continue
		}
		return engine.Outcome{}, n.interrupted(ctx)
	}
}

// stalled fails if the follower waits for the vote of a shard that is missing.
func (n *Node) stalled(ctx context.Context) error {
	if shard := int(n.follower.awaited.Load()); shard > 0 {
		return n.awaitShard(ctx, shard)
	}
	return nil
}

const markTime = 500 * time.Millisecond

// mark makes one attempt to take a position that follows all that has been applied anywhere.
func (n *Node) mark() (uint64, error) {
	m, err := n.message(n.ctx, requestKind, n.newID(), nil, 0)
	if err != nil {
		return 0, err
	}
	return within(n.ctx, markTime, func(ctx context.Context) (uint64, error) { return n.publish(ctx, m) })
}

// awaitMark waits until the node has applied all that is in the log now.
func (n *Node) awaitMark() error {
	position, err := n.mark()
	for err == nil && n.position() < position {
		if !n.pause(n.ctx, 5*time.Millisecond) {
			return n.Err()
		}
	}
	return err
}
