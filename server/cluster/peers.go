package cluster

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/throngdb/throng/engine"
)

const (
	// pingInterval is also how long a node has to answer before it counts as silent.
	pingInterval = 250 * time.Millisecond
	// shardPatience is how long a call waits for a shard without a live replica.
	// A node whose NATS server has failed is back within that.
	shardPatience = 3 * time.Second
)

// nodeState is the answer to a ping.
type nodeState struct {
	version, position, users uint64
	// ready is the last position behind a veil that the node could show at once.
	ready uint64
	// read is how far it has the log, which is past its position while it waits for votes.
	read uint64
	// full is 1 if its disk is below the reserve.
	full uint64
}

func (n *Node) nodeState() nodeState {
	v := n.db.Current()
	s := nodeState{v.Number(), n.position(), v.KnownUsers(), n.follower.ready.Load(), n.follower.reader.end(), 0}
	if n.db.Writable() != nil {
		s.full = 1
	}
	return s
}

func (s nodeState) encode() (data []byte) {
	for _, word := range []uint64{s.version, s.position, s.users, s.ready, s.read, s.full} {
		data = binary.LittleEndian.AppendUint64(data, word)
	}
	return data
}

// sendPings pings the peers that are picked, unless they are silent. Each of the calls is for hearPing.
func (n *Node) sendPings(peers []*peer, isPicked func(*peer) bool) (calls []call) {
	for _, p := range peers {
		if isPicked(p) && !p.silent.Load() {
			calls = append(calls, n.send(p, frameOf(stateQuestion, 0, nil)))
		}
	}
	return calls
}

// hearPing notes whether the peer is silent.
func (n *Node) hearPing(ctx context.Context, c *call) (state nodeState, ok bool) {
	data, err := n.hear(ctx, c, pingInterval)
	if err != nil {
		return state, false
	}
	word := func(i int) uint64 { return binary.LittleEndian.Uint64(data[8*i:]) }
	state = nodeState{word(0), word(1), word(2), word(3), word(4), word(5)}
	c.peer.isFull.Store(state.full == 1)
	c.peer.read.Store(state.read)
	c.peer.silent.Store(false)
	return state, true
}

// pingAll returns the states of the peers that answer. It leaves out those that are silent already.
func (n *Node) pingAll() map[*peer]nodeState { return n.pingView(n.roster.view.Load()) }

func (n *Node) pingView(v *view) map[*peer]nodeState {
	states := make(map[*peer]nodeState, len(v.peers))
	for _, c := range n.sendPings(v.peers, func(*peer) bool { return true }) {
		if state, ok := n.hearPing(n.ctx, &c); ok {
			states[c.peer] = state
		}
	}
	return states
}

// watchPeers notices a silent peer before a call has to, and its return. It also
// settles doubts while JetStream is there, since a read might come when it is not.
func (n *Node) watchPeers() error {
	for n.pause(n.ctx, pingInterval) {
		v, last, doubts, _ := n.trustedView()
		for _, p := range v.peers {
			if p.silent.Load() && !p.isSought.Swap(true) { // which can take a second
				n.running.Go(func() {
					defer p.isSought.Store(false)
					c := n.send(p, frameOf(stateQuestion, 0, nil))
					n.hearPing(n.ctx, &c)
				})
			}
		}
		if n.pingView(v); doubts != last.doubts && n.Ready() == nil {
			n.nextRound()
		}
	}
	return nil
}

func (v *view) hasSilent() bool {
	return slices.ContainsFunc(v.peers, func(p *peer) bool { return p.silent.Load() })
}

// replicas returns the peers of a shard that are not silent, in a random order,
// but first one that is known to have reached a version.
func (v *view) replicas(shard int, version uint64) (live []*peer) {
	first, _ := slices.BinarySearchFunc(v.peers, shard, func(p *peer, shard int) int { return p.shard - shard })
	for _, p := range v.peers[first:] {
		if p.shard != shard {
			break
		} else if !p.silent.Load() {
			live = append(live, p)
		}
	}
	rand.Shuffle(len(live), func(i, j int) { live[i], live[j] = live[j], live[i] })
	if i := slices.IndexFunc(live, func(p *peer) bool { return p.version.Load() >= version }); i > 0 {
		live[0], live[i] = live[i], live[0]
	}
	return live
}

// leads reports whether this node comes first by name among the live ones of its
// shard, or of all. That only spares work: it does no harm if two think so.
func (n *Node) leads(all bool) bool {
	for _, p := range n.roster.view.Load().peers {
		if (all || p.shard == n.options.Shard) && p.name < n.name && !p.silent.Load() {
			return false
		}
	}
	return n.Ready() == nil
}

// awaitShard waits a little for a shard to have a live replica.
func (n *Node) awaitShard(ctx context.Context, shard int) error {
	for start := time.Now(); shard != n.options.Shard && len(n.roster.view.Load().replicas(shard, 0)) == 0; {
		if time.Since(start) > shardPatience {
			return n.missing(shard)
		} else if !n.pause(ctx, retryPause) {
			return n.interrupted(ctx)
		}
	}
	return nil
}

func (n *Node) awaitShards(ctx context.Context) (err error) {
	for shard := 1; err == nil && shard <= n.options.Shards; shard++ {
		err = n.awaitShard(ctx, shard)
	}
	return err
}

// Room implements engine.Cluster.
func (n *Node) Room() error {
	for _, p := range n.roster.view.Load().peers {
		if p.isFull.Load() && !p.silent.Load() {
			return fmt.Errorf("%w on node %s of shard %d/%d; drop data or free some space there", engine.ErrNoSpace, p.name, p.shard, n.options.Shards)
		}
	}
	return nil
}

func (n *Node) missing(shard int) error {
	return unavailable("shard %d/%d has no live replica", shard, n.options.Shards)
}

// Hold implements engine.Cluster.
func (n *Node) Hold(version uint64) {
	for _, p := range n.roster.view.Load().peers {
		_ = n.nats.Publish(n.topic(p.name, hold), binary.AppendUvarint(nil, version))
	}
}

func (n *Node) hold(message []byte) {
	version, _ := binary.Uvarint(message)
	ctx, cancel := context.WithTimeout(n.ctx, time.Minute)
	defer cancel()
	if n.replica.Await(ctx, version) == nil {
		n.replica.Hold(version)
	}
}

func comparePeers(a, b *peer) int { return cmp.Or(a.shard-b.shard, strings.Compare(a.name, b.name)) }
