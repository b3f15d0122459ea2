package cluster

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"
)

// member is a node's line in the roster.
//
// The roster is one key in JetStream, which every node rewrites a few times in a
// lease, and only if nobody else has in between. Sync relies on two rules:
//
//   - A node completes no call unless its lease runs and all others know it.
//   - A node is struck off only by one that has seen it silent for a whole lease.
type member struct {
	Shard                int
	Address, Incarnation string
	// LineAddress is where other nodes call it, and Key what they know it by.
	LineAddress, Key string
	// Seen is the revision that the node had read when it last wrote, and Since
	// the one that it was added to.
	Seen, Since uint64
}

const (
	rosterKey = "roster"
	// reconnectTime is how long a node fails to renew its lease before it tries another NATS server.
	reconnectTime = 2 * time.Second
)

type roster struct {
	view atomic.Pointer[view]
	// doubts counts the times that a node may have left with knowledge that the
	// remaining ones lack.
	doubts atomic.Uint64
	wake   chan struct{}

	// Only the goroutine that beats uses the rest.
	revision uint64
	written  bool
}

// view is the roster as this node knows it. It is immutable.
type view struct {
	peers []*peer   // all but this node, by shard and name
	until time.Time // when this node stops being a member
}

// peer is another member.
type peer struct {
	name, address    string
	lineAddress, key string
	shard            int
	idle             idleLines
	silent           atomic.Bool   // it has not answered lately
	isSought         atomic.Bool   // it is silent, and a ping is on its way
	isFull           atomic.Bool   // at its last ping
	version          atomic.Uint64 // at its last answer
	read             atomic.Uint64 // of the log, at its last ping

	seen   uint64 // as in its line, which changes with each beat
	seenAt time.Time
}

// beat keeps the node a member.
func (n *Node) beat() error {
	for failing, joined := time.Duration(0), false; ; {
		start, wait := time.Now(), n.charter.Lease/10
		switch isMember, err := n.renew(); {
		case errors.Is(err, errTwin):
			return err
		case err != nil:
			wait = rand.N(retryPause)
			// Its NATS server may be cut off from the others, and would then swallow its votes.
			if failing += time.Since(start) + wait; failing > reconnectTime {
				n.options.Log.Warn("cannot renew the node's membership", "error", err)
				_, failing = n.nats.ForceReconnect(), 0
			}
		case !isMember:
			failing, wait = 0, 2*retryPause
		default:
			if failing = 0; !joined {
				joined = true
				close(n.joined)
			}
		}
		select {
		case <-time.After(wait):
		case <-n.roster.wake:
		case <-n.ctx.Done():
			return nil
		}
	}
}

var errTwin = errors.New("another node runs on a copy of this node's directory; give each node its own, empty one")

func (n *Node) renew() (isMember bool, _ error) {
	r, members := &n.roster, map[string]member{}
	revision, err := n.read(n.ctx, rosterKey, &members)
	if err != nil {
		return false, err
	} else if revision < r.revision {
		return false, errors.New("the NATS server is behind")
	}
	own, listed := members[n.name]
	if listed && r.written && own.Incarnation != n.incarnation {
		return false, errTwin
	} else if !listed {
		own.Since = revision
		r.doubts.Add(1)
	}
	r.revision = revision
	peers := n.learn(members)
	maps.DeleteFunc(members, func(name string, _ member) bool {
		return name != n.name && time.Since(peers[name].seenAt) > n.charter.Lease
	})
	members[n.name] = member{n.options.Shard, n.address, n.incarnation, n.lineAddress, n.identity.key, revision, own.Since}
	sent := time.Now()
	if r.revision, err = n.write(n.ctx, rosterKey, members, revision); err != nil {
		r.revision = revision
		return false, err
	}
	r.written, isMember = true, true
	n.learn(members)
	for name, m := range members {
		knowsNode := name == n.name || m.Seen > own.Since
		if isMember = isMember && knowsNode; !knowsNode || name != n.name && own.Key != n.identity.key {
			_ = n.nats.Publish(n.topic(name, beatNow), nil)
		}
	}
	if _, err := n.LoadAccounts(n.ctx, n.accounts); err != nil { // or a revoked token could outlast the lease
		return false, err
	}
	if isMember { // The margin allows for clocks that run at different rates.
		r.view.Store(&view{r.view.Load().peers, sent.Add(n.charter.Lease * 9 / 10)})
	}
	return isMember, nil
}

// learn makes a roster the node's view, and returns its peers.
func (n *Node) learn(members map[string]member) map[string]*peer {
	old, peers := n.roster.view.Load(), map[string]*peer{}
	for _, p := range old.peers {
		m, listed := members[p.name]
		if listed && m.Key == p.key {
			peers[p.name] = p
			continue
		}
		if p.idle.hangUp(); !listed {
			n.roster.doubts.Add(1)
			n.options.Log.Info("a node has left the cluster", "node", p.name)
		}
	}
	for name, m := range members {
		if name == n.name {
			continue
		} else if peers[name] == nil {
			peers[name] = &peer{name: name, address: m.Address, lineAddress: m.LineAddress, key: m.Key, shard: m.Shard}
		}
		if p := peers[name]; p.seen != m.Seen || p.seenAt.IsZero() {
			p.seen, p.seenAt = m.Seen, time.Now()
		}
	}
	n.roster.view.Store(&view{slices.SortedFunc(maps.Values(peers), comparePeers), old.until})
	return peers
}

// leave spares the others the wait for the lease of a node that has stopped.
func (n *Node) leave() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	for n.roster.written && ctx.Err() == nil && n.nats.IsConnected() {
		members := map[string]member{}
		revision, err := n.read(ctx, rosterKey, &members)
		if err == nil && members[n.name].Incarnation == n.incarnation {
			delete(members, n.name)
			_, err = n.write(ctx, rosterKey, members, revision)
		}
		if err == nil {
			for name := range members {
				_ = n.nats.Publish(n.topic(name, beatNow), nil)
			}
			return
		}
		time.Sleep(rand.N(retryPause))
	}
}

// Ready returns nil if the node can answer calls, as far as it knows.
func (n *Node) Ready() error {
	switch until := n.roster.view.Load().until; {
	case n.ctx.Err() != nil:
		return n.interrupted(n.ctx)
	case until.IsZero():
		return unavailable("this node is catching up")
	case time.Now().After(until):
		return unavailable("this node has lost touch with the cluster")
	}
	return nil
}

// awaitMembership gives a node that has been paused the moment that it needs.
func (n *Node) awaitMembership(ctx context.Context) error {
	for start := time.Now(); ; {
		err := n.Ready()
		if err == nil || n.roster.view.Load().until.IsZero() || time.Since(start) > shardPatience || !n.pause(ctx, retryPause) {
			return err
		}
	}
}
