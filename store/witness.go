package store

import (
	"encoding/binary"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// witness notes the last synced position in a file of its own.
//
// Damage at the end of a log or of Pebble's manifest looks like a write that a crash
// cut short, so the store opens without complaint at an earlier state. The witness
// tells the two apart. It is never synced: it may lag, but cannot run ahead.
type witness struct {
	mu       sync.Mutex
	file     vfs.File
	position uint64
}

func witnessPath(dir string) string { return filepath.Join(dataPath(dir), "acknowledged") }

func (w *witness) open(files vfs.FS, dir string) (err error) {
	if w.file, err = files.OpenReadWrite(witnessPath(dir), vfs.WriteCategoryUnspecified); err != nil {
		return err
	}
	makePrivate(w.file)
	var data [16]byte // the position, then its complement
	if n, _ := w.file.ReadAt(data[:], 0); n == len(data) && binary.BigEndian.Uint64(data[:]) == ^binary.BigEndian.Uint64(data[8:]) {
		w.position = binary.BigEndian.Uint64(data[:])
	}
	return nil
}

func (w *witness) note(position uint64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if position > w.position {
		w.position = position
		_, _ = w.file.WriteAt(binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, position), ^position), 0)
	}
}

// Recovered takes the position that the checkpoint and the log lead to, and
// returns ErrDamaged if a later one had been synced. Otherwise it removes what
// a crash has left of the log: files that a checkpoint covers, or with nothing whole.
func (s *Store) Recovered(position uint64) error {
	s.witness.mu.Lock()
	acknowledged := s.witness.position
	s.witness.mu.Unlock()
	if position < acknowledged {
		return fmt.Errorf("%w: it ends at write %d, but %d were acknowledged; restore a backup into a new directory, or accept the loss by deleting %s",
			ErrDamaged, position, acknowledged, witnessPath(s.dir))
	}
	s.trimLog(s.log.trimmed)
	return nil
}
