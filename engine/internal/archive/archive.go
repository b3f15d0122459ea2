// Package archive is the framing of a backup file.
//
// A file is a signature, the format version as one byte, and frames. A frame is
// its kind as one byte, a 32-bit length, that many bytes, and the 64-bit xxHash
// of the whole file up to there. So nothing is handed on before it is verified,
// and a frame cannot be lost, repeated or moved unnoticed. The last frame is an
// End. Numbers are little-endian.
package archive

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/cespare/xxhash/v2"

	"github.com/throngdb/throng/store"
)

// Signature is how every backup starts.
const Signature = "Throng backup\n"

// Kind is what a frame holds. The numbers are stored.
type Kind byte

// The kinds.
const (
	Object Kind = iota + 1 // an object; the first has the number 0
	Record                 // a catalog record's name and encoding, after its objects
	End                    // the version
)

// ErrMalformed is a file that is no backup, or not a whole one.
var ErrMalformed = errors.New("the backup cannot be used")

// Writer writes one file.
type Writer struct {
	out *bufio.Writer
	sum *xxhash.Digest
}

// NewWriter starts a file.
func NewWriter(out io.Writer) *Writer {
	w := &Writer{bufio.NewWriterSize(out, 256<<10), xxhash.New()}
	_ = w.write(append([]byte(Signature), store.FormatVersion)) // the buffer keeps any error
	return w
}

func (w *Writer) write(data []byte) error {
	_, _ = w.sum.Write(data)
	_, err := w.out.Write(data)
	return err
}

// Frame appends a frame. An End flushes the file.
func (w *Writer) Frame(kind Kind, data []byte) error {
	if len(data) > math.MaxUint32 {
		return fmt.Errorf("a record of %d bytes does not fit in a backup", len(data))
	}
	_ = w.write(binary.LittleEndian.AppendUint32([]byte{byte(kind)}, uint32(len(data))))
	_ = w.write(data)
	if err := w.write(binary.LittleEndian.AppendUint64(nil, w.sum.Sum64())); err != nil || kind != End {
		return err
	}
	return w.out.Flush()
}

// Read visits the verified frames of a file. Data is valid only during its
// visit. An End is visited only if the file does end there.
func Read(file io.Reader, visit func(kind Kind, data []byte) error) error {
	r := &reader{in: bufio.NewReaderSize(file, 64<<10), sum: xxhash.New()}
	start, err := r.next(int64(len(Signature)) + 1)
	switch {
	case err != nil && !errors.Is(err, ErrMalformed):
		return err
	case err != nil || !bytes.HasPrefix(start, []byte(Signature)):
		return fmt.Errorf("%w: it was not made by throng backup", ErrMalformed)
	case start[len(Signature)] != store.FormatVersion:
		return fmt.Errorf("%w: it has format version %d, and this program reads version %d", ErrMalformed, start[len(Signature)], store.FormatVersion)
	}
	for {
		kind, data, err := r.frame()
		if err == nil {
			err = visit(kind, data)
		}
		if err != nil || kind == End {
			return err
		}
	}
}

type reader struct {
	in     *bufio.Reader
	sum    *xxhash.Digest
	offset int64
	buffer bytes.Buffer // grows with what arrives, not with what a length claims
}

func (r *reader) next(n int64) ([]byte, error) {
	start := r.buffer.Len()
	read, err := io.CopyN(&r.buffer, r.in, n)
	if r.offset += read; errors.Is(err, io.EOF) {
		err = fmt.Errorf("%w: it is cut off after %d bytes", ErrMalformed, r.offset)
	}
	_, _ = r.sum.Write(r.buffer.Bytes()[start:])
	return r.buffer.Bytes()[start:], err
}

func (r *reader) frame() (Kind, []byte, error) {
	r.buffer.Reset()
	header, err := r.next(5)
	if err != nil {
		return 0, nil, err
	}
	kind := Kind(header[0])
	data, err := r.next(int64(binary.LittleEndian.Uint32(header[1:])))
	if err != nil {
		return 0, nil, err
	}
	want := r.sum.Sum64()
	sum, err := r.next(8)
	if err != nil {
		return 0, nil, err
	}
	if binary.LittleEndian.Uint64(sum) != want || kind < Object || kind > End {
		return 0, nil, fmt.Errorf("%w: it is damaged before byte %d", ErrMalformed, r.offset)
	}
	if kind == End {
		if _, err := r.in.ReadByte(); err == nil {
			return 0, nil, fmt.Errorf("%w: other data follows it", ErrMalformed)
		} else if !errors.Is(err, io.EOF) {
			return 0, nil, err
		}
	}
	// Reading the sum may have moved the buffer.
	return kind, r.buffer.Bytes()[len(header):][:len(data)], nil
}
