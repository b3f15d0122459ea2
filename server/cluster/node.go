// Package cluster makes a database one node of a cluster on NATS JetStream.
//
// JetStream orders the writes in one stream, the log, which every node applies.
// Its key-value store holds the roster of nodes and the accounts, and a second
// stream the snapshots and whatever is too large for the log. Nodes ask each other
// about their shards directly, on lines that stay open.
//
// Nothing here uses a JetStream consumer to follow the log, and a read normally
// does not involve JetStream at all: both would stand still for the seconds in
// which NATS elects a leader.
package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/renameio/v2"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/server/auth"
)

// Options configure Connect. It needs URL, Shard, Shards, and Monitors or Synced.
type Options struct {
	// URL lists NATS servers, with commas between them.
	URL string
	// Credentials is a NATS credentials file, and CA a PEM file of certificates to trust.
	Credentials, CA string
	// Monitors lists the HTTP monitoring addresses of the NATS servers, where their
	// sync_interval can be read.
	Monitors []string
	// Synced is the operator's word, in place of Monitors, that it is "always".
	Synced bool
	// PeerListen is where the node listens for the others. Empty means a free port
	// at the address from which it reaches NATS. PeerAddress is where they find
	// it, if that is elsewhere.
	PeerListen, PeerAddress string
	// Name keeps clusters in one NATS account apart. Empty means "throng".
	Name string
	// Returning says that the node's directory holds a shard already. Such a node founds no cluster.
	Returning bool
	// Shard counts from 1 up to Shards.
	Shard, Shards int
	// Lease is how long a node stays a member without being heard. Zero means 20
	// seconds, which outlasts an election in NATS. All nodes take the first one's.
	Lease time.Duration
	// LogBytes is how far the log grows, at least, before snapshots let it be
	// trimmed. Zero means 256 MiB.
	LogBytes int64
	Log      *slog.Logger
}

// Node is one process's part in a cluster.
type Node struct {
	options Options
	charter charter
	nats    *nats.Conn
	js      jetstream.JetStream
	log     jetstream.Stream
	state   jetstream.KeyValue
	parcels jetstream.Stream

	// name stays with the directory, and incarnation with the process.
	name, incarnation string
	address           string
	lastID            atomic.Uint64
	db                *engine.DB
	replica           *engine.Replica
	accounts          *auth.Accounts

	identity    identity
	listener    net.Listener
	lineAddress string
	served      sync.Map // has each *servedLine as a key

	follower   follower
	roster     roster
	syncs      syncs
	keeperWake chan struct{}

	ctx     context.Context // ends with the reason why the node has stopped
	stop    context.CancelCauseFunc
	running sync.WaitGroup
	joined  chan struct{} // closed when the node first becomes a member
}

var errClosed = errors.New("the node is stopping")

// Connect reaches the cluster, or founds it. Open the database with the node's
// Shard, and then Start the node.
func Connect(ctx context.Context, options Options) (*Node, error) {
	options.Name, options.Lease = cmp.Or(options.Name, "throng"), cmp.Or(options.Lease, 20*time.Second)
	options.LogBytes, options.Log = cmp.Or(options.LogBytes, 256<<20), cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	n := &Node{options: options, incarnation: rand.Text()[:12], joined: make(chan struct{}), keeperWake: make(chan struct{}, 1)}
	n.ctx, n.stop = context.WithCancelCause(context.Background())
	n.roster.wake = make(chan struct{}, 1)
	n.roster.view.Store(new(view))
	n.roster.doubts.Add(1) // about whoever leaves before its first look
	n.follower.applied.Store(new(applied))
	n.syncs.lastMark.Store(new(lastMark))
	if err := n.connect(ctx); err != nil {
		n.Close()
		return nil, err
	}
	return n, nil
}

// Shard returns what the node's database must be opened with.
func (n *Node) Shard() *engine.Shard {
	return &engine.Shard{Index: n.options.Shard - 1, Count: n.options.Shards, ClusterID: n.charter.ID, Secret: n.charter.Secret, Cluster: n}
}

// ShowAt says, before Start, where the node serves. Only the status uses that.
func (n *Node) ShowAt(address net.Addr) {
	n.address = address.String()
	if tcp, ok := address.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		host, _ := os.Hostname()
		n.address = net.JoinHostPort(host, strconv.Itoa(tcp.Port))
	}
}

// Start has the node catch up and then join, in the background. The database in
// dir must stay open until Close returns.
func (n *Node) Start(dir string, db *engine.DB, accounts *auth.Accounts) (err error) {
	if n.name, err = nameOf(dir); err != nil {
		return err
	}
	n.db, n.replica, n.accounts = db, db.Replica(), accounts
	if err := n.shareAccounts(); err != nil {
		return err
	}
	n.follower.applied.Store(&applied{n.replica.Version(), db.Current()})
	n.run(n.follow)
	n.run(func() error {
		// An earlier incarnation may have shown versions that the disk lacks.
		for n.awaitMark() != nil && n.ctx.Err() == nil {
			n.pause(n.ctx, retryPause)
		}
		if err := n.listen(); err != nil {
			return err
		}
		n.run(n.watchPeers)
		n.run(n.keep)
		n.run(n.compareReplicas)
		return n.beat()
	})
	return nil
}

func nameOf(dir string) (string, error) {
	path := filepath.Join(dir, "node")
	name, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		name = []byte(rand.Text()[:10])
		err = renameio.WriteFile(path, name, 0o600, renameio.WithTempDir(dir))
	}
	return string(name), err
}

// run starts work that lasts as long as the node. If it fails, the node stops.
func (n *Node) run(work func() error) {
	n.running.Go(func() {
		if err := work(); err != nil {
			n.stop(err)
		}
	})
}

// Joined is closed once the node has caught up and answers calls.
func (n *Node) Joined() <-chan struct{} { return n.joined }

// Stopped is closed when the node cannot go on, and Err then says why.
func (n *Node) Stopped() <-chan struct{} { return n.ctx.Done() }

// Err returns why the node has stopped, or nil.
func (n *Node) Err() error { return context.Cause(n.ctx) }

// Close leaves the cluster. It may be repeated.
func (n *Node) Close() {
	n.stop(errClosed)
	n.running.Wait()
	if n.nats != nil {
		n.leave()
		n.nats.Close()
	}
	if n.listener != nil {
		_ = n.listener.Close()
	}
	for _, p := range n.roster.view.Load().peers {
		p.idle.hangUp()
	}
}

func (n *Node) newID() string {
	return n.incarnation + strconv.FormatUint(n.lastID.Add(1), 36)
}

// subject returns one that no other cluster uses.
func (n *Node) subject(rest string) string { return n.options.Name + "." + rest }

func unavailable(format string, args ...any) error {
	return fmt.Errorf("%w: %s", engine.ErrUnavailable, fmt.Sprintf(format, args...))
}

func nudge(wake chan struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
