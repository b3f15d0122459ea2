package where

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
	"github.com/throngdb/throng/server/files/cell"
)

// comparison is an operator and its values. Eq with several values is IN.
type comparison struct {
	op      grammar.Op
	negated bool
	values  []grammar.Literal
}

const between grammar.Op = "BETWEEN"

func (c *compiler) comparison(subject grammar.Subject, with comparison) (Test, error) {
	name, ok := subject.(*grammar.Name)
	if !ok {
		return nil, c.unsupported(subject)
	}
	col := c.column(name)
	switch col.kind {
	case cell.Number:
		passes, err := compare(c, col, with, numbersOf, value.Number.Compare)
		return col.passing(with.negated, func(v *cell.Value) bool { return passes(v.Number) }), err
	case cell.Date:
		passes, err := compare(c, col, with, c.daysOf, cmp.Compare)
		return col.passing(with.negated, func(v *cell.Value) bool { return passes(c.day(v.Time)) }), err
	case cell.Text:
		passes, err := compare(c, col, with, with.textsOf, strings.Compare)
		return col.passing(with.negated, remembering(func(text string) bool { return passes(value.Fold(text)) })), err
	case cell.Location:
		return nil, c.errorf(name, "%s is a location, and cannot be compared", col.label)
	}
	return col.passing(false, nil), nil // Every value is missing.
}

// compare makes the test for one kind of value. convert gives the values that a
// literal stands for, and none if it is of another kind.
func compare[T any](c *compiler, col column, with comparison, convert func(grammar.Literal) []T, order func(a, b T) int) (func(T) bool, error) {
	var bounds []T
	for _, literal := range with.values {
		values := convert(literal)
		if values == nil {
			return nil, c.errorf(literal, "%s is a %v column, and cannot be compared with %v; --type can change that", col.label, col.kind, literal)
		}
		bounds = append(bounds, values...)
	}
	switch first := bounds[0]; with.op {
	case grammar.Lt:
		return func(v T) bool { return order(v, first) < 0 }, nil
	case grammar.Le:
		return func(v T) bool { return order(v, first) <= 0 }, nil
	case grammar.Gt:
		return func(v T) bool { return order(v, first) > 0 }, nil
	case grammar.Ge:
		return func(v T) bool { return order(v, first) >= 0 }, nil
	case between:
		if low, high := with.values[0], with.values[1]; order(first, bounds[1]) > 0 && low.Date.Relative == high.Date.Relative {
			return nil, c.errorf(low, "BETWEEN takes the lower bound first, but %v is above %v", low, high)
		}
		return func(v T) bool { return order(v, first) >= 0 && order(v, bounds[1]) <= 0 }, nil
	}
	slices.SortFunc(bounds, order)
	return func(v T) bool {
		_, found := slices.BinarySearchFunc(bounds, v, order)
		return found == (with.op == grammar.Eq)
	}, nil
}

func numbersOf(literal grammar.Literal) []value.Number {
	text := literal.Text
	if literal.Kind == grammar.BoolLiteral {
		text = map[string]string{"true": "1", "false": "0"}[text]
	}
	if n, ok := value.ParseNumber(text); ok && literal.Kind != grammar.TextLiteral {
		return []value.Number{n}
	}
	return nil
}

func (with comparison) textsOf(literal grammar.Literal) []string {
	switch {
	case literal.Kind == grammar.TextLiteral:
		return []string{value.Fold(literal.Text)}
	case literal.Kind == grammar.BoolLiteral && (with.op == grammar.Eq || with.op == grammar.Ne):
		return map[string][]string{"true": value.Yes, "false": value.No}[literal.Text]
	}
	return nil
}

func (c *compiler) daysOf(literal grammar.Literal) []int {
	if date, ok := literal.AsDate(); ok {
		return []int{date.Resolve(c.today())}
	}
	return nil
}

func (c *compiler) day(t value.Time) int {
	day, _ := t.In(c.now.Location()).Day()
	return day
}

func (c *compiler) today() int { return c.day(value.Time{Seconds: c.now.Unix(), Form: value.Instant}) }

func (c *compiler) like(e *grammar.Like) (Test, error) {
	col := c.column(e.Attr)
	return col.passing(e.Negated, remembering(value.Like(e.Pattern).Match)), c.require(e.Attr, col, cell.Text)
}

func (c *compiler) within(e *grammar.Within) (Test, error) {
	col, today := c.column(e.Name), c.today()
	first := e.Window.Date.Resolve(today)
	last := first
	switch e.Window.Kind {
	case grammar.InLast:
		first, last = today-e.Window.Days+1, today
	case grammar.InNext:
		first, last = today, today+e.Window.Days-1
	case grammar.Since:
		last = math.MaxInt
	case grammar.Before:
		first, last = math.MinInt, first-1
	}
	return col.passing(e.Negated, func(v *cell.Value) bool {
		day := c.day(v.Time)
		return first <= day && day <= last
	}), c.require(e.Name, col, cell.Date)
}

func (c *compiler) require(name *grammar.Name, col column, kind cell.Kind) error {
	if col.kind == kind || col.kind == cell.Unknown {
		return nil
	}
	return c.errorf(name, "%s is a %v column, but this needs a %v column; --type can change that", col.label, col.kind, kind)
}

// isYes is a bare column, every value of which must mean yes or no.
func (c *compiler) isYes(col column) Test {
	among := func(words []string, number int64) func(*cell.Value) bool {
		if col.kind == cell.Text {
			return remembering(func(text string) bool { return slices.Contains(words, value.Fold(text)) })
		}
		return func(v *cell.Value) bool {
			return col.kind == cell.Number && v.Number.Compare(value.Number{Mantissa: number}) == 0
		}
	}
	yes, no := among(value.Yes, 1), among(value.No, 0)
	return func(row []cell.Value) (bool, error) {
		switch v := &row[col.index]; {
		case v.Missing || no(v):
			return false, nil
		case yes(v):
			return true, nil
		}
		return false, fmt.Errorf("%s is not a yes/no column, so it needs a comparison", col.label)
	}
}

// remembering spares the texts that repeat from being copied and folded again.
func remembering(passes func(string) bool) func(*cell.Value) bool {
	const mostTexts, mostBytes = 1024, 64
	known := map[string]bool{}
	return func(v *cell.Value) bool {
		result, ok := known[string(v.Text)]
		if !ok {
			text := string(v.Text)
			if result = passes(text); len(known) < mostTexts && len(text) <= mostBytes {
				known[text] = result
			}
		}
		return result
	}
}
