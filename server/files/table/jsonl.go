package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/cell"
)

// jsonLines reads an object from each line. Its keys are the columns, and
// nested values stay JSON text. A nested field that the caller needs is also
// the column outer.inner.
type jsonLines struct {
	buffer
	layout *Layout
	// columns maps each spelling of a key to its column.
	columns map[string]int
	// unseen holds the needed columns that no object has had so far.
	unseen []string
	// need holds the ColumnKey of each needed name that may be a nested field's.
	need   []string
	values []byte
	// origins has an item for each of the current record's cells.
	origins []cell.Origin
}

func (r *Reader) openJSON(text buffer) error {
	if r.options.Header != nil {
		return errHeaderGiven
	}
	if bytes.HasPrefix(Trim(text.unread()), []byte("[")) {
		return errors.New(`this is a JSON array, not JSON Lines with an object on each line; convert it with jq -c '.[]'`)
	}
	j := &jsonLines{buffer: text, layout: &r.Layout, columns: map[string]int{}}
	for _, name := range r.options.Need {
		if strings.Contains(name, ".") {
			j.need = append(j.need, ColumnKey(name))
		}
	}
	r.Format, r.source, r.ragged = files.JSONL, j, true
	r.origin = func(column int) cell.Origin { return j.origins[column] }
	// The first objects show the columns. Any key may still appear later.
	trial := *j
	takeSample(trial.scan)
	for _, name := range r.options.Need {
		if findColumn(r.Columns, name) == nil && len(Trim(text.unread())) > 0 {
			r.Columns, j.unseen = append(r.Columns, name), append(j.unseen, name)
		}
	}
	if len(r.Columns) == 0 {
		if err := r.expectNoRows(); err != nil {
			return err
		}
	}
	return nil
}

var errHeaderGiven = errors.New("this format names its own columns, so --header does not apply")

func (j *jsonLines) read(r *record) error {
	for {
		err := j.scan(r)
		if isEOF(err) && len(j.unseen) > 0 {
			found := Layout{Columns: slices.DeleteFunc(slices.Clone(j.layout.Columns), func(name string) bool {
				return slices.Contains(j.unseen, name)
			})}
			return found.missing(j.unseen[0])
		}
		if !errors.Is(err, errPartial) {
			return err
		}
		if err := j.fill(); err != nil {
			return err
		}
	}
}

func (j *jsonLines) scan(r *record) error {
	if j.pos >= j.end && j.eof {
		return io.EOF
	}
	stop := j.pos
	for !j.endsLine(stop) {
		stop++
	}
	if stop+1 >= j.end && !j.eof {
		return errPartial
	}
	text := Trim(j.data[j.pos:stop])
	r.cells, r.line = r.cells[:0], j.line
	j.skipSeparator(stop)
	switch {
	case len(text) == 0:
		return nil
	case !utf8.Valid(text):
		return notUTF8(r.line, text)
	case text[0] != '{' || !gjson.ValidBytes(text):
		return &RowError{Unit: "line", Line: r.line, Value: string(text), Cause: errors.New("the line is not one whole JSON object")}
	}
	j.values, j.origins = j.values[:0], j.origins[:0]
	return j.split("", gjson.ParseBytes(text), r)
}

// split makes cells of an object's fields, whose names start with path.
func (j *jsonLines) split(path string, object gjson.Result, r *record) (err error) {
	object.ForEach(func(key, value gjson.Result) bool {
		name := path + key.Str
		if path == "" || slices.Contains(j.need, ColumnKey(name)) {
			err = j.put(name, value, r)
		}
		if err == nil && j.need != nil && value.IsObject() {
			inner := ColumnKey(name) + "."
			if slices.ContainsFunc(j.need, func(needed string) bool { return strings.HasPrefix(needed, inner) }) {
				err = j.split(name+".", value, r)
			}
		}
		return err == nil
	})
	return err
}

func (j *jsonLines) put(name string, value gjson.Result, r *record) error {
	column := j.column(name)
	if column >= MaxColumns {
		return fmt.Errorf("line %d: %w", r.line, errTooWide)
	}
	for len(r.cells) <= column {
		r.cells, j.origins = append(r.cells, nil), append(j.origins, cell.TypedText)
	}
	if value.Type == gjson.Number {
		j.origins[column] = cell.TypedNumber
	}
	start := len(j.values)
	j.values = appendJSON(j.values, value)
	text := Trim(j.values[start:])
	if len(r.cells[column]) > 0 && !bytes.Equal(r.cells[column], text) {
		return &RowError{Unit: "line", Line: r.line, Column: Quote(name), Value: string(text), Cause: errors.New("the object has this key twice")}
	}
	r.cells[column] = text
	return nil
}

// column returns a key's column. Keys that differ only in case share one.
func (j *jsonLines) column(key string) int {
	column, ok := j.columns[key]
	if ok {
		return column
	}
	name := string(Trim([]byte(key)))
	column = slices.IndexFunc(j.layout.Columns, func(known string) bool {
		return strings.EqualFold(known, name) || slices.Contains(j.unseen, known) && ColumnKey(known) == ColumnKey(name)
	})
	if column < 0 {
		column, j.layout.Columns = len(j.layout.Columns), append(j.layout.Columns, name)
	}
	j.unseen = slices.DeleteFunc(j.unseen, func(needed string) bool { return needed == j.layout.Columns[column] })
	if len(j.columns) < 4*MaxColumns {
		j.columns[strings.Clone(key)] = column
	}
	return column
}

func appendJSON(text []byte, value gjson.Result) []byte {
	switch {
	case value.Type == gjson.Null:
		return text
	case value.Type == gjson.String:
		return append(text, value.Str...)
	case value.Type == gjson.Number && strings.ContainsAny(value.Raw, "eE"):
		return appendFloat(text, value.Num, 64)
	}
	return append(text, value.Raw...)
}

// appendFloat writes plain digits, unless the number is so large that its last
// digits are not known. Then an exponent shows that they are lost.
func appendFloat(text []byte, f float64, bits int) []byte {
	switch {
	case math.IsNaN(f):
		return text
	case math.Abs(f) >= 1<<53, bits == 32 && math.Abs(f) >= 1<<24:
		return strconv.AppendFloat(text, f, 'E', -1, bits)
	}
	return strconv.AppendFloat(text, f, 'f', -1, bits)
}
