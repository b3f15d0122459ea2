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
	outside   []outsideColumn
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
	flaw     Flaw // of every value, if it has a cause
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
	types := pandasTypes(file)
	for i, path := range file.Schema().Columns() {
		leaf, _ := file.Schema().Lookup(path...)
		t, repeated, pandasType := leaf.Node.Type(), leaf.MaxRepetitionLevel > 0, types[path[0]]
		render, flaw := parquetRenderer(t, int96IsInstant(file, pandasType))
		if isCounted(pandasType) && !r.options.Raw {
			flaw = errCounted
		}
		r.Columns = append(r.Columns, leafName(path, repeated))
		p.leaves = append(p.leaves, parquetLeaf{render, repeated, parquetOrigin(t), Flaw{i, flaw}})
	}
	outside := rangeIndexes(file)
	if !r.options.List {
		outside = append(outside, partitions(in.Name)...)
	}
	for _, column := range outside {
		if findColumn(r.Columns, column.name) == nil {
			r.Columns, p.outside = append(r.Columns, columnName(column.name)), append(p.outside, column)
		}
	}
	r.source, r.Unit, r.close = p, "row", p.closeGroup
	r.origin = p.origin
	return nil
}

// leafName leaves out the two levels that the format puts around a list's items.
func leafName(path []string, repeated bool) string {
	var names []string
	for i := 0; i < len(path); i++ {
		if repeated && i > 0 && i+1 < len(path) && path[i] == "list" {
			i++
		} else {
			names = append(names, path[i])
		}
	}
	return columnName(strings.TrimSpace(strings.Join(names, ".")))
}

func (p *parquetRows) origin(column int) cell.Origin {
	if column < len(p.leaves) {
		return p.leaves[column].origin
	}
	return p.outside[column-len(p.leaves)].origin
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
	r.cells, r.flaws, r.line = r.cells[:0], r.flaws[:0], p.line
	row.Range(func(column int, values []parquet.Value) bool {
		start, leaf := len(p.values), &p.leaves[column]
		if p.values = leaf.appendCell(p.values, values); leaf.flaw.Cause != nil && len(p.values) > start {
			r.flaws, p.values = append(r.flaws, leaf.flaw), p.values[:start]
		}
		r.cells = append(r.cells, Trim(p.values[start:]))
		return true
	})
	for _, column := range p.outside {
		start := len(p.values)
		p.values = column.render(p.values, int64(p.line-1))
		r.cells = append(r.cells, Trim(p.values[start:]))
	}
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
