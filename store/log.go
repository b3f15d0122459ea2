package store

import (
	"encoding/binary"

	"github.com/cockroachdb/pebble/v2"
)

// Append adds entries to the log at consecutive positions, with one sync.
func (s *Store) Append(first uint64, entries [][]byte) error {
	return s.advance(first+uint64(len(entries))-1, func(b *pebble.Batch) error {
		for i, entry := range entries {
			if err := b.Set(numbered(logKey, first+uint64(i)), entry, nil); err != nil {
				return err
			}
		}
		return nil
	})
}

// Replay visits the entries that came after the last checkpoint, in order.
func (s *Store) Replay(visit func(position uint64, entry []byte) error) error {
	return s.scan(logKey, func(key, entry []byte) error {
		return visit(binary.BigEndian.Uint64(key), entry)
	})
}
