package export

import (
	"io"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"
)

// A row group is held in memory until it has this many rows, or bytes of values.
const (
	groupRows  = 1 << 20
	groupBytes = 64 << 20
)

type parquetWriter struct {
	writer  *parquet.GenericWriter[any]
	columns []parquetColumn
	held    int
	// These are reused from batch to batch.
	text   []byte
	values []parquet.Value
	rows   []parquet.Row
}

// orderedGroup keeps its fields in their order, where parquet.Group sorts them.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func newParquetWriter(out io.Writer, fields []field) *parquetWriter {
	w, root := new(parquetWriter), orderedGroup{Group: parquet.Group{}}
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
	w.writer = parquet.NewGenericWriter[any](out, parquet.NewSchema("segment", root),
		parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(groupRows))
	return w
}

func (w *parquetWriter) write(r rows) error {
	w.text, w.values = w.text[:0], w.values[:0]
	for row := range r.count {
		start := len(w.text)
		if row < len(r.integers) {
			w.text = strconv.AppendUint(w.text, uint64(r.integers[row]), 10)
		} else {
			w.text = append(w.text, r.texts[row-len(r.integers)]...)
		}
		w.values = append(w.values, parquet.ByteArrayValue(w.text[start:]).Level(0, 0, 0))
		for c, values := range r.others {
			cell, column := parquet.NullValue().Level(0, 0, c+1), &w.columns[c+1]
			if text := values[row]; text != "" {
				cell, w.held = column.value(text).Level(0, column.level, c+1), w.held+len(text)
			}
			w.values = append(w.values, cell)
		}
	}
	w.rows = w.rows[:0]
	for row := range slices.Chunk(w.values, len(w.columns)) {
		w.rows = append(w.rows, row)
	}
	_, err := w.writer.WriteRows(w.rows)
	if w.held += len(w.text) + 4*len(w.values); err == nil && w.held >= groupBytes {
		w.held = 0
		return w.writer.Flush()
	}
	return err
}

func (w *parquetWriter) close() error { return w.writer.Close() }
