package cluster

import (
	"context"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// A request that may take long, such as an import, is applied behind a veil, so
// that no read has to wait for it.
//
// No node shows it, or anything after it, before unveiledKey has reached its
// position. That key is set when all live nodes are ready to show it at once. So a
// node that is still at work can tell from the key alone, even with another node
// silent, that its version is the latest which anybody has seen.
const (
	unveiledKey = "unveiled"
	// checkedKey is written only to learn that unveiledKey has not changed.
	checkedKey = "checked"
)

// Veil implements engine.Cluster.
func (n *Node) Veil(position uint64) (unveil func() error) {
	start := time.Now()
	n.follower.veiled.Store(position)
	return func() error {
		// One node that is slow, or whose disk hangs, at most doubles the time for all.
		return n.unveil(position, time.Now().Add(time.Since(start)))
	}
}

// unveil returns once the node may show a position. It waits for the others until a deadline.
func (n *Node) unveil(position uint64, deadline time.Time) error {
	n.follower.ready.Store(position)
	for start := time.Now(); ; {
		var unveiled uint64
		revision, err := n.read(n.ctx, unveiledKey, &unveiled)
		if unveiled >= position {
			return nil
		}
		allReady := true
		for _, state := range n.pingAll() {
			if state.position >= position {
				return nil
			}
			allReady = allReady && state.ready >= position
		}
		if err == nil && (allReady || time.Now().After(deadline)) {
			if _, err := n.write(n.ctx, unveiledKey, position, revision); err == nil {
				return nil
			}
		}
		if !n.pause(n.ctx, min(time.Millisecond+time.Since(start)/4, retryPause)) {
			return n.Err()
		}
	}
}

// behindVeil returns the position of the request that the follower is applying behind one, or zero.
func (n *Node) behindVeil() uint64 {
	if veiled := n.follower.veiled.Load(); veiled > n.position() {
		return veiled
	}
	return 0
}

// isStillVeiled reports whether it is certain that no node had shown a position
// when it was called. A read of the key may be stale, but a conditional write is not.
func (n *Node) isStillVeiled(position uint64) (bool, error) {
	var unveiled uint64
	revision, err := n.read(n.ctx, unveiledKey, &unveiled)
	if err != nil || unveiled >= position {
		return false, err
	}
	keys := "$KV." + n.state.Bucket() + "."
	_, err = within(n.ctx, markTime, func(ctx context.Context) (*jetstream.PubAck, error) {
		return n.js.Publish(ctx, keys+checkedKey, nil, jetstream.WithRetryAttempts(0), jetstream.WithExpectLastSequenceForSubject(revision, keys+unveiledKey))
	})
	return err == nil, err
}
