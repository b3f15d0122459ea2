package table

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// RefuseOtherHeader fails on the row that Next returned last if it is the header
// of a file with other columns that was joined to this one. The rows below it
// would be misread, so skipping it is no cure. The IDs are in the given column.
func (r *Reader) RefuseOtherHeader(id int) error {
	cells := r.row.cells
	if r.HeaderLine == 0 || len(cells) < 2 || !slices.ContainsFunc(cells, func(cell []byte) bool { return spells(cell, r.Columns[id]) }) {
		return nil
	}
	named := 0
	for i, cell := range cells {
		if slices.ContainsFunc(r.Columns, func(name string) bool { return spells(cell, name) }) {
			named++
		} else if i == id {
			return nil
		}
	}
	if named < 2 {
		return nil
	}
	return fmt.Errorf("%s %d is a header with other columns than %[1]s %[3]d; give the files one by one instead of joining them (if it is a user's row, use --raw)",
		r.Unit, r.row.line, r.HeaderLine)
}

func spells(cell []byte, name string) bool {
	return len(cell) == len(name) && name != "" && strings.EqualFold(string(cell), name)
}

// refuseShortHeader fails if every row has one cell more than the header. Where
// the last is empty the row would fit, with each value under its neighbor's name.
func refuseShortHeader(header sampleRow, rows []sampleRow) error {
	want := len(header.cells) + 1
	if len(rows) < 2 || slices.ContainsFunc(rows, func(row sampleRow) bool { return len(row.cells) != want }) ||
		!slices.ContainsFunc(rows, func(row sampleRow) bool { return width(row.cells) == want }) {
		return nil
	}
	return fmt.Errorf("line %d: the header has %d cells, and every row has %d; save the table without row names (row.names=FALSE in R), "+
		"quote cells that hold the delimiter, or name another with --delimiter", header.line, want-1, want)
}

// joinsRows reports whether each line of a record of tab-separated text is a
// whole row. Then its quotes are plain characters, as databases write them.
func joinsRows(text []byte, cells int) bool {
	lines := 0
	for line := range bytes.Lines(text) {
		if lines++; bytes.Count(line, []byte("\t")) != cells-1 {
			return false
		}
	}
	return cells > 1 && lines > 1
}
