//go:build !linux

package export

import "os"

// newFileSpooler fills a new file through the system's cache.
func newFileSpooler(file *os.File, describe func(error) error) (_ *spooler, release func()) {
	return newSpooler(file, describe), func() {}
}
