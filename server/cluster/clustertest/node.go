package clustertest

import (
	"errors"
	"testing"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/server/auth"
	"github.com/throngdb/throng/server/cluster"
)

// Node is a node in the test's own process.
type Node struct {
	*cluster.Node
	DB       *engine.DB
	Accounts *auth.Accounts
	Dir      string
	t        testing.TB
}

// Open starts a node in a directory, and does not wait for it to join. A test
// may come between the database and the node.
func Open(t testing.TB, dir string, options cluster.Options, engineOptions engine.Options, between ...func(*engine.Shard)) (_ *Node, err error) {
	n := &Node{t: t, Dir: dir}
	options.Returning = engine.HoldsShard(dir)
	if n.Node, err = cluster.Connect(t.Context(), options); err != nil {
		return nil, err
	}
	t.Cleanup(n.Close)
	engineOptions.Create, engineOptions.Shard = true, n.Shard()
	for _, change := range between {
		change(engineOptions.Shard)
	}
	if n.DB, err = engine.Open(dir, engineOptions); err != nil {
		return nil, err
	}
	if n.Accounts, err = auth.Open(dir); err != nil {
		return nil, err
	}
	return n, n.Start(dir, n.DB, n.Accounts)
}

// Start is Open for a node that must join.
func Start(t testing.TB, dir string, options cluster.Options, engineOptions engine.Options, between ...func(*engine.Shard)) *Node {
	t.Helper()
	n, err := Open(t, dir, options, engineOptions, between...)
	must(t, err)
	must(t, n.Await())
	return n
}

// Await waits until the node has joined, or returns why it has stopped.
func (n *Node) Await() error {
	select {
	case <-n.Joined():
		return nil
	case <-n.Stopped():
		return n.Err()
	}
}

// Close stops the node and its database. It may be repeated.
func (n *Node) Close() {
	if n.Node.Close(); n.DB != nil {
		if err := n.DB.Close(); !errors.Is(err, engine.ErrClosed) {
			must(n.t, err)
		}
	}
}
