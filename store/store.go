// Package store keeps the bytes that survive a restart: the log of recent
// writes, the records of the last checkpoint, and the immutable objects that
// those records refer to. It does not know what any of them mean.
package store

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync/atomic"
	"syscall"

	"github.com/cockroachdb/pebble/v2"
)

// FormatVersion covers every stored byte, the engine's encodings included.
const FormatVersion = 1

// Errors to match with errors.Is.
var (
	ErrNoDatabase = errors.New("there is no database")
	ErrLocked     = errors.New("another process is using the database")
	ErrClosed     = errors.New("the database is closed")
	ErrDamaged    = errors.New("the stored data is damaged")
	ErrFailed     = errors.New("storage failed, so writes have stopped until a restart")
	ErrNoSpace    = errors.New("the disk is nearly full")
)

// The first byte of a key says what it holds. Numbers are big-endian.
const (
	formatKey  = 'f' // the format version
	trimmedKey = 'l' // the position up to which the last checkpoint replaces the log
	recordKey  = 'm' // + name: a record of the last checkpoint
	looseKey   = 'n' // + object ID: marks an object that no checkpoint needs
	objectsKey = 'o' // + object ID: the object
	purgeKey   = 'd' // marks that a purge is due
)

func numbered(kind byte, n uint64) []byte { return binary.BigEndian.AppendUint64([]byte{kind}, n) }

// Store is one open database directory. It is safe for concurrent use.
type Store struct {
	disk    Disk
	dir     string
	made    []string // the directories that opening made
	lock    io.Closer
	fuse    *fuse
	log     log
	witness witness
	guard   guard
	db      *pebble.DB
	written atomic.Int64 // bytes committed since opening
}

// Open is Disk.Open on the machine's file system.
func Open(dir string, create bool) (*Store, error) { return Disk{}.Open(dir, create) }

// Open locks dir and opens the store in it, making both if create is set.
// Objects that no checkpoint needs, such as an abandoned import's, are removed.
// On a disk without any space the store opens as one that has failed.
func (d Disk) Open(dir string, create bool) (_ *Store, err error) {
	s := &Store{disk: d, dir: dir, fuse: newFuse(d.fs())}
	if create {
		s.made, err = d.makeDirectory(dataPath(dir))
	} else if _, err = d.fs().Stat(dataPath(dir)); errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w in %s", ErrNoDatabase, dir)
	}
	if err != nil {
		return nil, err
	}
	if s.lock, err = d.lock(dir); err != nil {
		return nil, err
	}
	s.guard.closing, s.guard.hurry = context.WithCancel(context.Background())
	if err := s.open(); err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", dir, err), s.Close())
	}
	return s, nil
}

func (s *Store) open() (err error) {
	if s.db, err = pebble.Open(dataPath(s.dir), s.pebbleOptions()); err != nil {
		return readError(err)
	}
	if err := s.witness.open(s.disk.fs(), s.dir); err != nil {
		return err
	}
	if err := s.checkFormat(); err != nil {
		return err
	}
	if err := s.openLog(); err != nil {
		return err
	}
	if err := cmp.Or(s.removeLooseObjects(), s.Failure()); !errors.Is(err, syscall.ENOSPC) {
		return err
	}
	return nil
}

// IsNew reports whether opening made the store.
func (s *Store) IsNew() bool { return len(s.made) > 0 }

// Failure returns why writes have stopped, if they have. It is an ErrFailed.
func (s *Store) Failure() error { return s.fuse.err() }

func (s *Store) checkFormat() error {
	stored, err := s.get([]byte{formatKey}, func(size int) []byte { return make([]byte, size) })
	if errors.Is(err, pebble.ErrNotFound) {
		_ = s.fuse.change(func() error { return s.disk.syncPath(s.dir) }) // the commit reports a failure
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
func (s *Store) Close() error { return s.close(func() error { return nil }) }

// Discard closes the store and deletes it.
func (s *Store) Discard() error { return s.close(s.remove) }

func (s *Store) close(beforeUnlocking func() error) error {
	return s.guard.close(func() (err error) {
		// What is not flushed now, the next start has to replay.
		if s.Failure() == nil && s.written.Load() > 1<<20 {
			err = s.db.Flush()
		}
		if s.db != nil {
			err = errors.Join(err, s.db.Close())
		}
		if s.log.finish(); s.witness.file != nil {
			_ = s.witness.file.Close() // nothing relies on its being written
		}
		return errors.Join(err, beforeUnlocking(), s.lock.Close())
	})
}
