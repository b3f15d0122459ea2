package chart

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

const (
	gap = 2
	// A text column is not cut to fewer cells than this.
	narrowest               = 12
	shortestBar, longestBar = 8, 40
)

// Cell is a text in a table.
type Cell struct {
	Text  string
	Style Style
}

// Cells returns plain cells.
func Cells(texts ...string) []Cell {
	cells := make([]Cell, len(texts))
	for i, text := range texts {
		cells[i].Text = text
	}
	return cells
}

// Table has columns of text, which are narrowed to fit, and then columns of
// figures, which never are. Those that do not fit go on below.
type Table struct {
	Header []string
	// Texts is how many of the first columns hold text.
	Texts int
	// Wrap makes a long text go on in the next line. Otherwise it is cut.
	Wrap bool
	// Rows may be shorter than the header.
	Rows [][]Cell
	// Bars has a length for each of the first rows, in any unit. They are drawn
	// on a terminal that has the room.
	Bars []float64
}

// Add appends a row of plain cells.
func (t *Table) Add(texts ...string) { t.Rows = append(t.Rows, Cells(texts...)) }

// Draw returns the table's lines.
func (s Screen) Draw(t Table) string {
	rows := append([][]Cell{Cells(t.Header...)}, t.Rows...)
	widths := make([]int, len(t.Header))
	for r, row := range rows {
		rows[r] = slices.Clone(row)
		for i, cell := range row {
			if r == 0 {
				rows[r][i].Style = Bold
			}
			rows[r][i].Text = strings.ReplaceAll(Printable(cell.Text), "\t", " ")
			widths[i] = max(widths[i], uniseg.StringWidth(rows[r][i].Text))
		}
	}
	bar := s.fit(t, widths)
	longest := slices.Max(append([]float64{0}, t.Bars...))
	var out strings.Builder
	keys := t.Texts
	if keys == len(widths) {
		keys = min(keys, 1)
	}
	for p, columns := range s.panels(keys, widths) {
		if p > 0 {
			out.WriteString("\n")
		}
		for r, row := range rows {
			if p > 0 && len(row) <= columns[keys] {
				continue
			}
			for i, cells := range t.lines(row, columns, widths) {
				line := s.line(cells, columns, widths, t.Texts)
				if i == 0 && r > 0 && r <= len(t.Bars) && longest > 0 {
					line += s.Paint(Cyan, Bar(t.Bars[r-1]/longest, bar))
				}
				out.WriteString(strings.TrimRight(line, " ") + "\n")
			}
		}
	}
	return out.String()
}

// lines returns a row's cells for each line that it takes up in some columns.
func (t *Table) lines(row []Cell, columns, widths []int) [][]Cell {
	if !t.Wrap {
		return [][]Cell{row}
	}
	var lines [][]Cell
	for _, i := range columns {
		if i >= len(row) {
			break
		}
		for n, text := range wrap(row[i].Text, widths[i]) {
			if n == len(lines) {
				lines = append(lines, make([]Cell, len(row)))
			}
			lines[n][i] = Cell{text, row[i].Style}
		}
	}
	return lines
}

// fit narrows the widest texts, and returns how many cells are left for a bar.
func (s Screen) fit(t Table, widths []int) (bar int) {
	if s.Width == 0 {
		return 0
	}
	left, wanted := s.Width-gap*(len(widths)-1), 0
	for _, width := range widths {
		left -= width
	}
	if len(t.Bars) > 0 {
		wanted = gap + shortestBar
	}
	for texts := widths[:t.Texts]; left < wanted && t.Texts > 0 && slices.Max(texts) > narrowest; left++ {
		texts[slices.Index(texts, slices.Max(texts))]--
	}
	if left < gap+shortestBar {
		return 0
	}
	return min(left-gap, longestBar)
}

// panels groups the columns by what fits on a line. Each group repeats the
// first few, the keys.
func (s Screen) panels(keys int, widths []int) (panels [][]int) {
	var columns []int
	used, keysUse := -gap, -gap
	for i, width := range widths {
		if s.Width > 0 && used+gap+width > s.Width && len(columns) > keys {
			panels, columns, used = append(panels, columns), slices.Clone(columns[:keys]), keysUse
		}
		if columns, used = append(columns, i), used+gap+width; i < keys {
			keysUse = used
		}
	}
	return append(panels, columns)
}

func (s Screen) line(row []Cell, columns, widths []int, texts int) string {
	var line strings.Builder
	for _, i := range columns {
		var cell Cell
		if i < len(row) {
			cell = row[i]
		}
		text := Fit(cell.Text, widths[i])
		padding := strings.Repeat(" ", max(0, widths[i]-uniseg.StringWidth(text)))
		if i < texts {
			line.WriteString(s.Paint(cell.Style, text) + padding)
		} else {
			line.WriteString(s.Paint(cell.Style, padding+text))
		}
		line.WriteString(strings.Repeat(" ", gap))
	}
	return line.String()
}
