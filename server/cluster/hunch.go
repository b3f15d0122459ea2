package cluster

import (
	"context"
	"slices"
	"sync"
	"time"
)

// hunch is a read that has gone ahead without Sync, in the hope that this node's
// version is the latest. Every answer says how far its node was, so the hunch is
// proved by the rule that Sync goes by, in one round trip instead of two.
type hunch struct {
	context.Context
	version uint64
	// chosen is the replica to ask for each shard, from 1. The other peers are only pinged.
	chosen []*peer

	mu      sync.Mutex
	unheard []*peer // that are not known to be at version or before it
}

type hunchKey struct{}

// Value implements context.Context.
func (h *hunch) Value(key any) any {
	if key == (hunchKey{}) {
		return h
	}
	return h.Context.Value(key)
}

func hunchOf(ctx context.Context) *hunch {
	h, _ := ctx.Value(hunchKey{}).(*hunch)
	return h
}

// Read calls read on a node that has every write that any caller has seen. It may
// call it twice, and only the last call counts.
func (n *Node) Read(ctx context.Context, read func(context.Context) error) error {
	if start := time.Now(); start.UnixNano() > n.syncs.waryUntil.Load() {
		if proved, err := n.tryHunch(ctx, read); proved {
			return err
		}
		// While writes keep coming, little work is done twice.
		n.syncs.waryUntil.Store(time.Now().Add(min(20*time.Since(start), time.Second)).UnixNano())
	}
	if err := n.Sync(ctx); err != nil {
		return err
	}
	return read(ctx)
}

func (n *Node) tryHunch(ctx context.Context, read func(context.Context) error) (proved bool, _ error) {
	v, last, _, ok := n.trustedView()
	if !ok || n.position() < last.position {
		return false, nil
	}
	h := &hunch{Context: ctx, version: n.replica.Version(), chosen: make([]*peer, n.options.Shards+1), unheard: slices.Clone(v.peers)}
	for shard := 1; shard <= n.options.Shards; shard++ {
		if replicas := v.replicas(shard, h.version); shard != n.options.Shard && len(replicas) > 0 {
			h.chosen[shard] = replicas[0]
		}
	}
	pings := n.sendPings(v.peers, func(p *peer) bool { return h.chosen[p.shard] != p })
	err := read(h)
	// Not every read asks every shard.
	pings = append(pings, n.sendPings(h.unheard, func(p *peer) bool { return h.chosen[p.shard] == p })...)
	for i := range pings {
		n.hearPing(h, &pings[i])
	}
	return len(h.unheard) == 0 && n.Ready() == nil, err
}

// hear takes nil for a read that is no hunch.
func (h *hunch) hear(p *peer, version uint64) {
	if h != nil && version <= h.version {
		h.mu.Lock()
		defer h.mu.Unlock()
		if i := slices.Index(h.unheard, p); i >= 0 {
			h.unheard = slices.Delete(h.unheard, i, i+1)
		}
	}
}

// first moves the replica that was chosen to the front.
func (h *hunch) first(replicas []*peer) []*peer {
	for i, p := range replicas {
		if h != nil && h.chosen[p.shard] == p {
			replicas[0], replicas[i] = p, replicas[0]
		}
	}
	return replicas
}
