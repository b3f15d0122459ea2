// Package store keeps the bytes that survive a restart: the log of recent
// writes, the records of the last checkpoint, and the immutable objects that
// those records refer to. It does not know what any of them mean.
package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2"
	"github.com/gofrs/flock"
)

// FormatVersion covers every stored byte, the engine's encodings included.
const FormatVersion = 1

// Errors to match with errors.Is.
var (
	ErrNoDatabase = errors.New("there is no database")
	ErrLocked     = errors.New("another process is using the database")
	ErrClosed     = errors.New("the database is closed")
	ErrDamaged    = errors.New("the stored data is damaged")
	ErrFailed     = errors.New("storage failed, so writes have stopped")
)

// The first byte of a key says what it holds. Numbers are big-endian.
const (
	formatKey  = 'f' // the format version
	logKey     = 'l' // + position: a write since the last checkpoint
	recordKey  = 'm' // + name: a record of the last checkpoint
	looseKey   = 'n' // + object ID: marks an object that no checkpoint needs
	objectsKey = 'o' // + object ID: the object
)

func numbered(kind byte, n uint64) []byte { return binary.BigEndian.AppendUint64([]byte{kind}, n) }

// Store is one open database directory. It is safe for concurrent use.
type Store struct {
	lock    *flock.Flock
	guard   guard
	db      *pebble.DB
	written atomic.Int64 // bytes committed since opening
}

// Open locks dir and opens the store in it, making both if create is set.
// Objects that no checkpoint needs, such as an abandoned import's, are removed.
func Open(dir string, create bool) (_ *Store, err error) {
	lock, err := lockDirectory(dir, create)
	if err != nil {
		return nil, err
	}
	s := &Store{lock: lock}
	if s.db, err = pebble.Open(filepath.Join(dir, "store"), pebbleOptions()); err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", dir, readError(err)), lock.Close())
	}
	if err = s.checkFormat(); err == nil {
		err = s.removeLooseObjects()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", dir, err), s.Close())
	}
	return s, nil
}

func lockDirectory(dir string, create bool) (*flock.Flock, error) {
	data := filepath.Join(dir, "store")
	if create {
		if err := os.MkdirAll(data, 0o700); err != nil {
			return nil, err
		}
	} else if _, err := os.Stat(data); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w in %s", ErrNoDatabase, dir)
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = fmt.Errorf("%w in %s", ErrLocked, dir)
	}
	return lock, err
}

func (s *Store) checkFormat() error {
	stored, err := s.get([]byte{formatKey}, func(size int) []byte { return make([]byte, size) })
	if errors.Is(err, pebble.ErrNotFound) {
		return s.commit(pebble.Sync, func(b *pebble.Batch) error {
			return b.Set([]byte{formatKey}, binary.AppendUvarint(nil, FormatVersion), nil)
		})
	}
	if version, _ := binary.Uvarint(stored); err == nil && version != FormatVersion {
		return fmt.Errorf("its data has format version %d, and this program reads version %d", version, FormatVersion)
	}
	return err
}

// Close waits for calls in progress and unlocks the directory.
func (s *Store) Close() error {
	return s.guard.close(func(failed bool) (err error) {
		// What is not flushed now, the next start has to replay.
		if !failed && s.written.Load() > 1<<20 {
			err = s.db.Flush()
		}
		return errors.Join(err, s.db.Close(), s.lock.Close())
	})
}
