package files

import (
	"bytes"
	"io"
	"runtime"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/klauspost/pgzip"
)

// Compression is what a file of any format may be wrapped in.
type Compression string

// The compressions.
const (
	Plain Compression = ""
	Gzip  Compression = "gzip"
	Zstd  Compression = "zstd"
)

var compressions = map[string]Compression{".gz": Gzip, ".gzip": Gzip, ".zst": Zstd, ".zstd": Zstd}

// CompressionOf tells by the first bytes of a file.
func CompressionOf(head []byte) Compression {
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b\x08")):
		return Gzip
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")), bytes.HasPrefix(head, []byte("\x50\x2a\x4d\x18")):
		return Zstd
	}
	return Plain
}

func (c Compression) newReader(r io.Reader) (io.ReadCloser, error) {
	if c == Gzip {
		return gzip.NewReader(r)
	}
	decoder, err := zstd.NewReader(r)
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

// NewWriter compresses into w, on several cores. Closing the result leaves w open.
func (c Compression) NewWriter(w io.Writer) (io.WriteCloser, error) {
	const blockBytes = 1 << 20
	switch cores := min(runtime.GOMAXPROCS(0), 8); c {
	case Gzip:
		writer := pgzip.NewWriter(w)
		writer.ModTime = time.Unix(0, 0) // which means none
		return writer, writer.SetConcurrency(blockBytes, 2*cores)
	case Zstd:
		return zstd.NewWriter(w, zstd.WithConcurrentBlocks(true), zstd.WithEncoderConcurrency(cores), zstd.WithWindowSize(blockBytes))
	default:
		return plainWriter{w}, nil
	}
}

type plainWriter struct{ io.Writer }

func (plainWriter) Close() error { return nil }
