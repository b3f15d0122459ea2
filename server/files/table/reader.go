// Package table reads a file of any tabular format as rows of trimmed text.
//
// Each format is a source of records. Text and workbooks are grids, in which
// the header has to be found; JSON Lines and Parquet name their own columns.
// Natively typed values arrive as canonical text, with times in ISO 8601.
package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/cell"
)

// Limits on input. Anything larger is refused as soon as it is seen.
const (
	// MaxRowBytes bounds a row of text, and so a cell. A list of IDs on one
	// line may be of any length.
	MaxRowBytes = 8 << 20
	MaxColumns  = 16384
)

// Options says how to read a file. The zero value finds everything out.
type Options struct {
	Delimiter Delimiter
	// Encoding is that of text without a byte-order mark. It defaults to UTF-8.
	Encoding string
	// Header names the columns of a grid that has no header.
	Header []string
	// Sheet chooses among the sheets of a workbook.
	Sheet  string
	Hidden HiddenRows
	// Nulls are texts that stand for an empty cell.
	Nulls []string
	// Raw keeps the apostrophe that guards a formula, rows like the header, and
	// the cells of a Flaw that have any use.
	Raw bool
	// Need names the columns that the caller will ask for. They mark the header.
	Need []string
	// List allows a bare list: one column, perhaps on one line, with or
	// without a header.
	List bool
}

// record is a row as its source gives it. Its cells are trimmed, and valid
// until the next record is read.
type record struct {
	cells [][]byte
	flaws []Flaw
	line  int
}

// Flaw is a cell whose value cannot be had. It reads as empty, and spoils its
// row only for a caller who uses the column.
type Flaw struct {
	Column int
	Cause  error
}

// source fills a record with the next row. It returns io.EOF after the last,
// and can go on after a *RowError.
type source interface {
	read(*record) error
}

// Reader reads the rows of one file.
type Reader struct {
	Layout
	// These count the rows that Next has passed over.
	EmptyRows, RepeatedHeaders, HiddenRows, TotalRows, FooterRows uint64

	source  source
	row     record
	pairs   pairFinder
	options Options
	// ragged allows rows that end early, in formats that omit empty cells.
	ragged bool
	// origin is set by formats that have types of their own.
	origin func(column int) cell.Origin
	close  func() error
}

// NewReader reads as far as the header.
func NewReader(in *files.Input, options Options) (*Reader, error) {
	r := &Reader{options: options, Format: in.Format, Unit: "line"}
	var err error
	switch in.Format {
	case files.Parquet:
		err = r.openParquet(in)
	case files.XLSX:
		err = r.openWorkbook(in)
	default:
		err = r.openText(in)
	}
	if err == nil && len(r.Columns) > MaxColumns {
		err = errTooWide
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Close releases what the format's library holds. The input stays open.
func (r *Reader) Close() {
	if r.close != nil {
		_ = r.close() // Nothing was written.
	}
}

// Next returns the next row, with a cell for every column. The cells are valid
// until the next call. It returns io.EOF after the last row, and can go on
// after a *RowError.
func (r *Reader) Next() ([][]byte, error) {
	for {
		if err := r.source.read(&r.row); err != nil {
			return nil, err
		}
		cells := r.row.cells
		if (len(cells) == 0 || len(cells[0]) == 0) && width(cells) == 0 && len(r.row.flaws) == 0 {
			r.EmptyRows++
			if err := r.skipFooter(); err != nil {
				return nil, err
			}
			continue
		}
		if len(cells) != len(r.Columns) {
			if err := r.fit(); err != nil {
				return nil, err
			}
			cells = r.row.cells
		}
		if r.HeaderLine > 0 && len(cells[0]) == len(r.Columns[0]) && r.repeatsHeader(cells) {
			r.RepeatedHeaders++
			continue
		}
		r.clearNulls(cells)
		return cells, nil
	}
}

// clearNulls empties the cells that stand for none: those that the options name,
// and in delimited text the \N that MySQL, PostgreSQL, Hive and ClickHouse write.
func (r *Reader) clearNulls(cells [][]byte) {
	for i, cell := range cells {
		if string(cell) == `\N` && r.Format == files.CSV && !r.options.Raw {
			cells[i] = nil
		}
	}
	for _, null := range r.options.Nulls {
		for i, cell := range cells {
			if string(cell) == null {
				cells[i] = nil
			}
		}
	}
}

// fit gives the row as many cells as there are columns, if that loses nothing.
func (r *Reader) fit() error {
	if r.HeaderLine > 0 && r.Format == files.XLSX {
		r.widen(width(r.row.cells)) // A note beside a table is a column without a name.
	}
	cells, want := r.row.cells, len(r.Columns)
	switch filled := width(cells); {
	case filled > want && r.Format == files.XLSX:
		return &RowError{Unit: r.Unit, Line: r.row.line, Column: fmt.Sprint(filled), Value: string(cells[filled-1]), Cause: errors.New("this column has no header")}
	case filled > want:
		return &RowError{
			Unit: r.Unit, Line: r.row.line, Column: fmt.Sprint(filled), Value: string(cells[filled-1]),
			Cause: fmt.Errorf("the row has %d cells, not %d; quote a cell that holds the delimiter, or name another with --delimiter", filled, want),
		}
	case len(cells) < want && !r.ragged && IsFrame(cells[0]):
		return r.Fault(0, errFrame)
	case len(cells) < want && !r.ragged:
		return r.Fault(len(cells)-1, fmt.Errorf("the row ends after %d of %d cells", len(cells), want))
	}
	for len(cells) < want {
		cells = append(cells, nil)
	}
	r.row.cells = cells[:want]
	return nil
}

// widen adds columns without names, up to that many in all.
func (r *Reader) widen(columns int) {
	r.Columns = append(slices.Clip(r.Columns), make([]string, max(0, columns-len(r.Columns)))...)
}

func (r *Reader) repeatsHeader(cells [][]byte) bool {
	for i, cell := range cells {
		// Letters that differ only in case agree in all their other bits.
		if name := r.Columns[i]; len(cell) != len(name) || len(cell) > 0 && cell[0]|0x20 != name[0]|0x20 {
			return false
		}
	}
	return !r.options.Raw && slices.EqualFunc(cells, r.Columns, func(cell []byte, name string) bool {
		return strings.EqualFold(string(cell), name)
	})
}

// Line returns the number of the row that Next returned last.
func (r *Reader) Line() int { return r.row.line }

// Flaws lists those of that row.
func (r *Reader) Flaws() []Flaw { return r.row.flaws }

// Origin says what the format knows about a cell, which is not empty, of that row.
func (r *Reader) Origin(column int) cell.Origin {
	if r.origin == nil {
		return cell.Untyped
	}
	return r.origin(column)
}

// Fault blames a cell of the row that Next returned last.
func (r *Reader) Fault(column int, cause error) *RowError {
	name := fmt.Sprint(column + 1)
	if r.Columns[column] != "" {
		name = Quote(r.Columns[column])
	}
	return &RowError{Unit: r.Unit, Line: r.row.line, Column: name, Value: string(r.row.cells[column]), Cause: cause}
}

// width returns the number of cells up to the last one that is not empty.
func width[T string | []byte](cells []T) int {
	n := len(cells)
	for n > 0 && len(cells[n-1]) == 0 {
		n--
	}
	return n
}

func isEOF(err error) bool { return errors.Is(err, io.EOF) }
