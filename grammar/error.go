package grammar

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Error is a mistake at one place in an expression. Its text is safe to print
// on a terminal, whatever the expression held.
type Error struct {
	Message string
	// Line and Column count from 1, and Column counts characters.
	Line, Column int
	// Excerpt is two lines: the source line, or the part of a long one that
	// holds the mistake, and a caret beneath the place.
	Excerpt string
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d: %s\n%s", e.Line, e.Column, e.Message, e.Excerpt)
}

// Errorf returns an error that points at a byte offset in source, such as a
// node's Offset.
func Errorf(source string, offset int, format string, args ...any) *Error {
	offset = max(0, min(offset, len(source)))
	before := source[strings.LastIndexByte(source[:offset], '\n')+1 : offset]
	after, _, _ := strings.Cut(source[offset:], "\n")
	left, right := printable(tail(before, 60)), printable(head(strings.TrimSuffix(after, "\r"), 40))
	return &Error{
		Message: printable(fmt.Sprintf(format, args...)),
		Line:    strings.Count(source[:offset], "\n") + 1,
		Column:  utf8.RuneCountInString(before) + 1,
		Excerpt: left + right + "\n" + strings.Repeat(" ", uniseg.StringWidth(left)) + "^",
	}
}

// head returns the first n characters of text, marking any cut.
func head(text string, n int) string {
	for at := range text {
		if n--; n < 0 {
			return text[:at] + "..."
		}
	}
	return text
}

// tail returns the last n characters of text, marking any cut.
func tail(text string, n int) string {
	at := len(text)
	for ; n > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(text[:at])
		at -= size
	}
	if at == 0 {
		return text
	}
	return "..." + text[at:]
}

// printable replaces what a terminal would obey rather than show: control
// characters, and the invisible ones that reorder a line.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsGraphic(r), r == zeroWidthNonJoiner, r == zeroWidthJoiner:
			return r
		case unicode.IsSpace(r), r == byteOrderMark:
			return ' '
		}
		return utf8.RuneError
	}, text)
}

// cite quotes a piece of the source for a message.
func cite(text string) string { return `"` + head(text, 60) + `"` }
