package xlsx

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strconv"
)

// Cell is a value as text, with dates in ISO 8601.
type Cell struct {
	Text []byte
	// Number is set if the workbook holds one, and shows it as one.
	Number bool
	// Uncalculated is set for a formula that was saved without its result.
	Uncalculated bool
}

// Row is valid until the next one is read.
type Row struct {
	Number int
	// Cells may end before the last column.
	Cells []Cell
	// Filtered is set if a filter hides the row, and Totals if it sums up a table.
	Filtered, Totals bool
}

// Rows reads one sheet.
type Rows struct {
	// Below is the row after which merged cells give each of their rows the value.
	Below int

	book    *Book
	part    io.Closer
	decoder *xml.Decoder // nil after the last row
	outline
	row    Row
	texts  []byte // of the row's cells
	value  []byte
	copies map[int]merge // by column
}

// merge is a value that goes on down to a row.
type merge struct {
	Cell
	bottom int
}

// Sample reads a sheet without looking ahead, so it knows of no merged cells,
// filters or totals.
func (b *Book) Sample(s Sheet) (*Rows, error) {
	part, err := b.archive.open(s.part, maxSheetBytes)
	if err != nil {
		return nil, err
	}
	r := &Rows{Below: maxRows, book: b, part: part, decoder: newDecoder(part), copies: map[int]merge{}}
	_, err = child(r.decoder)
	for err == nil {
		var e xml.StartElement
		switch e, err = child(r.decoder); {
		case err != nil:
		case e.Name.Local == "sheetData":
			return r, nil
		case e.Name.Local == "":
			r.decoder = nil
			return r, nil
		default:
			err = skip(r.decoder)
		}
	}
	r.Close()
	return nil, err
}

// Rows reads a sheet.
func (b *Book) Rows(s Sheet) (*Rows, error) {
	outline, err := b.readOutline(s)
	if err != nil {
		return nil, err
	}
	r, err := b.Sample(s)
	if err == nil {
		r.outline = outline
	}
	return r, err
}

// Close releases the sheet.
func (r *Rows) Close() { _ = r.part.Close() } // It was only read.

// MergedDownTo returns the last row that a cell of the latest one is merged with.
func (r *Rows) MergedDownTo() int {
	bottom := r.row.Number
	for _, m := range r.merged {
		if m.top == r.row.Number {
			bottom = max(bottom, m.bottom)
		}
	}
	return bottom
}

// Next returns the next row that the sheet lists, or io.EOF.
func (r *Rows) Next() (*Row, error) {
	if r.decoder == nil {
		return nil, io.EOF
	}
	e, err := child(r.decoder)
	if e.Name.Local == "" {
		r.decoder = nil
		return nil, cmp.Or(err, io.EOF)
	}
	number, hidden := r.row.Number+1, attribute(e, "hidden")
	if given := attribute(e, "r"); given != "" {
		number, _ = strconv.Atoi(given) // What is no number is out of order.
	}
	if number <= r.row.Number || number > maxRows {
		return nil, fmt.Errorf("the row after %d is out of order, or past the end of a sheet", r.row.Number)
	}
	r.row, r.texts = Row{Number: number, Cells: r.row.Cells[:0], Filtered: r.filtered && (hidden == "1" || hidden == "true")}, r.texts[:0]
	r.row.Totals = slices.ContainsFunc(r.totals, func(a area) bool { return a.top <= number && number <= a.bottom })
	column := -1
	err = eachChild(r.decoder, func(e xml.StartElement) (err error) {
		if e.Name.Local != "c" {
			return skip(r.decoder)
		}
		if column++; attribute(e, "r") != "" {
			column, _, err = parsePlace(attribute(e, "r"))
		}
		if err != nil || column >= maxColumns {
			return cmp.Or(err, fmt.Errorf("row %d has over %d cells", number, maxColumns))
		}
		c, err := r.readCell(e)
		r.put(column, c)
		return err
	})
	r.copyMerged()
	return &r.row, err
}

func (r *Rows) put(column int, c Cell) {
	if column >= len(r.row.Cells) && len(c.Text) == 0 && !c.Uncalculated {
		return
	}
	for len(r.row.Cells) <= column {
		r.row.Cells = append(r.row.Cells, Cell{})
	}
	r.row.Cells[column] = c
}

// copyMerged fills in the first column of each merged area.
func (r *Rows) copyMerged() {
	for column, m := range r.copies {
		if m.bottom >= r.row.Number {
			r.put(column, m.Cell)
		} else {
			delete(r.copies, column)
		}
	}
	for ; len(r.merged) > 0 && r.merged[0].top <= r.row.Number && r.row.Number > r.Below; r.merged = r.merged[1:] {
		if a := r.merged[0]; a.top == r.row.Number && a.left < len(r.row.Cells) {
			c := r.row.Cells[a.left]
			c.Text = slices.Clone(c.Text)
			r.copies[a.left] = merge{c, a.bottom}
		}
	}
}

func (r *Rows) readCell(e xml.StartElement) (c Cell, err error) {
	var isFormula, hasValue bool
	kind := attribute(e, "t")
	r.value = r.value[:0]
	err = eachChild(r.decoder, func(e xml.StartElement) (err error) {
		switch e.Name.Local {
		case "v":
			r.value, err = appendText(r.value[:0], r.decoder)
			hasValue = len(r.value) > 0 || kind == "str"
		case "is":
			r.value, err = appendRichText(r.value[:0], r.decoder)
			hasValue = true
		default:
			isFormula, err = isFormula || e.Name.Local == "f", skip(r.decoder)
		}
		return err
	})
	// A writer that asks for all formulas to be worked out gives each a 0 meanwhile.
	if c.Uncalculated = isFormula && (!hasValue || r.book.recalculates && string(r.value) == "0"); err != nil || len(r.value) == 0 {
		return c, err
	}
	start := len(r.texts)
	switch kind {
	case "s":
		i, err := strconv.Atoi(string(r.value))
		if err == nil {
			c.Text, err = r.book.texts.text(i)
		}
		return c, err
	case "b":
		r.texts = appendTruth(r.texts, string(r.value) == "1" || string(r.value) == "true")
	case "str":
		r.texts = append(r.texts, unescaped(r.value)...)
	case "", "n":
		var shown style
		if i, _ := strconv.Atoi(cmp.Or(attribute(e, "s"), "0")); i >= 0 && i < len(r.book.styles) {
			shown = r.book.styles[i]
		}
		r.texts, c.Number = shown.appendNumber(r.texts, r.value, r.book.calendar)
	case "d":
		r.texts = append(r.texts, withoutMidnight(r.value)...)
	default:
		r.texts = append(r.texts, r.value...)
	}
	c.Text = r.texts[start:]
	return c, nil
}
