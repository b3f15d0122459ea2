package store

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2"
)

func pebbleOptions() *pebble.Options {
	opts := &pebble.Options{
		// From this format on, Pebble can tell a damaged log from a torn tail.
		FormatMajorVersion: pebble.FormatWALSyncChunks,
		MemTableSize:       32 << 20,
		// A burst of objects should wait for the disk, not for compactions.
		MemTableStopWritesThreshold: 4,
		L0StopWritesThreshold:       1000,
		Logger:                      logger{},
		// Reads return the damage as an error; by default Pebble would exit.
		EventListener: &pebble.EventListener{DataCorruption: func(pebble.DataCorruptionInfo) {}},
	}
	// Objects never share a file with the small keys, whose every change would
	// otherwise rewrite them.
	opts.Experimental.SpanPolicyFunc = pebble.MakeStaticSpanPolicyFunc(pebble.DefaultComparer.Compare,
		pebble.KeyRange{Start: []byte{objectsKey}, End: []byte{objectsKey + 1}}, pebble.SpanPolicy{})
	return opts
}

// fatal is what logger panics with. Pebble reports a failed commit through
// Fatalf, which must not return.
type fatal string

type logger struct{}

func (logger) Infof(string, ...any)              {}
func (logger) Errorf(string, ...any)             {}
func (logger) Fatalf(format string, args ...any) { panic(fatal(fmt.Sprintf(format, args...))) }

// guard keeps calls away from a closed Pebble, which would panic, and writes
// away from one that has failed.
type guard struct {
	mu      sync.RWMutex
	closed  bool // guarded by mu
	failure atomic.Pointer[error]
}

func (g *guard) use(call func() error) error {
	g.mu.RLock()
	defer g.mu.RUnlock()
	if g.closed {
		return ErrClosed
	}
	return call()
}

func (g *guard) close(call func(failed bool) error) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closed {
		return ErrClosed
	}
	g.closed = true
	return call(g.failure.Load() != nil)
}

// commit writes one atomic batch. After a failure nobody knows what reached the
// disk, so every later commit fails too.
func (s *Store) commit(opts *pebble.WriteOptions, fill func(*pebble.Batch) error) error {
	return s.guard.use(func() (err error) {
		if failure := s.guard.failure.Load(); failure != nil {
			return *failure
		}
		defer func() {
			if r := recover(); r != nil {
				message, ok := r.(fatal)
				if !ok {
					panic(r)
				}
				err = errors.New(string(message))
			}
			if err != nil {
				failure := fmt.Errorf("%w: %w", ErrFailed, err)
				s.guard.failure.Store(&failure)
				err = failure
			}
		}()
		batch := s.db.NewBatch()
		if err := fill(batch); err != nil {
			return err
		}
		s.written.Add(int64(batch.Len()))
		return errors.Join(batch.Commit(opts), batch.Close())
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
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return err
}
