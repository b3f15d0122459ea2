package table

import (
	"cmp"
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/tidwall/gjson"

	"github.com/throngdb/throng/server/files/cell"
)

// Writers keep some of what a Parquet file means outside its columns: pandas in
// a note in the footer, and those that partition a table in the path.

// outsideColumn has a value for each row, counted from zero.
type outsideColumn struct {
	name   string
	render func(text []byte, row int64) []byte
	origin cell.Origin
}

func pandasNote(file *parquet.File) gjson.Result {
	note, _ := file.Lookup("pandas")
	return gjson.Parse(note)
}

// rangeIndexes are the named indexes that rise by even steps, such as IDs from 1 to n.
func rangeIndexes(file *parquet.File) (columns []outsideColumn) {
	for _, index := range pandasNote(file).Get("index_columns").Array() {
		name, start, stop, step := index.Get("name").String(), index.Get("start").Int(), index.Get("stop").Int(), index.Get("step").Int()
		// A part of a table can carry the note of the whole, which does not fit it.
		if rows := file.NumRows(); name != "" && step != 0 && (stop-start+step-int64(cmp.Compare(step, 0)))/step == rows {
			render := func(text []byte, row int64) []byte { return strconv.AppendInt(text, start+row*step, 10) }
			columns = append(columns, outsideColumn{name, render, cell.TypedNumber})
		}
	}
	return columns
}

// partitions are the directories of a path that are called column=value.
func partitions(path string) (columns []outsideColumn) {
	for _, dir := range slices.Backward(strings.Split(filepath.ToSlash(filepath.Dir(path)), "/")) {
		name, escaped, ok := strings.Cut(dir, "=")
		value, err := url.PathUnescape(escaped)
		if !ok || name == "" || err != nil {
			break
		}
		if value == "__HIVE_DEFAULT_PARTITION__" {
			value = ""
		}
		columns = append(columns, outsideColumn{name, func(text []byte, _ int64) []byte { return append(text, value...) }, cell.Untyped})
	}
	slices.Reverse(columns)
	return columns
}

var errCounted = errors.New("pandas stored these periods or lengths of time as counts; convert the column, or leave it out with --columns " +
	"(--raw takes the counts)")

// pandasTypes returns each column's two type names, with a space between them.
func pandasTypes(file *parquet.File) map[string]string {
	types := map[string]string{}
	for _, column := range pandasNote(file).Get("columns").Array() {
		types[column.Get("field_name").String()] = column.Get("numpy_type").String() + " " + column.Get("pandas_type").String()
	}
	return types
}

func isCounted(pandasType string) bool {
	return strings.HasPrefix(pandasType, "period[") || strings.HasPrefix(pandasType, "timedelta64")
}

// int96IsInstant reports whether the writer moved such times to UTC, as Spark and
// Hive do. The type itself does not say.
func int96IsInstant(file *parquet.File, pandasType string) bool {
	return strings.HasPrefix(file.Metadata().CreatedBy, "parquet-mr") || strings.HasSuffix(pandasType, " datetimetz")
}
