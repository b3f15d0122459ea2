package cluster

import (
	"context"
	"sync"
	"time"
)

// hunch is a read that has gone ahead without Sync, in the hope that this node's
// version is the latest. Every answer says how far its node was, so the hunch is
// proved by the rule that Sync goes by, in one round trip instead of two.
type hunch struct {
	version uint64
	// chosen is the replica to ask for each shard. The other peers are only pinged.
	chosen map[int]*peer
	heard  sync.Map // the peers that were no further than version
}

type hunchKey struct{}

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
	h := &hunch{version: n.replica.Version(), chosen: map[int]*peer{}}
	for shard := 1; shard <= n.options.Shards; shard++ {
		if replicas := v.replicas(shard); shard != n.options.Shard && len(replicas) > 0 {
			h.chosen[shard] = replicas[0]
		}
	}
	var pings sync.WaitGroup
	pingUnheard := func(chosen bool) {
		for _, p := range v.peers {
			if _, heard := h.heard.Load(p); !heard && (h.chosen[p.shard] == p) == chosen {
				pings.Go(func() {
					if state, ok := n.ping(p); ok {
						h.hear(p, state.version)
					}
				})
			}
		}
	}
	pingUnheard(false)
	err := read(context.WithValue(ctx, hunchKey{}, h))
	pingUnheard(true) // Not every read asks every shard.
	pings.Wait()
	for _, p := range v.peers {
		if _, heard := h.heard.Load(p); !heard {
			return false, nil
		}
	}
	return n.Ready() == nil, err
}

// hear takes nil for a read that is no hunch.
func (h *hunch) hear(p *peer, version uint64) {
	if h != nil && version <= h.version {
		h.heard.Store(p, true)
	}
}

func hunchOf(ctx context.Context) *hunch {
	h, _ := ctx.Value(hunchKey{}).(*hunch)
	return h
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
