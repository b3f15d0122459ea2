// Package engine is Throng as a library: a database of tagged users that
// answers segment expressions with exact counts and pages of IDs.
//
// Open a directory, change it with Write or an Import, and query a Version.
// Every method is safe for concurrent use unless it says otherwise.
package engine

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/throngdb/throng/engine/internal/exec"
	"github.com/throngdb/throng/engine/internal/index"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/recent"
	"github.com/throngdb/throng/engine/internal/recount"
	"github.com/throngdb/throng/engine/internal/rollup"
	"github.com/throngdb/throng/store"
)

// FormatVersion is the version of the stored format that this package uses.
const FormatVersion = store.FormatVersion

// Options configure Open. The zero value suits an existing database.
type Options struct {
	// Create makes the database if there is none.
	Create bool
	// Memory is the budget for loaded data, in bytes. Zero means half of the
	// machine or container.
	Memory int64
	// ResultCache is the memory, in bytes, for remembering counts, so that one
	// which is asked again costs only what changed. Zero means none.
	ResultCache int64
	// Workers is how many goroutines one count may use. Zero means GOMAXPROCS.
	Workers int
	// Strategy overrules the choice between scanning and probing, to measure it.
	// AlwaysScan also does without roll-ups, indexes and remembered buckets.
	Strategy Strategy
	// DiskReserve is the free disk space, in bytes, below which writes that add
	// data fail with ErrNoSpace. Zero means 512 MiB, or a tenth of a small disk.
	DiskReserve uint64
	// Brief is for a program that closes the database again soon and adds little.
	// It leaves finding disk space to reclaim to one that is not.
	Brief bool
	// Once is for a program that counts once. Counts then keep none of the bitmaps
	// that they read, which spares it the time to find memory for them.
	Once bool
	// Shard, if set, makes the database a node of a cluster.
	Shard *Shard

	// For tests.
	disk store.Disk
	now  func() time.Time
}

// Strategy says how an AND is run. It never changes an answer.
type Strategy = exec.Strategy

// The strategies.
const (
	Planned     = exec.Planned
	AlwaysScan  = exec.AlwaysScan
	AlwaysProbe = exec.AlwaysProbe
)

// DB is an open database.
type DB struct {
	store       *store.Store
	executor    *exec.Executor
	checkpoints *checkpointer
	applier     *applier
	purger      *purger
	current     atomic.Pointer[Version]
	syntax      cache[parsed]
	results     *recount.Memory // or nil
	rollUps     *rollup.Cache
	indexes     *index.Cache
	pins        pins
	definitions sync.RWMutex // see submitVetted
	now         func() time.Time
	keyJobs     keyJobs
	replica     *Replica // nil on a single machine
	stopUpkeep  func()
	literal     bool // turns rewrites off, for tests
}

// Open opens the database in dir, which no other process may have open.
//
// If the environment variable THRONG_KERNEL is avx512, avx2, neon or portable,
// the whole process switches to those kernels.
func Open(dir string, opts Options) (*DB, error) {
	if name := os.Getenv("THRONG_KERNEL"); name != "" {
		if err := kernel.Use(name); err != nil {
			return nil, errorf(ErrInvalid, "THRONG_KERNEL: %v", err)
		}
	}
	if opts.Memory < 0 || opts.Workers < 0 {
		return nil, errorf(ErrInvalid, "the memory budget and the number of workers cannot be negative")
	}
	if opts.disk.Reserve, opts.disk.Brief = opts.DiskReserve, opts.Brief; opts.now == nil {
		opts.now = time.Now
	}
	s, err := opts.disk.Open(dir, opts.Create)
	if err != nil {
		return nil, err
	}
	db := &DB{
		store:    s,
		now:      opts.now,
		executor: exec.New(cmp.Or(opts.Workers, runtime.GOMAXPROCS(0)), opts.Strategy),
	}
	if opts.ResultCache > 0 {
		db.results = recount.New(opts.ResultCache)
	}
	memory := cmp.Or(opts.Memory, halfOfMemory())
	derived := memory / 16
	if opts.Strategy == AlwaysScan || opts.Once {
		derived = 0
	}
	db.rollUps, db.indexes = rollup.New(derived, db.executor), index.New(2*derived)
	db.executor.Indexes, db.executor.Once = db.indexes, opts.Once
	db.executor.Verdicts = recent.New[exec.Verdicts](derived)
	// The collector lets the heap grow to twice what is live.
	if db.checkpoints, err = loadCheckpoint(s, memory/2); err == nil {
		db.purger, err = newPurger(db)
	}
	if err == nil {
		err = db.claimShard(dir, opts.Shard)
	}
	if err == nil {
		db.applier, err = startApplier(db)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	db.startUpkeep()
	return db, nil
}

func halfOfMemory() int64 {
	total, err := memlimit.FromSystem()
	if err != nil {
		total = 4 << 30
	}
	if container, err := memlimit.FromCgroup(); err == nil {
		total = min(total, container)
	}
	return int64(total / 2)
}

// Close finishes the writes and the purge in progress, and releases the directory.
// Queries that still need to load data then fail with ErrClosed.
func (db *DB) Close() error {
	// A program that is never open for long would otherwise never get through one.
	// If it fails, it is still due at the next start.
	_, _ = db.purger.pass(context.Background())
	if !db.stop() {
		return ErrClosed
	}
	if db.store.Failure() != nil { // all that was acknowledged is synced
		return db.store.Close()
	}
	return errors.Join(db.checkpoints.save(db.Current()), db.store.Close())
}

func (db *DB) stop() bool {
	db.stopUpkeep()
	db.indexes.Clear()
	defer db.pins.clear()
	return db.applier.stop()
}

// Unused reports whether Open made the database and no write has succeeded.
func (db *DB) Unused() bool { return db.store.IsNew() && db.Current().number == 0 }

// Discard is Close, except that an Unused database is deleted.
func (db *DB) Discard() error {
	if !db.Unused() {
		return db.Close()
	}
	if !db.stop() {
		return ErrClosed
	}
	if db.Unused() {
		return db.store.Discard()
	}
	return db.store.Close() // a write got in after all
}

// Writable returns ErrFailed if writes have stopped, ErrNoSpace if growth is
// refused, and otherwise nil.
func (db *DB) Writable() error { return cmp.Or(db.store.Failure(), db.store.Room()) }

// Current returns the latest version, which has every acknowledged write. In a
// cluster, that takes a Sync before.
func (db *DB) Current() *Version { return db.current.Load() }

// Count returns how many users match an expression now.
func (db *DB) Count(ctx context.Context, expression string) (uint64, error) {
	if err := db.Sync(ctx); err != nil {
		return 0, err
	}
	s, err := db.Current().Segment(Query{Expression: expression})
	if err != nil {
		return 0, err
	}
	return s.Count(ctx)
}

// InstructionSet names the kernels in use: avx512, avx2, neon or portable.
func InstructionSet() string { return kernel.InstructionSet() }
