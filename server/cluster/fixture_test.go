package cluster_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/server/cluster"
	"github.com/throngdb/throng/server/cluster/clustertest"
)

// chunk is the first ID of the second shard.
const chunk = 1 << 20

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err, kind error, message string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) || !strings.Contains(err.Error(), message) {
		t.Fatalf("got the error %v, want %q of the kind %v", err, message, kind)
	}
}

// eventually waits for as long as the test may run.
func eventually(condition func() bool) {
	for !condition() {
		time.Sleep(10 * time.Millisecond)
	}
}

// fixture is a NATS server for a cluster of two shards.
type fixture struct {
	*testing.T
	nats    *clustertest.Server
	options cluster.Options
}

func newFixture(t *testing.T) *fixture { return newFixtureWith(t, "") }

func newFixtureWith(t *testing.T, natsSettings string) *fixture {
	t.Parallel()
	nats := clustertest.StartServer(t, "always", natsSettings)
	return &fixture{t, nats, cluster.Options{URL: nats.URL(), Monitors: []string{nats.Monitor}, Shards: 2, Lease: 2 * time.Second}}
}

func (f *fixture) open(dir string, shard int) (*clustertest.Node, error) {
	options := f.options
	options.Shard = shard
	n, err := clustertest.Open(f, dir, options, engine.Options{})
	if err != nil {
		return nil, err
	}
	return n, n.Await()
}

func (f *fixture) startIn(dir string, shard int) *clustertest.Node {
	f.Helper()
	n, err := f.open(dir, shard)
	must(f, err)
	return n
}

func (f *fixture) start(shard int) *clustertest.Node { return f.startIn(f.TempDir(), shard) }

func (f *fixture) add(n *clustertest.Node, tag string, ids ...any) {
	f.Helper()
	_, err := n.DB.Write(f.Context(), engine.Add{Tag: tag, IDs: strings.Fields(fmt.Sprintln(ids...)), Create: true})
	must(f, err)
}

func (f *fixture) wantCount(n *clustertest.Node, expression string, want uint64) {
	f.Helper()
	if got, err := n.DB.Count(f.Context(), expression); err != nil || got != want {
		f.Fatalf("%s counts %d (%v), want %d", expression, got, err, want)
	}
}

// jetStream is the operator's own connection.
func (f *fixture) jetStream() jetstream.JetStream {
	conn, err := nats.Connect(f.nats.URL())
	must(f, err)
	f.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	must(f, err)
	return js
}

func (f *fixture) log() jetstream.Stream {
	log, err := f.jetStream().Stream(f.Context(), "throng_log")
	must(f, err)
	return log
}
