package cluster

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// syncs lets the reads that arrive during one round share the next.
type syncs struct {
	mu      sync.Mutex
	next    *round
	running bool

	lastMark  atomic.Pointer[lastMark]
	waryUntil atomic.Int64 // of a hunch, in Unix nanoseconds
}

// lastMark is the latest that a round has made. It settles the roster's doubts up to then.
type lastMark struct{ position, doubts uint64 }

// trustedView returns the members, and whether it is enough to ask them all how far they are.
func (n *Node) trustedView() (v *view, last *lastMark, doubts uint64, ok bool) {
	// In this order, since a node leaves the view only after the doubts have grown.
	v, doubts, last = n.roster.view.Load(), n.roster.doubts.Load(), n.syncs.lastMark.Load()
	veiled := n.behindVeil() // The mark may lie further than it need.
	return v, last, doubts, doubts == last.doubts && (veiled == 0 || veiled > last.position) && !v.hasSilent() && time.Now().Before(v.until)
}

// round finds out how far a node must be for a read.
type round struct {
	version, position uint64
	veiled            uint64 // what the follower had behind a veil when the round began
	err               error
	done              chan struct{}
}

// Sync implements engine.Cluster.
//
// Whatever a caller has seen, some member has applied. So if all members say how
// far they are, the furthest is far enough, and JetStream need not have a leader.
// If one does not answer, or has left, a mark in the log is far enough instead, or
// else the position before a veil that has not been lifted.
func (n *Node) Sync(ctx context.Context) error {
	if err := n.awaitMembership(ctx); err != nil {
		return err
	}
	r, err := n.awaitRound(ctx)
	for pause, checked := 50*time.Microsecond, time.Now(); err == nil; pause = min(2*pause, retryPause) {
		switch veiled := n.behindVeil(); {
		case n.replica.Version() < r.version:
			_, _ = within(ctx, pingInterval, func(ctx context.Context) (any, error) { return nil, n.replica.Await(ctx, r.version) })
		case n.position() >= r.position:
			return nil
		case veiled > r.veiled: // The follower has come to it on its way to the mark.
			r, err = n.awaitRound(ctx)
		default:
			n.pause(ctx, pause)
		}
		if err = cmp.Or(err, n.interrupted(ctx)); err == nil && time.Since(checked) >= pingInterval {
			err, checked = n.stalled(ctx), time.Now()
		}
	}
	return err
}

func (n *Node) awaitRound(ctx context.Context) (*round, error) {
	r := n.nextRound()
	select {
	case <-r.done:
		return r, r.err
	case <-ctx.Done():
		return r, ctx.Err()
	}
}

func (n *Node) nextRound() *round {
	s := &n.syncs
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next == nil {
		s.next = &round{done: make(chan struct{})}
	}
	if !s.running {
		s.running = true
		go n.runRounds()
	}
	return s.next
}

func (n *Node) runRounds() {
	for s := &n.syncs; ; {
		s.mu.Lock()
		r := s.next
		s.next, s.running = nil, r != nil
		s.mu.Unlock()
		if r == nil {
			return
		}
		r.veiled = n.behindVeil()
		r.version, r.err = n.furthest()
		r.position = s.lastMark.Load().position
		close(r.done)
	}
}

// furthest returns the latest version of any member, or else makes a mark.
func (n *Node) furthest() (version uint64, _ error) {
	for start := time.Now(); ; {
		v, _, doubts, ok := n.trustedView()
		if ok {
			states := n.pingView(v)
			for _, state := range states {
				version = max(version, state.version)
			}
			if len(states) == len(v.peers) {
				return version, nil
			}
		}
		switch position, err := n.bound(); {
		case err == nil:
			n.syncs.lastMark.Store(&lastMark{position, doubts})
			return 0, nil
		case time.Since(start) > n.charter.patience():
			return 0, unavailable("neither all nodes nor JetStream answer: %v", err)
		case !n.pause(n.ctx, retryPause):
			return 0, n.interrupted(n.ctx)
		}
	}
}

// bound makes one attempt to find a position after which no node has shown anything.
func (n *Node) bound() (uint64, error) {
	if veiled := n.behindVeil(); veiled > 0 {
		if isVeiled, err := n.isStillVeiled(veiled); isVeiled || err != nil {
			return veiled - 1, err
		}
	}
	return n.mark()
}
