package export

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// markAttribute is the extended attribute by which an export knows its own files.
const markAttribute = "user.throng.export"

// markOf no longer fits once a file has been renamed or written to.
func markOf(name string, info fs.FileInfo) string {
	return fmt.Sprintf("%d %d %s", info.Size(), info.ModTime().UnixNano(), name)
}

// mark notes on a finished file that it was exported under a name. If that
// fails, later exports only refuse to remove it.
func mark(file *os.File, name string) {
	if info, err := file.Stat(); err == nil {
		_ = unix.Fsetxattr(int(file.Fd()), markAttribute, []byte(markOf(name, info)), 0)
	}
}

// hasMark reports whether a file is as an export left it, and whether its file
// system keeps marks at all.
func hasMark(path string, info fs.FileInfo) (marked, keepsMarks bool) {
	want := markOf(info.Name(), info)
	found := make([]byte, len(want))
	n, err := unix.Lgetxattr(path, markAttribute, found)
	return err == nil && string(found[:n]) == want, !errors.Is(err, errors.ErrUnsupported)
}
