package files

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync/atomic"
)

const inputBuffer = 128 << 10

// Input is an open file or pipe, which reads as its decompressed bytes.
type Input struct {
	*bufio.Reader
	// Name is how messages refer to the input.
	Name        string
	Format      Format
	Compression Compression

	file    *os.File // set when the input is a regular file
	meter   meter
	closers []io.Closer
}

// Source says where an input comes from.
type Source struct {
	// Path names a file, or is "-" for Stdin.
	Path  string
	Stdin io.Reader
	// Format is found from the content and the name when it is empty.
	Format Format
	// Consumed grows by every byte taken from the file, before decompression.
	Consumed *atomic.Int64

	// saved is a copy of a pipe.
	saved *os.File
}

// Name is how messages refer to the source.
func (s Source) Name() string {
	if s.Path == "-" {
		return "standard input"
	}
	return s.Path
}

// Open opens the source. Reads fail once ctx ends, also from a silent pipe.
func (s Source) Open(ctx context.Context) (*Input, error) {
	in := &Input{Name: s.Name(), Format: s.Format, meter: meter{ctx: ctx, consumed: s.Consumed}}
	err := in.attach(ctx, s)
	if err == nil {
		err = in.identify(SplitName(s.Path))
	}
	if err != nil {
		in.Close()
		return nil, err
	}
	return in, nil
}

// Save lets the source be opened any number of times, one after another. A pipe
// is copied to a temporary file, which release frees.
func (s *Source) Save(ctx context.Context) (release func(), err error) {
	in := &Input{}
	defer in.Close()
	if err = in.attach(ctx, *s); err == nil && in.file == nil {
		s.saved, _, err = spool(in.meter.reader)
	}
	if s.saved == nil {
		return func() {}, err
	}
	return func() { _ = s.saved.Close() }, nil
}

// spool copies a stream to a file that has no name, and so cannot outlive the process.
func spool(r io.Reader) (file *os.File, size int64, err error) {
	if file, err = os.CreateTemp("", "throng-import-"); err != nil {
		return nil, 0, err
	}
	if err = os.Remove(file.Name()); err == nil {
		size, err = io.Copy(file, r)
	}
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, size, nil
}

func (in *Input) attach(ctx context.Context, s Source) error {
	if s.saved != nil {
		in.file, in.meter.reader = s.saved, s.saved
		_, err := s.saved.Seek(0, io.SeekStart)
		return err
	}
	stream := s.Stdin
	if s.Path != "-" {
		file, err := os.Open(s.Path)
		if err != nil {
			return errors.Unwrap(err) // The caller names the file.
		}
		in.closers = append(in.closers, file)
		info, err := file.Stat()
		switch {
		case err != nil:
			return err
		case info.IsDir():
			return errors.New("this is a directory; name the files in it")
		case info.Mode().IsRegular():
			in.file, in.meter.reader = file, file
			return nil
		}
		stream = file
	}
	// A read from a pipe cannot be interrupted, so it waits on another goroutine.
	r, w := io.Pipe()
	context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(w, stream)
		w.CloseWithError(err)
	}()
	in.closers, in.meter.reader = append(in.closers, r), r
	return nil
}

// identify unwraps the compression and settles the format. Signatures outrank
// the name, except that a Redis string may begin with any bytes.
func (in *Input) identify(name Name) error {
	in.Reader = bufio.NewReaderSize(&in.meter, inputBuffer)
	head, err := in.Head(16)
	if err != nil {
		return err
	}
	in.Compression = CompressionOf(head)
	if in.Format == Redis || in.Format == "" && name.Format() == Redis {
		in.Format, in.Compression = Redis, name.Compression()
	}
	if in.Compression != Plain {
		r, err := in.Compression.newReader(in.Reader)
		if err != nil {
			return damaged(in.Compression, err)
		}
		in.closers = append(in.closers, r)
		in.Reader = bufio.NewReaderSize(decompressor{r, in.Compression}, inputBuffer)
		if head, err = in.Head(16); err != nil {
			return err
		}
	}
	switch {
	case in.Format != "":
	case bytes.HasPrefix(head, []byte("PAR1\x15")):
		in.Format = Parquet
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		in.Format = XLSX
	default:
		// Under a workbook's name, what is no zip archive is read as text.
		if name.Format() != XLSX || len(head) == 0 {
			in.Format = name.Format()
		}
		return foreignFormat(head)
	}
	return nil
}

// Head returns the next n bytes, or all that are left, without consuming them.
func (in *Input) Head(n int) ([]byte, error) {
	head, err := in.Peek(n)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return head, err
}

// Seekable gives random access to the whole input, of which nothing may have
// been read. A pipe or a compressed file is first copied to a temporary file.
func (in *Input) Seekable() (*io.SectionReader, error) {
	if in.file != nil && in.Compression == Plain {
		size, err := in.file.Seek(0, io.SeekEnd)
		return io.NewSectionReader(meteredFile{in.file, &in.meter}, 0, size), err
	}
	file, size, err := spool(in.Reader)
	if err != nil {
		return nil, err
	}
	in.closers = append(in.closers, file)
	return io.NewSectionReader(file, 0, size), nil
}

// Close releases the input. Nothing was written, so nothing can be lost.
func (in *Input) Close() {
	for _, c := range slices.Backward(in.closers) {
		_ = c.Close()
	}
}

// meter counts the bytes read, and stops reading when its context ends.
type meter struct {
	ctx      context.Context
	reader   io.Reader
	consumed *atomic.Int64
}

func (m *meter) Read(p []byte) (int, error) { return m.count(m.reader.Read(p)) }

func (m *meter) count(n int, err error) (int, error) {
	if m.consumed != nil {
		m.consumed.Add(int64(n))
	}
	if m.ctx.Err() != nil {
		return n, m.ctx.Err()
	}
	return n, err
}

type meteredFile struct {
	file  *os.File
	meter *meter
}

func (f meteredFile) ReadAt(p []byte, offset int64) (int, error) {
	return f.meter.count(f.file.ReadAt(p, offset))
}

// decompressor rewords errors, so that no reader can take the unexpected end
// of a cut-off archive for the end of the data.
type decompressor struct {
	reader      io.Reader
	compression Compression
}

func (d decompressor) Read(p []byte) (int, error) {
	n, err := d.reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(d.compression, err)
	}
	return n, err
}

func damaged(c Compression, cause error) error {
	return fmt.Errorf("the %s data is damaged or cut off (%s)", c, cause.Error())
}
