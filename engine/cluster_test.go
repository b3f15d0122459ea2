package engine_test

import (
	"testing"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/server/cluster"
	"github.com/throngdb/throng/server/cluster/clustertest"
)

func init() {
	engine.OpenCluster = func(t *testing.T) ([]*engine.DB, func(int, bool) *engine.DB) {
		nats, nodes := clustertest.StartServer(t, "always", ""), make([]*clustertest.Node, 3)
		start := func(i int, wipe bool) *engine.DB {
			dir := t.TempDir()
			if nodes[i] != nil {
				if nodes[i].Close(); !wipe {
					dir = nodes[i].Dir
				}
			}
			// Nodes must agree whatever their memory, and the log is trimmed all the time.
			nodes[i] = clustertest.Start(t, dir, cluster.Options{URL: nats.URL(), Synced: true, Shard: i + 1, Shards: len(nodes), LogBytes: 64 << 10},
				engine.Options{Memory: []int64{0, 1 << 20, 8 << 20}[i], ResultCache: int64(i) << 20})
			return nodes[i].DB
		}
		return []*engine.DB{start(0, true), start(1, true), start(2, true)}, start
	}
}
