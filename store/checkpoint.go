package store

import (
	"encoding/binary"
	"errors"

	"github.com/cockroachdb/pebble/v2"
)

// Checkpoint is how the state at a log position differs from the last one stored.
type Checkpoint struct {
	// Position is the last log entry that the state includes.
	Position uint64
	// Records are the ones that changed, by name. A nil value deletes one.
	Records map[string][]byte
	// Needed are objects that the records now refer to, and Released are those
	// that they no longer do.
	Needed, Released []uint64
}

// Checkpoint stores c in one synced step, and then trims the log. The sync also
// covers the objects put before it, since Pebble keeps one ordered log.
func (s *Store) Checkpoint(c Checkpoint) error {
	err := s.advance(c.Position, func(b *pebble.Batch) error {
		err := b.Set([]byte{trimmedKey}, binary.AppendUvarint(nil, c.Position), nil)
		for name, value := range c.Records {
			if key := append([]byte{recordKey}, name...); value == nil {
				err = errors.Join(err, b.Delete(key, nil))
			} else {
				err = errors.Join(err, b.Set(key, value, nil))
			}
		}
		for _, id := range c.Needed {
			err = errors.Join(err, b.Delete(numbered(looseKey, id), nil))
		}
		for _, id := range c.Released {
			err = errors.Join(err, b.Set(numbered(looseKey, id), nil, nil))
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.guard.use(func() error {
		s.trimLog(c.Position)
		return nil
	})
}

// Records visits the records of the last checkpoint in name order. A value is
// valid only during its visit.
func (s *Store) Records(visit func(name string, value []byte) error) error {
	return s.scan(recordKey, func(name, value []byte) error { return visit(string(name), value) })
}
