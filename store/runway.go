package store

import "github.com/cockroachdb/pebble/v2/vfs"

// runway is a file that keeps zeros written ahead of its end while it takes
// small appends. A sync that lengthens a file has to store its inode too, which
// is one more trip to the disk.
type runway struct {
	file      vfs.File
	end, size int64
}

const (
	runwayBytes = 256 << 10
	// Above this much for each sync, writing everything twice costs more than it saves.
	smallSync = 32 << 10
)

// Zeros are written a page at a time, or the kernel would cache them in larger
// units, and go through a whole one for each sync.
var zeros [4 << 10]byte

// append writes and syncs data. A sync first sends the data to the disk and then
// flushes the disk's cache, and meanwhile, unless nil, runs during the first.
func (r *runway) append(data []byte, meanwhile func()) error {
	if _, err := r.file.WriteAt(data, r.end); err != nil {
		return err
	}
	if r.end += int64(len(data)); r.end > r.size && len(data) <= smallSync {
		// A short log gets a short runway, so that a single command pays little.
		for r.size = r.end; r.size < r.end+min(r.end, runwayBytes); {
			n, err := r.file.WriteAt(zeros[r.size%int64(len(zeros)):], r.size)
			if r.size += int64(n); err != nil {
				return err
			}
		}
	}
	if meanwhile != nil {
		if synced, err := r.file.SyncTo(r.end); synced || err != nil {
			return err
		}
		meanwhile()
	}
	return r.file.SyncData()
}
