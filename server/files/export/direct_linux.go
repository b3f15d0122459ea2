package export

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// sectorBytes is the unit of a direct write, on all but unusual disks.
	sectorBytes = 4 << 10
	hugePage    = 2 << 20
)

// directFile sends whole sectors straight to the disk. Filling the page cache
// would cost more than formatting does, and leave the final sync to empty it.
// From the first write that cannot go that way, all go through the cache.
type directFile struct {
	file   *os.File
	direct bool
	mapped [][]byte
}

// newFileSpooler fills a new file. Call release once the spooler has ended.
func newFileSpooler(file *os.File, describe func(error) error) (_ *spooler, release func()) {
	f := &directFile{file: file}
	if f.direct = f.setFlags(unix.O_DIRECT) == nil; !f.direct {
		return newSpooler(file, describe), func() {}
	}
	s := newSpooler(f, describe)
	s.unit, s.newBlock = sectorBytes, f.newBlock
	return s, f.release
}

func (f *directFile) Write(p []byte) (n int, err error) {
	if whole := len(p) &^ (sectorBytes - 1); f.direct && whole > 0 {
		n, err = f.file.Write(p[:whole])
		// EINVAL says that this disk wants another alignment.
		if n == len(p) || err != nil && !errors.Is(err, unix.EINVAL) {
			return n, err
		}
	}
	if f.direct {
		if err := f.setFlags(0); err != nil {
			return n, err
		}
		f.direct = false
	}
	rest, err := f.file.Write(p[n:])
	return n + rest, err
}

func (f *directFile) setFlags(flags int) error {
	_, err := unix.FcntlInt(f.file.Fd(), unix.F_SETFL, flags)
	return err
}

// newBlock asks for a huge page, which the disk takes in one piece.
func (f *directFile) newBlock() []byte {
	memory, err := unix.Mmap(-1, 0, 2*hugePage, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		return newBlock()
	}
	f.mapped = append(f.mapped, memory)
	block := memory[-uintptr(unsafe.Pointer(&memory[0]))%hugePage:][:hugePage:hugePage]
	_ = unix.Madvise(block, unix.MADV_HUGEPAGE) // Small pages are only slower.
	return block[:0]
}

func (f *directFile) release() {
	for _, memory := range f.mapped {
		_ = unix.Munmap(memory) // It fails only for what is not mapped.
	}
	f.mapped = nil
}
