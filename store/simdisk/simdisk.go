// Package simdisk is a disk in memory that tests can fill, break and cut the
// power to.
package simdisk

import (
	"math/rand/v2"
	"sync"
	"syscall"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/throngdb/throng/store"
)

// Fault is a way to fail.
type Fault int

// The faults.
const (
	PowerCut   Fault = iota + 1 // a write fails, and everything after it
	Full                        // a write fails for lack of space, and every later one
	WriteError                  // one write, sync, creation, rename or removal fails
	ReadError                   // one read fails
)

// Disk is safe for concurrent use.
type Disk struct {
	files *vfs.MemFS

	mu     sync.Mutex
	fault  Fault
	left   int // operations before it strikes
	struck bool
}

// New returns an empty disk.
func New() *Disk { return &Disk{files: vfs.NewCrashableMem()} }

// Mount returns the disk for a store to open.
func (d *Disk) Mount() store.Disk {
	return store.Disk{FS: errorfs.Wrap(d.files, errorfs.InjectorFunc(d.inject))}
}

// SetFree sets how much space the disk reports, out of a terabyte.
func (d *Disk) SetFree(bytes uint64) {
	d.files.TestingSetDiskUsage(vfs.DiskUsage{AvailBytes: bytes, TotalBytes: 1 << 40})
}

// Arm has a fault strike after that many operations of its kind have succeeded.
// Fault zero mends the disk.
func (d *Disk) Arm(fault Fault, after int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.fault, d.left, d.struck = fault, after, false
}

// Struck reports whether the fault has happened.
func (d *Disk) Struck() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.struck
}

func (d *Disk) inject(op errorfs.Op) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	applies := op.Kind.ReadOrWrite() == errorfs.OpIsWrite
	if d.fault == ReadError {
		applies = op.Kind == errorfs.OpFileRead || op.Kind == errorfs.OpFileReadAt
	} else if d.fault == Full && (op.Kind == errorfs.OpMkdirAll || op.Kind == errorfs.OpLock) {
		applies = false // what exists already needs no space
	}
	if d.fault == 0 || !applies {
		return nil
	}
	if d.left--; d.left >= 0 || d.struck && d.fault >= WriteError {
		return nil
	}
	if d.struck = true; d.fault == Full {
		return syscall.ENOSPC
	}
	return syscall.EIO
}

// AfterPowerCut returns a sound disk with all that was synced to this one, and
// a random part of the rest.
func (d *Disk) AfterPowerCut(rng *rand.Rand) *Disk {
	kept := [...]int{0, 50, 90, 100}[rng.IntN(4)]
	return &Disk{files: d.files.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: kept, RNG: rand.New(rand.NewPCG(rng.Uint64(), 0))})}
}
