// Package cell reads numbers, times and places as people save them.
//
// One cell is often ambiguous (1.234, 4/9/2012), so a column is read twice. A
// Survey sees every cell and settles on a Reading, which then gives the values.
package cell

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"github.com/throngdb/throng/engine/value"
)

// Kind is the type of a column.
type Kind uint8

// The kinds.
const (
	// Unknown is a column that has no values, or whose kind is still to be found.
	Unknown Kind = iota
	Text
	Number
	Date
	Location
	// Rank is whatever can put rows in order: numbers, dates or times of day.
	Rank
)

var kindNames = []string{"empty", "text", "number", "date", "location", "rank"}

func (k Kind) String() string { return kindNames[k] }

// ParseKind returns the kind of attribute with that name.
func ParseKind(name string) (Kind, error) {
	if i := slices.Index(kindNames, strings.ToLower(name)); i >= int(Text) && i <= int(Location) {
		return Kind(i), nil
	}
	return Unknown, fmt.Errorf("unknown type %q: use text, number, date or location", name)
}

// Origin says what a file's format knows about a cell.
type Origin uint8

// The origins.
const (
	// Untyped is a cell that could be anything.
	Untyped Origin = iota
	// TypedNumber is a number, spelled with a decimal point whatever the locale.
	TypedNumber
	// TypedText is a string, which is a number only in a column that must be one.
	TypedText
)

// Value is a cell that has been read. Its column's kind says which field is set.
type Value struct {
	Missing bool
	// Text is valid for as long as the cell is.
	Text   []byte
	Number value.Number
	Time   value.Time
	Point  value.Point
}

var nullWords = []string{"NULL", "NaN", "NA", "N/A", "#N/A", "<NA>", "NaT", "None", `\N`}

// IsNullWord reports whether text means "missing" when it stands among numbers
// or dates.
func IsNullWord(text []byte) bool {
	return len(text) > 1 && len(text) <= 4 && !isDigit(text[1]) && strings.IndexByte(`Nn#<\`, text[0]) >= 0 &&
		slices.ContainsFunc(nullWords, func(word string) bool { return bytes.EqualFold(text, []byte(word)) })
}

// narrow spells full-width digits and signs, as East Asian keyboards type them, in ASCII.
func narrow(text []byte) []byte {
	if bytes.IndexByte(text, "０"[0]) < 0 {
		return text
	}
	return width.Fold.Bytes(text)
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// digitRun returns how many digits text starts with.
func digitRun(text []byte) (n int) {
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}
