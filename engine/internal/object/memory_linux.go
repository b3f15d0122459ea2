package object

import (
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	hugePage = 2 << 20
	// Small databases are better off without huge pages, which take long to clear.
	hugeAfter  = 16 << 20
	hugeObject = 64 << 10
)

var allocated atomic.Int64

// preferHugePages asks for huge pages around memory that has not been touched
// yet. Probes then miss the TLB far less often.
func preferHugePages(data []byte) {
	if len(data) >= hugeObject {
		allocated.Add(int64(len(data)))
	}
	advise(data, unix.MADV_HUGEPAGE)
}

// collapseIntoHugePages is for memory that the heap may have used before. It
// costs a copy of 2 MiB when it has anything to do.
func collapseIntoHugePages(data []byte) { advise(data, unix.MADV_COLLAPSE) }

func advise(data []byte, advice uintptr) {
	if len(data) < hugeObject || allocated.Load() < hugeAfter {
		return
	}
	start := uintptr(unsafe.Pointer(&data[0]))
	end := (start + uintptr(len(data)) + hugePage - 1) &^ (hugePage - 1)
	start &^= hugePage - 1
	// It is only advice, so a refusal changes nothing.
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, advice)
}
