// Package where tests a file's rows against an expression, in which the names
// are columns. The conditions mean what they mean for attributes.
package where

import (
	"slices"
	"time"

	"github.com/throngdb/throng/grammar"
	"github.com/throngdb/throng/server/files/cell"
)

// Filter is an expression over columns.
type Filter struct {
	// Columns lists the names that it uses. Rows have their values in this order.
	Columns []string

	source string
	expr   grammar.Expr
}

// Test says whether a row passes.
type Test func(row []cell.Value) (bool, error)

// Parse checks all that can be checked before the columns' kinds are known.
func Parse(source string) (*Filter, error) {
	expr, err := grammar.Parse(source)
	if err != nil {
		return nil, err
	}
	f := &Filter{source: source, expr: expr}
	_, err = (&compiler{Filter: f}).compile(expr)
	return f, err
}

// Compile takes the kind of each column, and the present in the database's zone.
func (f *Filter) Compile(kinds []cell.Kind, now time.Time) (Test, error) {
	return (&compiler{f, kinds, now}).compile(f.expr)
}

type compiler struct {
	*Filter
	kinds []cell.Kind // nil while the columns are being listed
	now   time.Time
}

func (c *compiler) errorf(at interface{ Offset() int }, format string, args ...any) error {
	return grammar.Errorf(c.source, at.Offset(), format, args...)
}

func (c *compiler) compile(expr grammar.Expr) (Test, error) {
	switch e := expr.(type) {
	case *grammar.Not:
		return c.chain([]grammar.Expr{e.X}, func(passed int) bool { return passed == 0 })
	case *grammar.And:
		return c.chain(e.Terms, func(passed int) bool { return passed == len(e.Terms) })
	case *grammar.Or:
		return c.chain(e.Terms, func(passed int) bool { return passed > 0 })
	case *grammar.Xor:
		return c.chain(e.Terms, func(passed int) bool { return passed%2 == 1 })
	case *grammar.Threshold:
		return c.chain(e.Terms, func(passed int) bool { return passed == e.K || passed > e.K && !e.Exactly })
	case *grammar.Name:
		return c.isYes(c.column(e)), nil
	case *grammar.IsNull:
		column := c.column(e.Attr)
		return func(row []cell.Value) (bool, error) { return row[column.index].Missing != e.Negated, nil }, nil
	case *grammar.Like:
		return c.like(e)
	case *grammar.Within:
		return c.within(e)
	case *grammar.Compare:
		return c.comparison(e.Subject, comparison{e.Op, false, []grammar.Literal{e.Value}})
	case *grammar.In:
		return c.comparison(e.Subject, comparison{grammar.Eq, e.Negated, e.Values})
	case *grammar.Between:
		return c.comparison(e.Subject, comparison{between, e.Negated, []grammar.Literal{e.Low, e.High}})
	}
	return nil, c.unsupported(expr)
}

func (c *compiler) unsupported(at interface{ Offset() int }) error {
	return c.errorf(at, "a row can only be tested by comparisons, BETWEEN, IN, LIKE, IS NULL and windows on its own columns")
}

// chain decides by how many of the terms pass.
func (c *compiler) chain(terms []grammar.Expr, decide func(passed int) bool) (_ Test, err error) {
	tests := make([]Test, len(terms))
	for i, term := range terms {
		if tests[i], err = c.compile(term); err != nil {
			return nil, err
		}
	}
	return func(row []cell.Value) (bool, error) {
		passed := 0
		for _, test := range tests {
			if ok, err := test(row); err != nil {
				return false, err
			} else if ok {
				passed++
			}
		}
		return decide(passed), nil
	}, nil
}

type column struct {
	index int
	kind  cell.Kind
	label string
}

func (c *compiler) column(name *grammar.Name) column {
	found := column{index: slices.Index(c.Columns, name.Text), label: grammar.QuoteName(name.Text)}
	if c.kinds != nil {
		found.kind = c.kinds[found.index]
	} else if found.index < 0 {
		c.Columns = append(c.Columns, name.Text)
	}
	return found
}

// passing makes a test that a missing value fails, negated or not.
func (col column) passing(negated bool, passes func(*cell.Value) bool) Test {
	return func(row []cell.Value) (bool, error) {
		v := &row[col.index]
		return !v.Missing && passes(v) != negated, nil
	}
}
