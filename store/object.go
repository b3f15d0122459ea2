package store

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2"
)

// PutObject stores an object without syncing. It is loose, and so lasts only
// until the store is next opened, unless a checkpoint comes to need it.
func (s *Store) PutObject(id uint64, data []byte) error {
	return s.commit(pebble.NoSync, func(b *pebble.Batch) error {
		return errors.Join(b.Set(numbered(looseKey, id), nil, nil), b.Set(numbered(objectsKey, id), data, nil))
	})
}

// Object reads an object into memory from allocate.
func (s *Store) Object(id uint64, allocate func(size int) []byte) ([]byte, error) {
	data, err := s.get(numbered(objectsKey, id), allocate)
	if errors.Is(err, pebble.ErrNotFound) {
		err = fmt.Errorf("%w: object %d is missing", ErrDamaged, id)
	}
	return data, err
}

// DeleteObjects removes loose objects. Their space comes back in time or, if
// the disk is short of it, before this returns.
func (s *Store) DeleteObjects(ids []uint64) error {
	if len(ids) == 0 {
		return nil
	}
	if err := s.deleteObjects(ids); err != nil || s.Room() == nil {
		return err
	}
	for stretch := range stretches(slices.Sorted(slices.Values(ids))) {
		if err := s.guard.use(func() error { return readError(s.compact(s.guard.closing, stretch)) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) deleteObjects(ids []uint64) error {
	return s.commit(pebble.NoSync, func(b *pebble.Batch) (err error) {
		for _, id := range ids {
			err = errors.Join(err, b.Delete(numbered(looseKey, id), nil), b.Delete(numbered(objectsKey, id), nil))
		}
		return err
	})
}

// stretches cuts sorted IDs into runs of nearby ones. A compaction copies all that
// lies between its objects, and needs room for that.
func stretches(ids []uint64) iter.Seq[[]uint64] {
	const nearby, longest = 32, 1024
	return func(yield func([]uint64) bool) {
		for rest := ids; len(rest) > 0; {
			n := 1
			for n < len(rest) && rest[n]-rest[n-1] <= nearby && rest[n]-rest[0] < longest {
				n++
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// compact rewrites the files that hold a stretch of objects.
func (s *Store) compact(ctx context.Context, stretch []uint64) error {
	return s.compactKeys(ctx, numbered(objectsKey, stretch[0]), numbered(objectsKey, stretch[len(stretch)-1]+1))
}

// compactKeys neither splits its work nor gives it up in haste. Either way Pebble
// may withdraw a compaction that it has picked already, and then it panics if the
// one before it fails.
func (s *Store) compactKeys(ctx context.Context, from, to []byte) error {
	if err := cmp.Or(ctx.Err(), s.Failure()); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	// A tick after a failure, all that was picked has failed too. A call that
	// still waits is waiting for a flush, which will never succeed.
	go func() {
		defer cancel()
		for ticks, failed := time.Tick(500*time.Millisecond), false; ; failed = s.Failure() != nil {
			select {
			case <-ticks:
			case <-ctx.Done():
				return
			}
			if failed {
				return
			}
		}
	}()
	return s.db.Compact(ctx, from, to, false)
}

func (s *Store) removeLooseObjects() error {
	var ids []uint64
	err := s.scan(looseKey, func(key, _ []byte) error {
		ids = append(ids, binary.BigEndian.Uint64(key))
		return nil
	})
	if err != nil {
		return err
	}
	return s.DeleteObjects(ids)
}
