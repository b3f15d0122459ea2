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
	"sync/atomic"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/throngdb/throng/engine/internal/exec"
	"github.com/throngdb/throng/engine/internal/kernel"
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
	// Workers is how many goroutines one count may use. Zero means GOMAXPROCS.
	Workers int
}

// DB is an open database.
type DB struct {
	store       *store.Store
	executor    *exec.Executor
	checkpoints *checkpointer
	applier     *applier
	current     atomic.Pointer[Version]
	syntax      cache[parsed]
	pins        pins
	literal     bool // turns rewrites off, for tests
}

// Open opens the database in dir, which no other process may have open.
//
// If the environment variable THRONG_KERNEL is avx512, avx2 or portable, the
// whole process switches to those kernels.
func Open(dir string, opts Options) (*DB, error) {
	if name := os.Getenv("THRONG_KERNEL"); name != "" {
		if err := kernel.Use(name); err != nil {
			return nil, errorf(ErrInvalid, "THRONG_KERNEL: %v", err)
		}
	}
	if opts.Memory < 0 || opts.Workers < 0 {
		return nil, errorf(ErrInvalid, "the memory budget and the number of workers cannot be negative")
	}
	s, err := store.Open(dir, opts.Create)
	if err != nil {
		return nil, err
	}
	db := &DB{
		store:    s,
		executor: exec.New(cmp.Or(opts.Workers, runtime.GOMAXPROCS(0)), exec.Planned),
	}
	// The collector lets the heap grow to twice what is live.
	if db.checkpoints, err = loadCheckpoint(s, cmp.Or(opts.Memory, halfOfMemory())/2); err == nil {
		db.applier, err = startApplier(db)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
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

// Close finishes the writes in progress and releases the directory. Queries
// that still need to load data then fail with ErrClosed.
func (db *DB) Close() error {
	if !db.applier.stop() {
		return ErrClosed
	}
	db.pins.clear()
	return errors.Join(db.checkpoints.save(db.Current()), db.store.Close())
}

// Current returns the latest version, which has every acknowledged write.
func (db *DB) Current() *Version { return db.current.Load() }

// Count returns how many users match an expression now.
func (db *DB) Count(ctx context.Context, expression string) (uint64, error) {
	s, err := db.Current().Segment(Query{Expression: expression})
	if err != nil {
		return 0, err
	}
	return s.Count(ctx)
}

// InstructionSet names the kernels in use: avx512, avx2 or portable.
func InstructionSet() string { return kernel.InstructionSet() }
