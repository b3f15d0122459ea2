package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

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
	err := s.commit(pebble.NoSync, func(b *pebble.Batch) (err error) {
		for _, id := range ids {
			err = errors.Join(err, b.Delete(numbered(looseKey, id), nil), b.Delete(numbered(objectsKey, id), nil))
		}
		return err
	})
	if err != nil || s.Room() == nil {
		return err
	}
	return s.guard.use(func() error { return s.compact(slices.Sorted(slices.Values(ids))) })
}

// compact rewrites the files that hold the objects. It takes a stretch of
// nearby IDs at a time, since it needs room for a copy of what lies between.
func (s *Store) compact(ids []uint64) error {
	const nearby = 64
	for len(ids) > 0 {
		n := 1
		for n < len(ids) && ids[n]-ids[n-1] <= nearby {
			n++
		}
		if err := s.db.Compact(s.guard.closing, numbered(objectsKey, ids[0]), numbered(objectsKey, ids[n-1]+1), false); err != nil {
			return readError(err)
		}
		ids = ids[n:]
	}
	return nil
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
