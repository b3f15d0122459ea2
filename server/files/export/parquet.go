package export

import (
	"io"
	"strconv"

	"github.com/parquet-go/parquet-go"
)

// groupRows bounds memory, because a row group is held until it is full.
const groupRows = 1 << 20

type parquetWriter struct {
	writer *parquet.GenericWriter[any]
	// These are reused from batch to batch.
	text   []byte
	values []parquet.Value
	rows   []parquet.Row
}

func newParquetWriter(w io.Writer) *parquetWriter {
	// Plain encoding and Snappy are what every reader knows.
	schema := parquet.NewSchema("segment", parquet.Group{"id": parquet.Encoded(parquet.String(), &parquet.Plain)})
	return &parquetWriter{writer: parquet.NewGenericWriter[any](w, schema, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(groupRows))}
}

func (w *parquetWriter) write(integers []uint32, texts []string) error {
	w.text, w.values, w.rows = w.text[:0], w.values[:0], w.rows[:0]
	for _, id := range integers {
		w.add(strconv.AppendUint(w.text, uint64(id), 10))
	}
	for _, id := range texts {
		w.add(append(w.text, id...))
	}
	for i := range w.values {
		w.rows = append(w.rows, w.values[i:i+1])
	}
	_, err := w.writer.WriteRows(w.rows)
	return err
}

// add takes w.text with one more ID at its end.
func (w *parquetWriter) add(text []byte) {
	w.values = append(w.values, parquet.ByteArrayValue(text[len(w.text):]).Level(0, 0, 0))
	w.text = text
}

func (w *parquetWriter) close() error { return w.writer.Close() }
