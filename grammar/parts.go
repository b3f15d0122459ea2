package grammar

import "strings"

// Chain returns the operator and the terms of an AND, an OR or an XOR. Anything
// else is a single term without an operator.
func Chain(e Expr) (operator string, terms []Expr) {
	switch e := e.(type) {
	case *And:
		return "AND", e.Terms
	case *Or:
		return "OR", e.Terms
	case *Xor:
		return "XOR", e.Terms
	}
	return "", []Expr{e}
}

// Join is the reverse of Chain, for two terms or more.
func Join(operator string, terms []Expr) Expr {
	switch operator {
	case "OR":
		return &Or{Terms: terms}
	case "XOR":
		return &Xor{Terms: terms}
	}
	return &And{Terms: terms}
}

// SubjectOf returns what a condition tests, or nil if it has no one subject.
func SubjectOf(e Expr) Subject { return RowOf(e).Subject }

// Row is a condition cut up as a form shows it.
type Row struct {
	// Function is what is applied to the subject's name, such as count or near,
	// or else the whole condition's, such as any. For a saved segment it is @.
	Function string
	Subject  Subject
	// Operator is in its canonical spelling, such as ">=", "NOT IN" or "IN LAST".
	Operator string
	// Values are spelled as in an expression.
	Values []string
}

// RowOf cuts up a condition. Anything else gives the zero Row.
func RowOf(expr Expr) Row {
	operator := func(negated bool, word string) string { return strings.TrimSpace(not(negated) + word) }
	switch e := expr.(type) {
	case *Name:
		return Row{Subject: e}
	case *All:
		return Row{Function: "all"}
	case *Segment:
		return Row{Function: "@"}
	case *AnyTag:
		return Row{Function: "any", Values: []string{QuoteText(e.Pattern)}}
	case *EveryTag:
		return Row{Function: "all", Values: []string{QuoteText(e.Pattern)}}
	case *Pattern:
		return Row{Values: []string{QuoteText(e.Text)}}
	case *Users:
		return Row{Function: "users", Values: spelled(e.IDs, QuoteText)}
	case *Compare:
		return comparisonRow(e.Subject, string(e.Op), e.Value)
	case *Between:
		return comparisonRow(e.Subject, operator(e.Negated, "BETWEEN"), e.Low, e.High)
	case *In:
		return comparisonRow(e.Subject, operator(e.Negated, "IN"), e.Values...)
	case *Like:
		return Row{"", e.Attr, operator(e.Negated, "LIKE"), []string{QuoteText(e.Pattern)}}
	case *IsNull:
		return Row{"", e.Attr, "IS " + operator(e.Negated, "NULL"), nil}
	case *Within:
		return Row{"", e.Name, operator(e.Negated, string(e.Window.Kind)), e.Window.values()}
	case *Anniversary:
		return Row{"anniversary", e.Attr, operator(e.Negated, string(e.Window.Kind)), e.Window.values()}
	case *LastOrder:
		return Row{"last", e.Event, string(e.Op), []string{"last(" + QuoteName(e.Other.Text) + ")"}}
	case *LastDate:
		return Row{"last", e.Event, string(e.Op), []string{e.Date.String()}}
	case *Near:
		return Row{"near", e.Attr, "", []string{e.Lat.Text, e.Lon.Text, e.Radius.Text + " " + string(e.Unit)}}
	}
	return Row{}
}

func comparisonRow(subject Subject, operator string, values ...Literal) Row {
	row := Row{"", subject, operator, spelled(values, Literal.String)}
	switch s := subject.(type) {
	case *Aggregate:
		row.Function = string(s.Func)
	case *Bucket:
		row.Function = "bucket"
	}
	return row
}

func (w Window) values() []string {
	switch w.Kind {
	case InLast, InNext:
		return []string{period(w.Days)}
	case Range:
		return []string{w.Date.String(), w.End.String()}
	}
	return []string{w.Date.String()}
}

func spelled[T any](items []T, spell func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = spell(item)
	}
	return texts
}
