package cluster

import (
	"cmp"
	"context"
	"encoding/binary"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	// pingInterval is also how long a node has to answer before it counts as silent.
	pingInterval = 250 * time.Millisecond
	// shardPatience is how long a call waits for a shard without a live replica.
	// A node whose NATS server has failed is back within that.
	shardPatience = 3 * time.Second
)

// A node hears these on the subject node.NAME.TOPIC.
const (
	ping    = "ping"
	beatNow = "beat"
	hold    = "hold"
	call    = "call"
)

func (n *Node) listen() error {
	_, err := n.nats.Subscribe(n.subject("node."+n.name+".*"), func(m *nats.Msg) {
		switch topic := m.Subject[strings.LastIndexByte(m.Subject, '.')+1:]; {
		case n.ctx.Err() != nil:
		case topic == ping:
			_ = m.Respond(n.nodeState().encode())
		case topic == beatNow:
			nudge(n.roster.wake)
		case topic == hold:
			go n.hold(m.Data)
		case topic == call:
			go n.converse(m)
		}
	})
	return err
}

// nodeState is the answer to a ping.
type nodeState struct{ version, position, users uint64 }

func (n *Node) nodeState() nodeState {
	v := n.db.Current()
	return nodeState{v.Number(), n.position(), v.KnownUsers()}
}

func (s nodeState) encode() []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, [3]uint64{s.version, s.position, s.users})
	return data
}

// ping notes whether the peer is silent.
func (n *Node) ping(p *peer) (_ nodeState, ok bool) {
	var words [3]uint64
	m, err := n.nats.Request(n.subject("node."+p.name+"."+ping), nil, pingInterval)
	if err == nil {
		_, err = binary.Decode(m.Data, binary.LittleEndian, words[:])
	}
	p.silent.Store(err != nil)
	p.position.Store(words[1])
	return nodeState{words[0], words[1], words[2]}, err == nil
}

// pingAll returns the states of the peers that answer.
func (n *Node) pingAll(v *view) map[*peer]nodeState {
	var mu sync.Mutex
	var pings sync.WaitGroup
	states := make(map[*peer]nodeState, len(v.peers))
	for _, p := range v.peers {
		pings.Go(func() {
			if state, ok := n.ping(p); ok {
				mu.Lock()
				defer mu.Unlock()
				states[p] = state
			}
		})
	}
	pings.Wait()
	return states
}

// watchPeers notices a silent peer before a call has to, and its return. It also
// settles doubts while JetStream is there, since a read might come when it is not.
func (n *Node) watchPeers() error {
	for n.pause(n.ctx, pingInterval) {
		v, last, doubts, _ := n.trustedView()
		if n.pingAll(v); doubts != last.doubts && n.Ready() == nil {
			n.nextRound()
		}
	}
	return nil
}

func (v *view) hasSilent() bool {
	for _, p := range v.peers {
		if p.silent.Load() {
			return true
		}
	}
	return false
}

// replicas returns the peers of a shard that are not silent, in a random order.
func (v *view) replicas(shard int) (live []*peer) {
	for _, p := range v.peers {
		if p.shard == shard && !p.silent.Load() {
			live = append(live, p)
		}
	}
	rand.Shuffle(len(live), func(i, j int) { live[i], live[j] = live[j], live[i] })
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
	for start := time.Now(); shard != n.options.Shard && len(n.roster.view.Load().replicas(shard)) == 0; {
		if time.Since(start) > shardPatience {
			return n.missing(shard)
		} else if !n.pause(ctx, retryPause) {
			return n.interrupted(ctx)
		}
	}
	return nil
}

func (n *Node) missing(shard int) error {
	return unavailable("shard %d/%d has no live replica", shard, n.options.Shards)
}

// Hold implements engine.Cluster.
func (n *Node) Hold(version uint64) {
	for name := range n.roster.view.Load().peers {
		_ = n.nats.Publish(n.subject("node."+name+"."+hold), binary.AppendUvarint(nil, version))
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

func (v *view) sortedPeers() []*peer { return slices.SortedFunc(maps.Values(v.peers), comparePeers) }

func comparePeers(a, b *peer) int { return cmp.Or(a.shard-b.shard, strings.Compare(a.name, b.name)) }
