package export

import (
	"os"

	"golang.org/x/sys/unix"
)

// startWriteback is only a hint: the final sync reports any failure.
func startWriteback(file *os.File, offset, length int64) {
	_ = unix.SyncFileRange(int(file.Fd()), offset, length, unix.SYNC_FILE_RANGE_WRITE)
}
