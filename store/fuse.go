package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// fuse is the file system that Pebble sees. It blows at the first failed write,
// and from then on nothing on the disk changes, as after a crash.
//
// Pebble ends the process when its log or manifest cannot be written, and may
// do so with locks held. So the fuse hides those failures from it, and every
// commit asks the fuse before it reports success. What Pebble still flushes
// goes to memory, which keeps reads going and frees any writer that was waiting.
type fuse struct {
	vfs.FS
	spare   *vfs.MemFS // the files made since it blew, by base name
	failure atomic.Pointer[error]

	recycling   sync.Mutex
	noRecycling int // how many purges want new logs empty; guarded by recycling
}

func newFuse(disk vfs.FS) *fuse { return &fuse{FS: disk, spare: vfs.NewMem()} }

func (f *fuse) blow(cause error) {
	failure := fmt.Errorf("%w: %w", ErrFailed, cause)
	f.failure.CompareAndSwap(nil, &failure)
}

// err returns why the fuse has blown, if it has.
func (f *fuse) err() error {
	if failure := f.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// change makes one change to the disk unless the fuse has blown.
func (f *fuse) change(call func() error) error {
	if err := f.err(); err != nil {
		return err
	}
	if err := call(); err != nil {
		f.blow(err)
		return f.err()
	}
	return nil
}

func (f *fuse) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	// Pebble syncs the names of a new manifest and of the marker that points to it
	// together, so a power cut could keep the marker alone.
	if strings.HasPrefix(f.PathBase(name), "marker.") {
		_ = f.change(func() error { return syncDirectory(f.FS, f.PathDir(name)) })
	}
	return f.create(name, category, func() (vfs.File, error) { return f.FS.Create(name, category) })
}

// ReuseForWrite is how Pebble recycles a log, whose old contents stay in the file
// until they are written over. A purge may have removed it.
func (f *fuse) ReuseForWrite(old, name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	f.recycling.Lock()
	defer f.recycling.Unlock()
	if _, err := f.Stat(old); err != nil || f.noRecycling > 0 {
		_ = f.Remove(old)
		return f.Create(name, category)
	}
	return f.create(name, category, func() (vfs.File, error) { return f.FS.ReuseForWrite(old, name, category) })
}

// stopRecycling has new logs start empty.
func (f *fuse) stopRecycling() (resume func()) {
	add := func(n int) {
		f.recycling.Lock()
		defer f.recycling.Unlock()
		f.noRecycling += n
	}
	add(1)
	return func() { add(-1) }
}

func (f *fuse) create(name string, category vfs.DiskWriteCategory, open func() (vfs.File, error)) (vfs.File, error) {
	var file vfs.File
	err := f.change(func() (err error) {
		file, err = open()
		return err
	})
	switch {
	case err == nil:
		makePrivate(file)
		return &fusedFile{file, f, strings.HasSuffix(name, ".sst")}, nil
	case category == "pebble-compaction": // which could fill any amount of memory
		return nil, err
	}
	return f.spare.Create(f.PathBase(name), category)
}

// makePrivate does what it can: some file systems have no modes, and the
// directory is private already.
func makePrivate(file vfs.File) {
	if fd := file.Fd(); fd != vfs.InvalidFd {
		_ = syscall.Fchmod(int(fd), 0o600)
	}
}

func (f *fuse) Lock(name string) (io.Closer, error) {
	lock, err := f.FS.Lock(name)
	if err == nil && f.FS == vfs.Default {
		_ = os.Chmod(name, 0o600) // by name, since closing another descriptor would unlock it
	}
	return lock, err
}

func (f *fuse) Open(name string, opts ...vfs.OpenOption) (vfs.File, error) {
	if file, err := f.spare.Open(f.PathBase(name)); err == nil {
		return file, nil
	}
	return f.FS.Open(name, opts...)
}

func (f *fuse) OpenDir(name string) (vfs.File, error) {
	dir, err := f.FS.OpenDir(name)
	if err != nil {
		return nil, err
	}
	return &fusedFile{File: dir, fuse: f}, nil
}

func (f *fuse) Rename(old, name string) error {
	_ = f.change(func() error { return f.FS.Rename(old, name) })
	return nil
}

func (f *fuse) Remove(name string) error {
	_ = f.change(func() error {
		if err := f.FS.Remove(name); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
	return nil
}

type fusedFile struct {
	vfs.File
	fuse *fuse
	// Pebble will read a table back, so it must hear that one is not whole. That
	// failure it survives.
	isTable bool
}

func (f *fusedFile) change(call func() error) error {
	if err := f.fuse.change(call); f.isTable {
		return err
	}
	return nil
}

func (f *fusedFile) Write(data []byte) (int, error) {
	err := f.change(func() error {
		_, err := f.File.Write(data)
		return err
	})
	if err != nil {
		return 0, err
	}
	return len(data), nil
}

func (f *fusedFile) Sync() error     { return f.change(f.File.Sync) }
func (f *fusedFile) SyncData() error { return f.change(f.File.SyncData) }

func (f *fusedFile) SyncTo(length int64) (full bool, err error) {
	err = f.change(func() (err error) {
		full, err = f.File.SyncTo(length)
		return err
	})
	return full, err
}

func (f *fusedFile) Close() error {
	err := f.File.Close()
	return f.change(func() error { return err })
}
