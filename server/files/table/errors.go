package table

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

var (
	errTooWide = fmt.Errorf("there are more than %d columns", MaxColumns)
	errFrame   = errors.New("this is the frame of a printed table, not a row; save the result as CSV, as with psql --csv or mysql --batch")
	errTooLong = fmt.Errorf("the row is longer than %d MiB; is a quote left open?", MaxRowBytes>>20)
)

// RowError is a fault that spoils only one row.
type RowError struct {
	// Unit is "line" in text, and "row" elsewhere.
	Unit string
	Line int
	// Column is empty when the whole row is at fault.
	Column string
	Value  string
	Cause  error
}

func (e *RowError) Error() string {
	place := fmt.Sprintf("%s %d", e.Unit, e.Line)
	if e.Column != "" {
		place += ", column " + e.Column
	}
	return fmt.Sprintf("%s: %s: %v", place, Quote(e.Value), e.Cause)
}

func (e *RowError) Unwrap() error { return e.Cause }

// Quote makes text from a file short and harmless enough for a message.
func Quote(text string) string {
	const most = 60
	if len(text) > most {
		return strconv.Quote(strings.ToValidUTF8(text[:most], "")) + "..."
	}
	return strconv.Quote(text)
}

// QuoteAll lists the first few texts for a message.
func QuoteAll(texts []string) string {
	const most = 40
	var quoted []string
	for _, text := range texts[:min(len(texts), most)] {
		quoted = append(quoted, Quote(text))
	}
	if len(texts) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(texts)-most))
	}
	return strings.Join(quoted, ", ")
}
