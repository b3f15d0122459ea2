package table

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/cell"
	"github.com/throngdb/throng/server/files/xlsx"
)

// HiddenRows says what becomes of the rows that a sheet's filter hides. The zero
// value refuses them, since either could be meant.
type HiddenRows string

// The choices.
const (
	TakeHidden HiddenRows = "take"
	SkipHidden HiddenRows = "skip"
)

// Set makes a HiddenRows the value of a flag.
func (h *HiddenRows) Set(choice string) error {
	if *h = HiddenRows(choice); *h != TakeHidden && *h != SkipHidden {
		return errors.New("use skip or take")
	}
	return nil
}

func (h *HiddenRows) String() string { return string(*h) }

// Type is how a flag's help shows its value.
func (*HiddenRows) Type() string { return "skip|take" }

var errUncalculated = errors.New("this formula was saved without its result; open the workbook in a spreadsheet and save it again " +
	"(--raw takes the cell as it is)")

// sheetRows reads one sheet of a workbook.
type sheetRows struct {
	reader *Reader
	rows   *xlsx.Rows
	row    *xlsx.Row // the first that the sheet lists from line on
	line   int
}

func (r *Reader) openWorkbook(in *files.Input) error {
	data, err := in.Seekable()
	if err != nil {
		return err
	}
	book, err := xlsx.Open(data)
	if errors.Is(err, xlsx.ErrOtherArchive) {
		return err
	} else if err != nil {
		return damage(files.XLSX, err)
	}
	sheet, sample, err := r.chooseSheet(book)
	if err != nil {
		return err
	}
	s := &sheetRows{reader: r}
	if s.rows, err = book.Rows(sheet); err != nil {
		return damage(files.XLSX, err)
	}
	r.Sheet, r.source, r.Unit, r.ragged, r.origin = sheet.Name, s, "row", true, s.origin
	r.close = func() error { s.rows.Close(); return nil }
	if err := r.findHeader(sample); err != nil {
		return err
	}
	s.rows.Below = r.HeaderLine
	return s.finishHeader()
}

// chooseSheet returns the named sheet, or the only visible one that has rows, or
// of several the only one with the needed columns, and a sample of it.
func (r *Reader) chooseSheet(book *xlsx.Book) (xlsx.Sheet, []sampleRow, error) {
	samples := map[xlsx.Sheet][]sampleRow{}
	var names []string
	var candidates, filled, fitting []xlsx.Sheet
	for _, sheet := range book.Sheets {
		names = append(names, sheet.Name)
		if named := r.options.Sheet; named == "" && !sheet.Visible || named != "" && !strings.EqualFold(named, sheet.Name) {
			continue
		}
		rows, err := book.Sample(sheet)
		if err != nil {
			return sheet, nil, damage(files.XLSX, err)
		}
		candidates, samples[sheet] = append(candidates, sheet), takeSample((&sheetRows{reader: r, rows: rows}).read)
		if rows.Close(); len(samples[sheet]) > 0 {
			filled = append(filled, sheet)
		}
		if rowWith(samples[sheet], r.options.Need) >= 0 {
			fitting = append(fitting, sheet)
		}
	}
	switch {
	case len(fitting) == 1:
		candidates = fitting
	case len(filled) == 1:
		candidates = filled
	case len(filled) > 0 || len(candidates) == 0:
		return xlsx.Sheet{}, nil, fmt.Errorf("choose a sheet with --sheet: %s", QuoteAll(names))
	}
	return candidates[0], samples[candidates[0]], nil
}

// finishHeader takes the rows that the header is merged with. The lowest name counts.
func (s *sheetRows) finishHeader() error {
	r := s.reader
	if r.HeaderLine == 0 {
		return nil
	}
	for bottom := s.rows.MergedDownTo(); s.line < bottom; {
		if err := s.read(&r.row); isEOF(err) {
			break
		} else if err != nil {
			return err
		}
		for i, name := range r.row.cells[:width(r.row.cells)] {
			if r.widen(i + 1); len(name) > 0 {
				r.Columns[i] = columnName(string(name))
			}
		}
	}
	return nil
}

// read gives an empty record for each row that the sheet does not list.
func (s *sheetRows) read(r *record) (err error) {
	for taken := false; !taken; {
		if s.line++; s.row == nil || s.row.Number < s.line {
			if s.row, err = s.rows.Next(); isEOF(err) {
				return io.EOF
			} else if err != nil {
				return damage(files.XLSX, err)
			}
		}
		if r.cells, r.flaws, r.line = r.cells[:0], r.flaws[:0], s.line; s.line < s.row.Number {
			return nil
		}
		if taken, err = s.takesRow(); err != nil {
			return err
		}
	}
	for column, c := range s.row.Cells {
		if c.Uncalculated && !s.reader.options.Raw {
			r.flaws, c.Text = append(r.flaws, Flaw{column, errUncalculated}), nil
		}
		r.cells = append(r.cells, Trim(c.Text))
	}
	return nil
}

func (s *sheetRows) takesRow() (bool, error) {
	switch r := s.reader; {
	case s.line <= s.rows.Below:
		return true, nil
	case s.row.Totals:
		r.TotalRows++
	case !s.row.Filtered || len(s.row.Cells) == 0 || r.options.Hidden == TakeHidden:
		return true, nil
	case r.options.Hidden == SkipHidden:
		r.HiddenRows++
	default:
		return false, fmt.Errorf("row %d is hidden by a filter; use --hidden-rows skip for only the rows that show, or --hidden-rows take for all", s.line)
	}
	return false, nil
}

// origin treats text as it would be in CSV, because spreadsheets keep as text
// any number that was typed or pasted in another locale's spelling.
func (s *sheetRows) origin(column int) cell.Origin {
	if s.row.Cells[column].Number {
		return cell.TypedNumber
	}
	return cell.Untyped
}
