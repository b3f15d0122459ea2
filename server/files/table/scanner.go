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

func (s *scanner) read(r *record) error {
	for {
		err := s.scan(r)
		if err == nil || !errors.Is(err, errPartial) {
			return err
		}
		if err := s.fill(); err != nil {
			return err
		}
	}
}

// scan reads a record from the bytes at hand. On errPartial it consumes none.
func (s *scanner) scan(r *record) error {
	data, i, delimiter := s.data, s.pos, byte(s.delimiter)
	if i >= s.end && s.eof {
		return io.EOF
	}
	delimiters := lowBits * uint64(delimiter)
	cells := r.cells[:0]
	var seen uint64 // every word, ORed, to tell whether all of it was ASCII
	s.breaks = 0
	for {
		start := i
		for {
			word := binary.LittleEndian.Uint64(data[i:])
			seen |= word
			// The lowest mark is exactly at the first delimiter or byte up to CR.
			x := word ^ delimiters
			marks := ((x-lowBits)&^x | (word-lowBits*('\r'+1))&^word) & highBits
			if marks == 0 {
				i += wordBytes
				continue
			}
			i += bits.TrailingZeros64(marks) / 8
			if c := data[i]; c == delimiter || c == '\n' || c == '\r' || c == '\t' && delimiter == ' ' {
				break
			}
			i++
		}
		cell := data[start:i]
		if i == start || !ordinary[data[start]] || !ordinary[data[i-1]] || delimiter == ' ' {
			var err error
			if cell, i, err = s.carefulCell(start, i, len(cells)); err != nil {
				return err
			}
			seen = highBits
		}
		cells = append(cells, cell)
		if c := data[i]; c == '\n' || c == '\r' || s.list {
			break
		}
		if len(cells) >= MaxColumns {
			return fmt.Errorf("line %d: %w", s.line, errTooWide)
		}
		i++
	}
	if i+1 >= s.end && !s.eof {
		s.stray = nil
		return errPartial
	}
	r.cells, r.line = cells, s.line
	text := data[s.pos:i]
	if data[i] == '\r' && data[i+1] == '\n' {
		i++
	}
	if data[i] == '\n' || data[i] == '\r' {
		s.line++
	}
	s.pos, s.line = i+1, s.line+s.breaks
	if seen&highBits != 0 {
		return s.check(text, r.line)
	}
	return nil
}

// check reports the faults of a record that was not plain ASCII cells.
func (s *scanner) check(text []byte, line int) error {
	stray := s.stray
	s.stray, s.unquoted = nil, s.unquoted[:0]
	if !utf8.Valid(text) {
		return notUTF8(line, text)
	}
	if stray != nil {
		return stray
	}
	return nil
}

// carefulCell reads the cell at start, given that the next separator is at
// stop. It returns where the separator after the cell really is.
func (s *scanner) carefulCell(start, stop, column int) (cell []byte, next int, err error) {
	if s.delimiter == Spaces {
		start = s.skipBlanks(start)
		stop = s.separator(start)
	}
	cell = s.data[start:stop]
	if padded := bytes.TrimLeftFunc(cell, isPadding); len(padded) > 0 && padded[0] == '"' && s.delimiter != None {
		if cell, stop, err = s.quotedCell(stop-len(padded), column); err != nil {
			return nil, 0, err
		}
	}
	if s.delimiter == Spaces {
		// Blanks at the end of a line do not start another cell.
		if after := s.skipBlanks(stop); s.data[after] == '\n' || s.data[after] == '\r' {
			stop = after
		}
	}
	if cell = Trim(cell); !s.raw {
		cell = files.Unguard(cell)
	}
	return cell, stop, nil
}

// quotedCell reads the cell whose opening quote is at open.
func (s *scanner) quotedCell(open, column int) (cell []byte, next int, err error) {
	i, doubled := open+1, false
	for {
		n := bytes.IndexByte(s.data[i:s.end], '"')
		if n < 0 && !s.eof {
			s.stray = nil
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
