package cluster

import (
	"context"
	"encoding/binary"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// Status is the cluster as one node sees it.
type Status struct {
	Name   string
	Shards int
	Nodes  []NodeStatus
	// Log is nil while JetStream does not answer.
	Log *LogStatus
}

// NodeStatus describes a member. One that is not Live has no numbers.
type NodeStatus struct {
	Name, Address string
	Shard         int
	Live          bool
	// Users is how many its shard holds, and Lag how many entries of the log it has yet to apply.
	Version, Users, Lag uint64
	// Bytes is the memory that its data takes when all of it is loaded.
	Bytes uint64
}

// LogStatus describes the log.
type LogStatus struct {
	Entries, Bytes uint64
	// Copies is on how many NATS servers it is.
	Copies int
}

// Status asks the other nodes and JetStream how they are.
func (n *Node) Status(ctx context.Context) Status {
	status, end := Status{Name: n.options.Name, Shards: n.options.Shards}, uint64(0)
	if stream, err := within(ctx, time.Second, func(ctx context.Context) (jetstream.Stream, error) {
		return n.js.Stream(ctx, n.log.CachedInfo().Config.Name)
	}); err == nil {
		info := stream.CachedInfo()
		status.Log, end = &LogStatus{info.State.Msgs, info.State.Bytes, info.Config.Replicas}, info.State.LastSeq
	}
	v, self := n.roster.view.Load(), &peer{name: n.name, address: n.address, shard: n.options.Shard}
	states := n.pingView(v)
	states[self] = n.nodeState()
	for _, p := range slices.SortedFunc(slices.Values(append(slices.Clip(v.peers), self)), comparePeers) {
		node := NodeStatus{Name: p.name, Address: p.address, Shard: p.shard}
		if state, ok := states[p]; ok {
			node.Live, node.Version, node.Users, node.Lag = true, state.version, state.users, max(end, state.position)-state.position
		}
		if p == self {
			node.Bytes = n.bytes()
		} else if node.Live {
			answer, err := n.ask(ctx, p, bytesQuestion, 0, nil)
			node.Bytes, _ = binary.Uvarint(answer)
			node.Live = err == nil
		}
		status.Nodes = append(status.Nodes, node)
	}
	return status
}

// FewestReplicas returns how many live nodes the weakest shard has, as far as this one knows.
func (n *Node) FewestReplicas() int {
	v := n.roster.view.Load()
	fewest := len(v.replicas(n.options.Shard, 0)) + 1
	for shard := 1; shard <= n.options.Shards; shard++ {
		if shard != n.options.Shard {
			fewest = min(fewest, len(v.replicas(shard, 0)))
		}
	}
	return fewest
}

// Lag returns how many entries of the log some node has read that this one has yet to apply.
func (n *Node) Lag() uint64 {
	position := n.position()
	end := max(position, n.follower.published.Load())
	for _, p := range n.roster.view.Load().peers {
		end = max(end, p.read.Load())
	}
	return end - position
}

func (n *Node) bytes() (all uint64) {
	for name := range n.db.Current().Names("") {
		all += name.Bytes
	}
	return all
}
