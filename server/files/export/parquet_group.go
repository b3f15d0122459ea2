package export

import "github.com/parquet-go/parquet-go"

// sliceRows is how many values are made at a time, so that they stay in the cache.
const sliceRows = 512

// rowGroup encodes rows on a goroutine of its own, which ends whether or not
// they are committed. After a commit, it can start again.
type rowGroup struct {
	writer  *parquet.ConcurrentRowGroupWriter
	columns []parquetColumn
	done    chan error
	// These are reused from slice to slice.
	digits []byte
	values []parquet.Value
}

func newRowGroup(file *parquet.GenericWriter[any], columns []parquetColumn) *rowGroup {
	return &rowGroup{writer: file.BeginRowGroup(), columns: columns, done: make(chan error, 1), values: make([]parquet.Value, sliceRows)}
}

// start takes slices of up to sliceRows rows.
func (g *rowGroup) start(slices []rows) {
	go func() { g.done <- g.encode(slices) }()
}

// commit waits for the encoding, and appends the group to the file.
func (g *rowGroup) commit() error {
	if err := <-g.done; err != nil {
		return err
	}
	_, err := g.writer.Commit()
	return err
}

func (g *rowGroup) encode(slices []rows) error {
	for c, column := range g.writer.ColumnWriters() {
		for _, r := range slices {
			if c == 0 {
				g.setIntegers(r.integers)
				g.setTexts(g.values[len(r.integers):], c, r.texts)
			} else {
				g.setTexts(g.values, c, r.others[c-1])
			}
			if _, err := column.WriteRowValues(g.values[:r.count]); err != nil {
				return err
			}
		}
	}
	return g.writer.Flush()
}

func (g *rowGroup) setIntegers(ids []uint32) {
	g.digits = integerLines{}.appendList(g.digits[:0], ids)
	rest := g.digits
	for i, id := range ids {
		n := digitCount(id)
		g.values[i], rest = parquet.ByteArrayValue(rest[:n]), rest[n:]
	}
}

func (g *rowGroup) setTexts(values []parquet.Value, c int, texts []string) {
	column := &g.columns[c]
	for i, text := range texts {
		if text == "" {
			values[i] = parquet.NullValue().Level(0, 0, c)
		} else {
			values[i] = column.value(text).Level(0, column.level, c)
		}
	}
}
