package store

import "github.com/cockroachdb/pebble/v2/vfs"

// runway is a log file that keeps zeros written ahead of its end while it takes
// small writes. A sync that lengthens a file has to store its inode too, which
// is a second trip to the disk. To Pebble the zeros are like the old contents of
// a recycled log.
type runway struct {
	vfs.File
	written, synced, size int64
}

const (
	runwayBytes = 256 << 10
	// Above this much for each sync, writing everything twice costs more than it saves.
	smallSync = 32 << 10
)

// Zeros are written a page at a time, or the kernel would cache them in larger
// units, and go through a whole one for each sync.
var zeros [4 << 10]byte

func newRunway(file vfs.File) (vfs.File, error) {
	info, err := file.Stat()
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return &runway{File: file, size: info.Size()}, nil
}

func (r *runway) Write(data []byte) (int, error) {
	n, err := r.File.Write(data)
	r.written += int64(n)
	return n, err
}

func (r *runway) SyncData() error {
	if r.written > r.size && r.written-r.synced <= smallSync {
		// A short log gets a short runway, so that a single command pays little.
		for r.size = r.written; r.size < r.written+min(r.written, runwayBytes); {
			n, err := r.WriteAt(zeros[r.size%int64(len(zeros)):], r.size)
			if r.size += int64(n); err != nil {
				return err
			}
		}
	}
	r.synced = r.written
	return r.File.SyncData()
}
