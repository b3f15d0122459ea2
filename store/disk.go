package store

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/dustin/go-humanize"
	"github.com/gofrs/flock"
)

// Disk is where a store lives. The zero value is the machine's file system.
type Disk struct {
	// FS replaces the file system. Package simdisk has one that can be made to fail.
	FS vfs.FS
	// Reserve is how many bytes Room keeps free. Zero means 512 MiB, or a tenth
	// of the disk if that is less.
	Reserve uint64
	// Brief is for a store that is closed again soon and grows little. Opening then
	// starts no survey of every file, which finds the space to reclaim.
	Brief bool
}

// defaultReserve covers the tables and logs that Pebble may yet write for what
// it has accepted, and a compaction.
const defaultReserve = 512 << 20

func (d Disk) fs() vfs.FS { return cmp.Or(d.FS, vfs.Default) }

func dataPath(dir string) string { return filepath.Join(dir, "store") }
func lockPath(dir string) string { return filepath.Join(dir, "lock") }

// HistoryPath is where the REPL keeps what was typed at a database.
func HistoryPath(dir string) string { return filepath.Join(dir, "history") }

// Room returns ErrNoSpace if the disk has less than its reserve free. Whatever
// would make the data grow must ask first; the store itself refuses nothing,
// since deleting takes writes too.
func (s *Store) Room() error {
	usage, err := s.disk.fs().GetDiskUsage(s.dir)
	reserve := cmp.Or(s.disk.Reserve, min(defaultReserve, usage.TotalBytes/10))
	if err == nil && usage.AvailBytes < reserve {
		return fmt.Errorf("%w: %s is free, and %s is kept in reserve; drop data or free some space",
			ErrNoSpace, humanize.IBytes(usage.AvailBytes), humanize.IBytes(reserve))
	}
	return nil
}

// makeDirectory makes a private directory, and returns those that it had to
// make, outermost first.
func (d Disk) makeDirectory(path string) (made []string, err error) {
	if _, err := d.fs().Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if made, err = d.makeDirectory(filepath.Dir(path)); err != nil {
		return nil, err
	}
	return append(made, path), d.fs().MkdirAll(path, 0o700)
}

// syncPath makes the whole way to dir outlast a power cut, since any part of it
// may have been made by an attempt that got no further.
func (d Disk) syncPath(dir string) error {
	for ; ; dir = filepath.Dir(dir) {
		// What cannot be read or synced is no directory that Throng has made.
		err := syncDirectory(d.fs(), dir)
		if err != nil && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.EINVAL) && !errors.Is(err, syscall.EROFS) {
			return err
		}
		if dir == filepath.Dir(dir) {
			return nil
		}
	}
}

func syncDirectory(files vfs.FS, path string) error {
	dir, err := files.OpenDir(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

func (d Disk) lock(dir string) (io.Closer, error) {
	if d.FS != nil {
		return d.FS.Lock(lockPath(dir))
	}
	lock := flock.New(lockPath(dir))
	locked, err := lock.TryLock()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	// Its last holder may have discarded the database, and the file with it.
	held, _ := lock.Stat()
	if named, _ := os.Stat(lockPath(dir)); !locked || !os.SameFile(held, named) {
		return nil, errors.Join(fmt.Errorf("%w in %s", ErrLocked, dir), lock.Close())
	}
	return lock, nil
}

// remove deletes the store, and those of the directories made for it that are
// then empty. The rename keeps a crash from leaving half of one.
func (s *Store) remove() error {
	files, discarded := s.disk.fs(), dataPath(s.dir)+".discarded"
	if err := files.Rename(dataPath(s.dir), discarded); err != nil {
		return err
	}
	err := errors.Join(files.RemoveAll(discarded), files.Remove(lockPath(s.dir)))
	for _, dir := range slices.Backward(s.made) {
		_ = files.Remove(dir)
	}
	return err
}
