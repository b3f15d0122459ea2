package table

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"unicode"
	"unicode/utf8"

	"github.com/throngdb/throng/server/files"
)

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// scanner cuts delimited text into records without copying it. It reads RFC
// 4180, and also bare carriage returns, padding around cells, and quotes in
// the middle of a cell.
type scanner struct {
	buffer
	delimiter Delimiter
	// list makes every cell a record, so that a line can be of any length.
	list bool
	// raw keeps the apostrophe that guards a formula.
	raw bool
	// unquoted holds the current record's cells that had doubled quotes.
	unquoted []byte
	// breaks counts the line endings inside the current record's quotes.
	breaks int
	// stray is the first cell with text after its closing quote.
	stray *RowError
}

// ordinary marks the bytes that need no second look at either end of a cell.
var ordinary = func() (set [256]bool) {
	for c := '!'; c <= '~'; c++ {
		set[c] = c != '"' && c != '\''
	}
	return set
}()

// plainEnd returns where the first delimiter, byte up to the apostrophe (line
// endings, blanks, quotes) or byte beyond ASCII is, from i on.
func plainEnd(data []byte, i int, delimiter byte) int {
	for ; ; i += wordBytes {
		// Only the lowest mark is exact.
		word := binary.LittleEndian.Uint64(data[i:])
		x := word ^ lowBits*uint64(delimiter)
		if marks := ((x-lowBits)&^x | (word - lowBits*('\''+1)) | word) & highBits; marks != 0 {
			return i + bits.TrailingZeros64(marks)/8
		}
	}
}

// read is the hot path of every import. It takes rows of plain ASCII cells a
// word at a time, and leaves a row to scan at its first sign of anything else.
func (s *scanner) read(r *record) error {
	data, delimiter, cells := s.data, byte(s.delimiter), r.cells[:0]
	for start, i := s.pos, s.pos; i < s.end && delimiter != ' ' && len(cells) < MaxColumns; {
		i = plainEnd(data, i, delimiter)
		c := data[i]
		if c == ' ' && i > start && ordinary[data[i+1]] && data[i+1] != delimiter {
			i++ // A space within the cell.
			continue
		}
		if c != delimiter && c != '\n' && c != '\r' || i+1 >= s.end {
			break
		}
		cells = append(cells, data[start:i])
		if c == '\n' || c == '\r' || s.list {
			r.cells, r.line = cells, s.line
			s.skipSeparator(i)
			return nil
		}
		i++
		start = i
	}
	for {
		if err := s.scan(r); !errors.Is(err, errPartial) {
			return err
		}
		if err := s.fill(); err != nil {
			return err
		}
	}
}

// scan reads any record from the bytes at hand. On errPartial it consumes none.
func (s *scanner) scan(r *record) error {
	if s.pos >= s.end && s.eof {
		return io.EOF
	}
	s.unquoted, s.breaks, s.stray = s.unquoted[:0], 0, nil
	r.cells, r.line = r.cells[:0], s.line
	i := s.pos
	for ; ; i++ {
		cell, next, err := s.cell(i, len(r.cells))
		if err != nil {
			return err
		}
		r.cells, i = append(r.cells, cell), next
		if s.endsLine(i) || s.list {
			break
		}
		if len(r.cells) >= MaxColumns {
			return fmt.Errorf("line %d: %w", s.line, errTooWide)
		}
	}
	if i+1 >= s.end && !s.eof {
		return errPartial
	}
	text := s.data[s.pos:i]
	s.line += s.breaks
	s.skipSeparator(i)
	if !utf8.Valid(text) {
		return notUTF8(r.line, text)
	}
	if s.breaks > 0 && s.delimiter == '\t' && joinsRows(text, len(r.cells)) {
		return fmt.Errorf("line %d: a cell starts with a quote, which would join %d rows into one; save the file as CSV, where quotes are doubled", r.line, s.breaks+1)
	}
	if s.stray != nil {
		return s.stray
	}
	return nil
}

// cell reads the cell at start, and returns where the separator after it is.
func (s *scanner) cell(start, column int) (cell []byte, next int, err error) {
	if s.delimiter == Spaces {
		start = s.skipBlanks(start)
	}
	open := start
	if s.data[start] != '"' || s.delimiter == None {
		next = s.separator(start)
		cell = s.data[start:next]
		if len(cell) > 0 && !ordinary[cell[0]] {
			open = next - len(bytes.TrimLeftFunc(cell, isPadding))
		}
	}
	if s.data[open] == '"' && s.delimiter != None {
		if cell, next, err = s.quotedCell(open, column); err != nil {
			return nil, 0, err
		}
	}
	// Blanks at the end of a line do not start another cell.
	if s.delimiter == Spaces && s.endsLine(s.skipBlanks(next)) {
		next = s.skipBlanks(next)
	}
	if cell = Trim(cell); !s.raw {
		cell = files.Unguard(cell)
	}
	return cell, next, nil
}

// quotedCell reads the cell whose opening quote is at open.
func (s *scanner) quotedCell(open, column int) (cell []byte, next int, err error) {
	i, doubled := open+1, false
	for {
		n := bytes.IndexByte(s.data[i:s.end], '"')
		if n < 0 && !s.eof {
			return nil, 0, errPartial
		}
		if n < 0 {
			return nil, 0, fmt.Errorf("line %d: %s: the quote is never closed", s.line+s.breaks, Quote(string(s.data[open:s.end])))
		}
		if i += n + 1; s.data[i] != '"' {
			break
		}
		i, doubled = i+1, true
	}
	cell = s.data[open+1 : i-1]
	s.breaks += countBreaks(cell)
	if doubled {
		cell = s.undouble(cell)
	}
	next = s.separator(i)
	if len(Trim(s.data[i:next])) > 0 && s.stray == nil {
		s.stray = &RowError{
			Unit: "line", Line: s.line, Column: fmt.Sprint(column + 1), Value: string(s.data[open:next]),
			Cause: errors.New("text follows the closing quote; a quote inside a quoted cell must be doubled"),
		}
	}
	return cell, next, nil
}

func (s *scanner) undouble(cell []byte) []byte {
	start := len(s.unquoted)
	for i := 0; i < len(cell); i++ {
		s.unquoted = append(s.unquoted, cell[i])
		if cell[i] == '"' {
			i++
		}
	}
	return s.unquoted[start:]
}

// separator returns where the next delimiter or line ending is.
func (s *scanner) separator(i int) int {
	for ; ; i++ {
		if c := s.data[i]; c == byte(s.delimiter) || c == '\n' || c == '\r' || c == '\t' && s.delimiter == Spaces {
			return i
		}
	}
}

func (s *scanner) skipBlanks(i int) int {
	for s.data[i] == ' ' || s.data[i] == '\t' {
		i++
	}
	return i
}

func countBreaks(text []byte) int {
	n := 0
	for i, c := range text {
		if c == '\r' || c == '\n' && (i == 0 || text[i-1] != '\r') {
			n++
		}
	}
	return n
}

// Trim removes the padding around a cell.
func Trim(cell []byte) []byte {
	if len(cell) == 0 || ordinary[cell[0]] && ordinary[cell[len(cell)-1]] {
		return cell
	}
	return bytes.TrimFunc(cell, isPadding)
}

// isPadding also covers what nobody can see: the zero-width space and the
// direction marks that come with pasted text, the byte-order marks of files
// that were joined, and the end-of-file mark of DOS.
func isPadding(r rune) bool {
	switch r {
	case '\u200b', '\u200e', '\u200f', '\ufeff', '\x1a':
		return true
	}
	return unicode.IsSpace(r)
}
