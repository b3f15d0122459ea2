package export

import (
	"io"
	"runtime"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/snappy"
)

const (
	// A row group is gathered until it has this many rows, or they take this much memory.
	groupRows  = 1 << 18
	groupBytes = 16 << 20
	// maxEncoders bounds the row groups that are encoded at once.
	maxEncoders = 4
)

// parquetWriter gathers one row group while the ones before it are encoded.
type parquetWriter struct {
	writer   *parquet.GenericWriter[any]
	columns  []parquetColumn
	encoders int

	gathered    []rows
	rows, bytes int
	// encoding has the groups that are not in the file yet, oldest first.
	encoding []*rowGroup
}

// orderedGroup keeps its fields in their order, where parquet.Group sorts them.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

// quickSnappy writes the same format as the library's codec, which searches harder.
type quickSnappy struct{ snappy.Codec }

func (*quickSnappy) Encode(dst, src []byte) ([]byte, error) {
	return s2.EncodeSnappy(dst[:cap(dst)], src), nil
}

func newParquetWriter(out io.Writer, fields []field) *parquetWriter {
	w, root := &parquetWriter{encoders: min(runtime.GOMAXPROCS(0), maxEncoders)}, orderedGroup{Group: parquet.Group{}}
	for _, f := range fields {
		column := newParquetColumn(f)
		// Plain encoding and Snappy are what every reader knows.
		node := parquet.Encoded(column.node, &parquet.Plain)
		if !f.required {
			node, column.level = parquet.Optional(node), 1
		}
		root.Group[f.name], root.fields = node, append(root.fields, parquet.Group{f.name: node}.Fields()...)
		w.columns = append(w.columns, column)
	}
	w.writer = parquet.NewGenericWriter[any](out, parquet.NewSchema("segment", root), parquet.Compression(new(quickSnappy)))
	return w
}

func (w *parquetWriter) write(r rows) error {
	for r.count > 0 {
		slice := r.take(min(r.count, sliceRows, groupRows-w.rows))
		w.gathered, w.rows, w.bytes = append(w.gathered, slice), w.rows+slice.count, w.bytes+slice.textBytes()
		if w.rows == groupRows || w.bytes >= groupBytes {
			if err := w.startGroup(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *parquetWriter) startGroup() error {
	var group *rowGroup
	if len(w.encoding) < w.encoders {
		group = newRowGroup(w.writer, w.columns)
	} else {
		group, w.encoding = w.encoding[0], w.encoding[1:]
		if err := group.commit(); err != nil {
			return err
		}
	}
	group.start(w.gathered)
	w.encoding, w.gathered, w.rows, w.bytes = append(w.encoding, group), nil, 0, 0
	return nil
}

func (w *parquetWriter) close() error {
	if w.rows > 0 {
		if err := w.startGroup(); err != nil {
			return err
		}
	}
	for _, group := range w.encoding {
		if err := group.commit(); err != nil {
			return err
		}
	}
	return w.writer.Close()
}
