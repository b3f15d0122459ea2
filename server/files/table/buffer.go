package table

import (
	"errors"
	"fmt"
	"io"
)

const (
	// headBytes is how much text the layout is worked out from.
	headBytes = 256 << 10
	wordBytes = 8
)

// errPartial says that a row goes on past the bytes at hand.
var errPartial = errors.New("partial row")

// buffer is a window on a stream of text. Past its end lies a word of line
// feeds, so that a scan by words needs no other test to stop.
type buffer struct {
	reader   io.Reader
	data     []byte
	pos, end int
	eof      bool
	line     int // the number of the line that starts at pos
}

func newBuffer(r io.Reader) (buffer, error) {
	b := buffer{reader: r, data: make([]byte, headBytes+wordBytes), line: 1}
	return b, b.fill()
}

// fill keeps the bytes from pos onward, and reads more after them.
func (b *buffer) fill() error {
	rest := b.data[b.pos:b.end]
	if len(rest) == len(b.data)-wordBytes {
		if len(rest) >= MaxRowBytes {
			return fmt.Errorf("line %d: %w", b.line, errTooLong)
		}
		b.data = make([]byte, 2*len(rest)+wordBytes)
	}
	b.pos, b.end = 0, copy(b.data, rest)
	defer func() { copy(b.data[b.end:], "\n\n\n\n\n\n\n\n") }()
	for room := b.data[:len(b.data)-wordBytes]; b.end < len(room) && !b.eof; {
		n, err := b.reader.Read(room[b.end:])
		b.end += n
		if b.eof = isEOF(err); err != nil && !b.eof {
			return err
		}
	}
	return nil
}

func (b *buffer) endsLine(i int) bool { return b.data[i] == '\n' || b.data[i] == '\r' }

// skipSeparator consumes everything up to and including the delimiter or line
// ending at i. Unless the input has ended, the byte after it must be at hand.
func (b *buffer) skipSeparator(i int) {
	if b.endsLine(i) {
		b.line++
		if b.data[i] == '\r' && b.data[i+1] == '\n' {
			i++
		}
	}
	b.pos = i + 1
}

// unread returns the bytes at hand.
func (b *buffer) unread() []byte { return b.data[b.pos:b.end] }
