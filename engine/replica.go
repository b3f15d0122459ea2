package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/google/renameio/v2"

	"github.com/throngdb/throng/engine/internal/catalog"
)

// ErrUnavailable is a call that a cluster cannot answer now, for want of a shard or its log.
var ErrUnavailable = errors.New("the cluster is unavailable")

// ErrNotClustered is a call that only a single machine can answer.
var ErrNotClustered = errors.New("a cluster cannot do this")

// Shard makes a database one replica of a part of a cluster's data. It still
// answers for all of the data, with the help of the others.
type Shard struct {
	// Index counts from 0.
	Index, Count int
	// ClusterID tells this cluster from any other, and Secret signs its page tokens.
	ClusterID, Secret string
	Cluster           Cluster
}

// Cluster is how a replica reaches the others. To the engine, it carries only bytes.
type Cluster interface {
	// Propose appends a request to the log, and returns what this replica's Apply made of it.
	Propose(context.Context, Proposal) (Outcome, error)
	// Vote returns every shard's vote in one round on the request at a position.
	// The answer is the same for every replica, whenever it asks.
	Vote(ctx context.Context, position uint64, round int, own []byte) ([][]byte, error)
	// Sync waits until this replica has every write that any caller has seen.
	Sync(context.Context) error
	// Ask has a replica of a shard Answer a question, once it has reached a version.
	Ask(ctx context.Context, shard int, version uint64, question []byte) ([]byte, error)
	// AskAll is Ask for every other shard, by its index. It calls meanwhile while they work.
	AskAll(ctx context.Context, version uint64, question []byte, meanwhile func() error) ([][]byte, error)
	// Veil says that the request at a position may take long. The replica shows
	// neither it nor anything after it until it has called unveil, with success.
	Veil(position uint64) (unveil func() error)
	// Room fails if another node is known to be short of disk space.
	Room() error
	// Hold has the other replicas Hold a version.
	Hold(version uint64)
	// Purge waits until erased users have left the log, the snapshots and the replicas.
	Purge(context.Context) error
}

// Proposal is a request on its way to the log.
type Proposal struct {
	Request io.Reader
	Size    int64
	// NeedsAll is set if it cannot be applied without votes from all shards.
	NeedsAll bool
	// Erases is set if the log, up to and including it, names erased users.
	Erases bool
}

// Replica is the side of a database that its Cluster drives.
//
// Every write is a request in the cluster's log. Each replica applies all of them
// in order, with the code of a single machine, and keeps only its shard's part.
// A version's number is its request's position, so the replica needs no log of
// its own: it resumes after its last checkpoint.
//
// A read is asked of one replica of each shard, at one version, and merged.
type Replica struct {
	db      *DB
	dir     string
	options Shard
	shard   *catalog.Shard
	recent  recentVersions
	scopes  sync.Map // from a caller's encoding to its *Scope

	queues [2]writeQueue // of small writes, without and with a vote

	ballot ballot              // of the request that is being applied
	zones  map[string]sentZone // by the latest request that named each
}

// Replica returns nil unless the database was opened as a Shard.
func (db *DB) Replica() *Replica { return db.replica }

// Sync waits until Current has every write that any node of the cluster has
// acknowledged or shown. On a single machine it always has.
func (db *DB) Sync(ctx context.Context) error {
	if db.replica == nil {
		return nil
	}
	return db.replica.options.Cluster.Sync(ctx)
}

func shardPath(dir string) string { return filepath.Join(dir, "shard") }

// HoldsShard reports whether a directory belongs to a cluster.
func HoldsShard(dir string) bool {
	_, err := os.Stat(shardPath(dir))
	return err == nil
}

// room is asked before growth is proposed, since no replica can refuse it later.
func (r *Replica) room() error { return cmp.Or(r.db.store.Room(), r.options.Cluster.Room()) }

// claimShard keeps a directory to one shard of one cluster, or to none. Anything
// else would take a part of the data for all of it.
func (db *DB) claimShard(dir string, shard *Shard) error {
	path, want := shardPath(dir), ""
	if shard != nil {
		want = fmt.Sprintf("shard %d/%d of the cluster %s", shard.Index+1, shard.Count, shard.ClusterID)
		r := &Replica{db: db, dir: dir, options: *shard, zones: map[string]sentZone{}}
		r.shard, db.replica = &catalog.Shard{Index: shard.Index, Count: shard.Count, Gather: r.gather, Zone: r.zone}, r
		db.checkpoints.pool.SpendReserve()
	}
	switch held, err := os.ReadFile(path); {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case string(held) == want:
		return nil
	case shard == nil:
		return errorf(ErrInvalid, "%s holds only %s; start its node with serve --nats, or name another node with --server", dir, held)
	case len(held) > 0:
		return errorf(ErrInvalid, "%s holds %s, not %s; check --shard and --cluster, or give the node another directory", dir, held, want)
	}
	used := db.checkpoints.position > 0
	if err := db.store.Replay(func(uint64, []byte) error { used = true; return nil }); err != nil {
		return err
	} else if used {
		return errorf(ErrInvalid, "%s holds a database of its own; give the node an empty directory, and move the data with backup and restore", dir)
	}
	return renameio.WriteFile(path, []byte(want), 0o600, renameio.WithTempDir(dir))
}

// adopt makes the catalog that was loaded a shard's.
func (r *Replica) adopt(c *catalog.Catalog, number uint64) {
	if c.Shard = r.shard; number == 0 {
		c.Epoch = catalog.Epoch(r.options.Secret)
	}
}

// Scratch returns a file in the replica's directory that is gone once it is closed.
func (r *Replica) Scratch() (*os.File, error) {
	file, err := os.CreateTemp(r.dir, "scratch")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}

// Purge is DB.Purge for this replica's files alone.
func (r *Replica) Purge(ctx context.Context) error { return r.db.purgeHere(ctx) }

var errNoKeys = errorf(ErrNotClustered, "a cluster holds no Redis keys but its tags, whose bits lie on several machines")
