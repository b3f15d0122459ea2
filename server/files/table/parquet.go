package table

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/cell"
)

// parquetRows reads a column for each leaf of the schema. A repeated leaf
// becomes a JSON array of strings.
type parquetRows struct {
	groups    []parquet.RowGroup
	rows      parquet.Rows // of the group being read
	leaves    []parquetLeaf
	batch     []parquet.Row
	pending   []parquet.Row
	line      int
	groupRows int64 // how many rows of the group have been read
	values    []byte
}

type parquetLeaf struct {
	render   func([]byte, parquet.Value) []byte
	repeated bool
	origin   cell.Origin
}

func (r *Reader) openParquet(in *files.Input) (err error) {
	defer recoverDamage(files.Parquet, &err)
	if r.options.Header != nil {
		return errHeaderGiven
	}
	data, err := in.Seekable()
	if err != nil {
		return err
	}
	file, err := parquet.OpenFile(data, data.Size(), parquet.SkipBloomFilters(true), parquet.SkipPageIndex(true))
	if err != nil {
		return damage(files.Parquet, err)
	}
	p := &parquetRows{groups: file.RowGroups(), batch: make([]parquet.Row, 256)}
	for _, path := range file.Schema().Columns() {
		leaf, _ := file.Schema().Lookup(path...)
		repeated := leaf.MaxRepetitionLevel > 0
		if n := len(path); repeated && n >= 3 && path[n-2] == "list" {
			path = path[:n-2]
		}
		r.Columns = append(r.Columns, strings.TrimSpace(strings.Join(path, ".")))
		p.leaves = append(p.leaves, parquetLeaf{parquetRenderer(leaf.Node.Type()), repeated, parquetOrigin(leaf.Node.Type())})
	}
	r.source, r.Unit, r.close = p, "row", p.closeGroup
	r.origin = func(column int) cell.Origin { return p.leaves[column].origin }
	return nil
}

func (p *parquetRows) read(r *record) error {
	for len(p.pending) == 0 {
		if err := p.readBatch(); err != nil {
			return err
		}
	}
	row := p.pending[0]
	p.pending, p.values = p.pending[1:], p.values[:0]
	p.line++
	r.cells, r.line = r.cells[:0], p.line
	row.Range(func(column int, values []parquet.Value) bool {
		start := len(p.values)
		p.values = p.leaves[column].appendCell(p.values, values)
		r.cells = append(r.cells, Trim(p.values[start:]))
		return true
	})
	return nil
}

func (p *parquetRows) readBatch() (err error) {
	defer recoverDamage(files.Parquet, &err)
	if p.rows == nil {
		if len(p.groups) == 0 {
			return io.EOF
		}
		p.rows = p.groups[0].Rows()
	}
	n, err := p.rows.ReadRows(p.batch)
	p.pending = p.batch[:n]
	p.groupRows += int64(n)
	switch {
	case err != nil && !isEOF(err):
		return damage(files.Parquet, err)
	case n > 0:
		return nil
	case p.groupRows != p.groups[0].NumRows():
		return damage(files.Parquet, fmt.Errorf("a row group has %d of its %d rows", p.groupRows, p.groups[0].NumRows()))
	}
	p.groups, p.groupRows = p.groups[1:], 0
	return p.closeGroup()
}

func (p *parquetRows) closeGroup() error {
	rows := p.rows
	if p.rows = nil; rows == nil {
		return nil
	}
	return rows.Close()
}

func (l parquetLeaf) appendCell(text []byte, values []parquet.Value) []byte {
	if !slices.ContainsFunc(values, func(v parquet.Value) bool { return !v.IsNull() }) {
		return text
	}
	if !l.repeated {
		return l.render(text, values[0])
	}
	var items []string
	for _, v := range values {
		if !v.IsNull() {
			items = append(items, string(l.render(nil, v)))
		}
	}
	array, _ := json.Marshal(items) // Strings always marshal.
	return append(text, array...)
}

func damage(format files.Format, cause error) error {
	return fmt.Errorf("this is not a whole and valid %s file (%s)", format, Quote(cause.Error()))
}

// recoverDamage turns the panic of a library that met damaged input into an error.
func recoverDamage(format files.Format, err *error) {
	if cause := recover(); cause != nil {
		*err = damage(format, fmt.Errorf("%v", cause))
	}
}
