package export

import (
	"io"
	"sync/atomic"

	"github.com/throngdb/throng/server/files"
)

// compressor has goroutines, which end only when it is closed.
type compressor struct {
	io.WriteCloser
	to *valve
}

func newCompressor(compression files.Compression, w io.Writer) (*compressor, error) {
	to := &valve{w: w}
	writer, err := compression.NewWriter(to)
	return &compressor{writer, to}, err
}

// cutOff lets nothing more out. Closing would otherwise write a trailer, with
// which half an export looks whole to the reader of a pipe.
func (c *compressor) cutOff() { c.to.shut.Store(true) }

type valve struct {
	w    io.Writer
	shut atomic.Bool
}

func (v *valve) Write(p []byte) (int, error) {
	if v.shut.Load() {
		return 0, io.ErrClosedPipe
	}
	return v.w.Write(p)
}
