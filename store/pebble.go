package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/sstable"
)

func (s *Store) pebbleOptions() *pebble.Options {
	opts := &pebble.Options{
		FS: s.fuse,
		// From this format on, Pebble can tell a damaged log from a torn tail.
		FormatMajorVersion: pebble.FormatWALSyncChunks,
		// With cgo, memtables lie outside the heap, and malloc keeps freed ones for each thread.
		MemTableSize: 4 << 20,
		// Memtables count against this, and two of them must leave room for indexes.
		CacheSize: 14 << 20,
		// A burst of objects should wait for the disk, not for compactions.
		MemTableStopWritesThreshold: 4,
		L0StopWritesThreshold:       1000,
		// Compacting sooner would rewrite a fresh import's objects, which never overlap.
		L0CompactionThreshold: 16,
		DisableTableStats:     s.disk.Brief,
		Logger:                logger{},
		EventListener: &pebble.EventListener{
			// Reads return the damage as an error; by default Pebble would exit.
			DataCorruption:  func(pebble.DataCorruptionInfo) {},
			BackgroundError: s.backgroundFailure(),
		},
	}
	if s.disk.Brief { // It would only pay for the memory, and never read a block twice.
		opts.CacheSize = 2 << 20
	}
	// Small objects are mostly read with their neighbours, so one read brings several.
	opts.Levels[0].BlockSize = 32 << 10
	// A tag of one user in ten shrinks by a fifth, and then takes several times as long to load.
	halving := *sstable.SnappyCompression
	halving.MinReductionPercent = 50
	opts.Levels[0].Compression = func() *sstable.CompressionProfile { return &halving }
	// A purge rewrites each file that has an erased object, so they are kept small.
	for level := range opts.TargetFileSizes {
		opts.TargetFileSizes[level] = 4 << 20
	}
	// Objects never share a file with the small keys, whose every change would
	// otherwise rewrite them.
	opts.Experimental.SpanPolicyFunc = pebble.MakeStaticSpanPolicyFunc(pebble.DefaultComparer.Compare,
		pebble.KeyRange{Start: []byte{objectsKey}, End: []byte{objectsKey + 1}}, pebble.SpanPolicy{})
	return opts
}

// backgroundFailure stops writes when a flush or a compaction fails. Pebble
// tries those again at once and for ever, so it also slows the attempts down.
func (s *Store) backgroundFailure() func(error) {
	var failures atomic.Int64
	return func(err error) {
		if s.fuse.blow(readError(err)); failures.Add(1) > 16 {
			select {
			case <-time.After(250 * time.Millisecond):
			case <-s.guard.closing.Done():
			}
		}
	}
}

// logger is silent. Behind the fuse, only a broken invariant is fatal.
type logger struct{}

func (logger) Infof(string, ...any)              {}
func (logger) Errorf(string, ...any)             {}
func (logger) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

// guard keeps calls away from a closed Pebble, which would panic.
type guard struct {
	closing context.Context // ends, through hurry, when closing begins
	hurry   context.CancelFunc

	mu     sync.RWMutex
	closed bool // guarded by mu
}

func (g *guard) use(call func() error) error {
	g.mu.RLock()
	defer g.mu.RUnlock()
	if g.closed {
		return ErrClosed
	}
	return call()
}

func (g *guard) close(call func() error) error {
	g.hurry()
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closed {
		return ErrClosed
	}
	g.closed = true
	return call()
}

// commit writes one atomic batch. After a failure nobody knows what reached the
// disk, so every later commit fails too.
func (s *Store) commit(opts *pebble.WriteOptions, fill func(*pebble.Batch) error) error {
	return s.guard.use(func() error {
		_ = s.fuse.change(func() error {
			batch := s.db.NewBatch()
			if err := fill(batch); err != nil {
				return err
			}
			s.written.Add(int64(batch.Len()))
			return errors.Join(batch.Commit(opts), batch.Close())
		})
		return s.Failure()
	})
}

// advance commits and syncs a batch that brings the store to a position.
func (s *Store) advance(position uint64, fill func(*pebble.Batch) error) error {
	if err := s.commit(pebble.Sync, fill); err != nil {
		return err
	}
	return s.guard.use(func() error {
		s.witness.note(position)
		return nil
	})
}

// get copies a value into memory from allocate.
func (s *Store) get(key []byte, allocate func(size int) []byte) (data []byte, err error) {
	err = s.guard.use(func() error {
		value, closer, err := s.db.Get(key)
		if err != nil {
			return readError(err)
		}
		data = allocate(len(value))
		copy(data, value)
		return closer.Close()
	})
	return data, err
}

// scan visits the keys of one kind in order, without their first byte. Keys and
// values are valid only during the visit.
func (s *Store) scan(kind byte, visit func(key, value []byte) error) error {
	return s.guard.use(func() error {
		it, err := s.db.NewIter(&pebble.IterOptions{LowerBound: []byte{kind}, UpperBound: []byte{kind + 1}})
		if err != nil {
			return readError(err)
		}
		for ok := it.First(); ok && err == nil; ok = it.Next() {
			err = visit(it.Key()[1:], it.Value())
		}
		return errors.Join(err, readError(it.Close()))
	})
}

func readError(err error) error {
	if pebble.IsCorruptionError(err) {
		cause, _, _ := strings.Cut(err.Error(), "\n") // the rest is a placeholder for details
		return fmt.Errorf("%w: %s", ErrDamaged, cause)
	}
	return err
}
