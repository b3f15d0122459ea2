package grammar

import "time"

// Literal is a value written in an expression.
type Literal struct {
	Pos
	Kind LiteralKind
	// Text is a number exactly as written (sign, decimals and exponent, of any
	// size), text without its quotes, or "true" or "false". A date has none.
	Text string
	Date Date // set for DateLiteral only
}

// LiteralKind tells how a literal was written.
type LiteralKind int

// The kinds of literal. A quoted date is a TextLiteral: see [Literal.AsDate].
const (
	NumberLiteral LiteralKind = iota
	TextLiteral
	DateLiteral
	BoolLiteral
)

// AsDate reads a date, or text such as '2026-09-12', as a date.
func (l Literal) AsDate() (Date, bool) {
	if l.Kind == DateLiteral {
		return l.Date, true
	}
	return calendarDate(l.Text)
}

// Date is a calendar day, fixed or counted from the as-of day.
type Date struct {
	Relative bool
	// Days counts from 1970-01-01, or from the as-of day if Relative:
	// YESTERDAY is -1.
	Days int
}

// Resolve returns the date in days since 1970-01-01, given the as-of day in
// the same measure.
func (d Date) Resolve(asOf int) int {
	if d.Relative {
		return asOf + d.Days
	}
	return d.Days
}

const secondsPerDay = 24 * 60 * 60

func calendarDate(text string) (Date, bool) {
	t, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return Date{}, false
	}
	return Date{Days: int(t.Unix() / secondsPerDay)}, true
}

// Window is a span of calendar days.
type Window struct {
	Pos
	Kind WindowKind
	Days int  // for InLast and InNext, at least 1; weeks are turned into days
	Date Date // for On, Since and Before, and the first day of a Range
	End  Date // the last day of a Range
}

// WindowKind is the words that open a window.
type WindowKind string

// The kinds of window.
const (
	InLast WindowKind = "IN LAST"
	InNext WindowKind = "IN NEXT"
	On     WindowKind = "ON"
	Since  WindowKind = "SINCE"
	Before WindowKind = "BEFORE"
	Range  WindowKind = "BETWEEN"
)
