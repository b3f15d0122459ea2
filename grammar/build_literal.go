package grammar

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/antlr4-go/antlr/v4"

	"github.com/throngdb/throng/grammar/internal/parser"
)

// maxDays keeps arithmetic on dates far from overflow.
const maxDays = 1_000_000

func buildValue(c parser.IValueContext) Literal {
	if date := c.BareDate(); date != nil {
		return Literal{Pos: start(c), Kind: DateLiteral, Date: buildBareDate(date)}
	}
	return tokenLiteral(c.GetStart())
}

// tokenLiteral reads a number, quoted text, true or false.
func tokenLiteral(token antlr.Token) Literal {
	at, text := Pos(token.GetStart()), token.GetText()
	switch token.GetTokenType() {
	case parser.ThrongLexerNUMBER:
		return Literal{Pos: at, Kind: NumberLiteral, Text: text}
	case parser.ThrongLexerTEXT:
		return Literal{Pos: at, Kind: TextLiteral, Text: unquote(text)}
	}
	return Literal{Pos: at, Kind: BoolLiteral, Text: strings.ToLower(text)}
}

func buildWindow(c parser.IWindowContext) Window {
	if open := c.OpenWindow(); open != nil {
		return buildOpenWindow(open)
	}
	return Window{Pos: start(c), Kind: Range, Date: buildDate(c.GetFrom()), End: buildDate(c.GetTo())}
}

func buildOpenWindow(c parser.IOpenWindowContext) Window {
	switch {
	case c.LAST() != nil:
		return Window{Pos: start(c), Kind: InLast, Days: buildPeriod(c.Period(), 1)}
	case c.NEXT() != nil:
		return Window{Pos: start(c), Kind: InNext, Days: buildPeriod(c.Period(), 1)}
	}
	kind := WindowKind(strings.ToUpper(c.GetStart().GetText()))
	return Window{Pos: start(c), Kind: kind, Date: buildDate(c.Date())}
}

func buildDate(c parser.IDateContext) Date {
	if text := c.TEXT(); text != nil {
		return validDate(c.GetStart(), unquote(text.GetText()))
	}
	return buildBareDate(c.BareDate())
}

func buildBareDate(c parser.IBareDateContext) Date {
	switch opener(c) {
	case parser.ThrongLexerDATE:
		return validDate(c.GetStart(), c.GetStart().GetText())
	case parser.ThrongLexerTODAY:
		return Date{Relative: true}
	case parser.ThrongLexerYESTERDAY:
		return Date{Relative: true, Days: -1}
	}
	return Date{Relative: true, Days: -buildPeriod(c.Period(), 0)}
}

func validDate(at antlr.Token, text string) Date {
	date, ok := calendarDate(text)
	if !ok {
		panic(refuse(at, "%s is not a date on the calendar; write year, month and day as in 2026-09-12", cite(text)))
	}
	return date
}

// buildPeriod returns a number of days.
func buildPeriod(c parser.IPeriodContext, least int) int {
	number, unit := quantity(c)
	daysEach := 1
	if strings.HasPrefix(unit, "week") {
		daysEach = 7
	}
	return daysEach * wholeNumber(c.GetStart(), number, least, maxDays/daysEach)
}

func buildDistance(c parser.IDistanceContext) (Literal, Unit) {
	number, unit := quantity(c)
	return Literal{Pos: start(c), Kind: NumberLiteral, Text: number}, Unit(unit)
}

// quantity splits a number from its unit, whether or not the two touch.
func quantity(c antlr.ParserRuleContext) (number, unit string) {
	text := c.GetText()
	number = strings.TrimRightFunc(text, unicode.IsLetter)
	return number, strings.ToLower(text[len(number):])
}

func wholeNumber(at antlr.Token, text string, least, most int) int {
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > most {
		panic(refuse(at, "expected a whole number from %d to %d, found %s", least, most, cite(text)))
	}
	return n
}
