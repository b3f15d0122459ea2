package object

import (
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	hugePage = 2 << 20
	// Small databases are better off without huge pages, which take long to clear.
	hugeAfter = 16 << 20
)

var allocated atomic.Int64

// preferHugePages asks for huge pages around memory that has not been touched
// yet. Probes then miss the TLB far less often.
func preferHugePages(data []byte) {
	if len(data) < 32<<10 || allocated.Add(int64(len(data))) < hugeAfter {
		return
	}
	start := uintptr(unsafe.Pointer(&data[0]))
	end := (start + uintptr(len(data)) + hugePage - 1) &^ (hugePage - 1)
	start &^= hugePage - 1
	// It is only advice, so a refusal changes nothing.
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_HUGEPAGE)
}
