package export

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/throngdb/throng/server/files"
)

// output is one file being written, or a stream.
type output struct {
	*spooler
	path       string
	compressor *compressor // or nil, for a plain file
	release    func()      // frees a plain file's blocks
	// At most one of these is set: a file that will be renamed, or a device or
	// pipe that is written in place.
	pending *renameio.PendingFile
	stream  *os.File
	// target is what pending is renamed to, and placed the file that was.
	target string
	placed os.FileInfo
}

func createOutput(path string, stdout io.Writer) (*output, error) {
	o := &output{path: path}
	w, err := o.open(stdout)
	if err == nil {
		err = o.start(w)
	}
	if err != nil {
		o.discard()
		return nil, o.failure(err)
	}
	return o, nil
}

func (o *output) start(w io.Writer) (err error) {
	compression := files.SplitName(o.path).Compression()
	if o.pending != nil && compression == files.Plain {
		o.spooler, o.release = newFileSpooler(o.pending.File, o.failure)
	} else if o.compressor, err = newCompressor(compression, w); err == nil {
		o.spooler = newSpooler(o.compressor, o.failure)
	}
	return err
}

func (o *output) open(stdout io.Writer) (w io.Writer, err error) {
	switch {
	case o.path == "-" || o.path == "/dev/stdout": // Opened anew, it would have a position of its own.
		return stdout, nil
	case isStream(o.path):
		o.stream, err = os.OpenFile(o.path, os.O_WRONLY|os.O_APPEND, 0)
		return o.stream, err
	}
	o.target = o.path
	if resolved, err := filepath.EvalSymlinks(o.path); err == nil {
		o.target = resolved // A link keeps pointing at the export.
	}
	o.pending, err = renameio.NewPendingFile(o.target,
		renameio.WithTempDir(filepath.Dir(o.target)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return nil, err
	}
	return o.pending.File, nil
}

// isStream reports whether a path must be written in place: it is no regular
// file, or it names an open descriptor, whatever that leads to.
func isStream(path string) bool {
	path = filepath.Clean(path)
	if path == "/dev/stdout" || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/") {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// finish writes out and syncs everything, short of giving the file its name.
func (o *output) finish() (err error) {
	if err := o.close(); err != nil {
		return err
	}
	if o.compressor != nil {
		err = o.compressor.Close()
	} else {
		o.release()
	}
	o.spooler, o.compressor = nil, nil // Of many parts, only one holds buffers.
	if err == nil && o.pending != nil {
		err = o.pending.Sync() // A network file system settles the time of the last write only now.
		mark(o.pending.File, filepath.Base(o.target))
	}
	return o.failure(err)
}

func (o *output) publish() error {
	switch {
	case o.pending != nil:
		o.placed, _ = o.pending.Stat() // Without it, the file is only never withdrawn.
		return o.failure(o.pending.CloseAtomicallyReplace())
	case o.stream != nil:
		return o.failure(o.stream.Close())
	}
	return nil
}

// withdraw removes a published file, unless another has taken its place.
func (o *output) withdraw() {
	if now, err := os.Stat(o.target); err == nil && os.SameFile(now, o.placed) {
		_ = os.Remove(o.target) // The export's own error is the one to report.
	}
}

// syncDirectory makes the new name survive a power cut.
func (o *output) syncDirectory() error {
	if o.pending == nil {
		return nil
	}
	directory, err := os.Open(filepath.Dir(o.pending.Name()))
	if err != nil {
		return nil //nolint:nilerr // A drop box can be written but not opened, and the file is in place.
	}
	return o.failure(errors.Join(directory.Sync(), directory.Close()))
}

// discard does nothing to an output that was published.
func (o *output) discard() {
	switch {
	case o.spooler == nil:
	case o.compressor == nil:
		_ = o.wait() // The export's own error is the one to report.
		o.release()
	default:
		o.compressor.cutOff()
		go func() { // The reader of a pipe may never take the write that is under way.
			_ = o.wait()
			_ = o.compressor.Close()
		}()
	}
	if o.pending != nil {
		_ = o.pending.Cleanup() // The export's own error is the one to report.
	}
	if o.stream != nil {
		_ = o.stream.Close()
	}
}

// failure names the file that was asked for, and not the temporary one.
func (o *output) failure(err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*os.PathError](err); ok {
		err = cause.Err
	}
	if o.path == "-" {
		return fmt.Errorf("cannot write to standard output: %w", err)
	}
	return fmt.Errorf("cannot write %s: %w", o.path, err)
}
