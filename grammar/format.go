package grammar

import (
	"strconv"
	"strings"
	"time"
)

// Format returns the canonical text of e, with only the parentheses that its
// shape needs. Parsing the text gives e again, apart from offsets, provided
// that it is within [MaxBytes]: the canonical spelling may be the longer one.
func Format(e Expr) string {
	var p printer
	e.print(&p)
	return p.String()
}

type printer struct{ strings.Builder }

func (p *printer) write(parts ...string) {
	for _, part := range parts {
		p.WriteString(part)
	}
}

// precedence ranks how tightly an expression binds.
func precedence(e Expr) int {
	switch e.(type) {
	case *Or:
		return 1
	case *Xor:
		return 2
	case *And:
		return 3
	}
	return 4
}

func (p *printer) operand(e Expr, parenthesize bool) {
	if parenthesize {
		p.write("(")
		defer p.write(")")
	}
	e.print(p)
}

func (p *printer) chain(parent Expr, operator string, terms []Expr) {
	join(p, operator, terms, func(term Expr) { p.operand(term, precedence(term) <= precedence(parent)) })
}

func join[T any](p *printer, separator string, items []T, write func(T)) {
	for i, item := range items {
		if i > 0 {
			p.write(separator)
		}
		write(item)
	}
}

// QuoteText returns text as it is written in an expression.
func QuoteText(text string) string { return quote(text, "'") }

// not returns what stands between a subject and its keyword.
func not(negated bool) string {
	if negated {
		return " NOT "
	}
	return " "
}

func (e *Or) print(p *printer)  { p.chain(e, " OR ", e.Terms) }
func (e *Xor) print(p *printer) { p.chain(e, " XOR ", e.Terms) }
func (e *And) print(p *printer) { p.chain(e, " AND ", e.Terms) }

func (e *Not) print(p *printer) {
	p.write("NOT ")
	p.operand(e.X, precedence(e.X) < precedence(e))
}

func (e *Name) print(p *printer)     { p.write(QuoteName(e.Text)) }
func (e *All) print(p *printer)      { p.write("all()") }
func (e *Segment) print(p *printer)  { p.write("@", QuoteName(e.Name)) }
func (e *AnyTag) print(p *printer)   { p.write("any(", QuoteText(e.Pattern), ")") }
func (e *EveryTag) print(p *printer) { p.write("all(", QuoteText(e.Pattern), ")") }
func (e *Pattern) print(p *printer)  { p.write(QuoteText(e.Text)) }

func (e *Users) print(p *printer) {
	p.write("users(")
	join(p, ", ", e.IDs, func(id string) {
		if id == "" || strings.Trim(id, "0123456789") != "" {
			id = QuoteText(id)
		}
		p.write(id)
	})
	p.write(")")
}

func (e *Threshold) print(p *printer) {
	function := "atleast("
	if e.Exactly {
		function = "exactly("
	}
	p.write(function, strconv.Itoa(e.K), ", ")
	join(p, ", ", e.Terms, func(term Expr) { term.print(p) })
	p.write(")")
}

func (e *Name) printSubject(p *printer)   { e.print(p) }
func (e *Bucket) printSubject(p *printer) { p.write("bucket(", QuoteText(e.Salt), ")") }

func (e *Aggregate) printSubject(p *printer) {
	p.write(string(e.Func), "(", QuoteName(e.Event.Text))
	if e.Window != nil {
		p.write(" ", e.Window.String())
	}
	p.write(")")
}

func (e *Compare) print(p *printer) {
	e.Subject.printSubject(p)
	p.write(" ", string(e.Op), " ", e.Value.String())
}

func (e *Between) print(p *printer) {
	e.Subject.printSubject(p)
	p.write(not(e.Negated), "BETWEEN ", e.Low.String(), " AND ", e.High.String())
}

func (e *In) print(p *printer) {
	e.Subject.printSubject(p)
	p.write(not(e.Negated), "IN (")
	join(p, ", ", e.Values, func(value Literal) { p.write(value.String()) })
	p.write(")")
}

func (e *Like) print(p *printer) {
	p.write(QuoteName(e.Attr.Text), not(e.Negated), "LIKE ", QuoteText(e.Pattern))
}

func (e *IsNull) print(p *printer) {
	p.write(QuoteName(e.Attr.Text), " IS", not(e.Negated), "NULL")
}

func (e *Within) print(p *printer) {
	p.write(QuoteName(e.Name.Text), not(e.Negated), e.Window.String())
}

func (e *Anniversary) print(p *printer) {
	p.write("anniversary(", QuoteName(e.Attr.Text), ")", not(e.Negated), e.Window.String())
}

func (e *LastOrder) print(p *printer) {
	p.write("last(", QuoteName(e.Event.Text), ") ", string(e.Op), " last(", QuoteName(e.Other.Text), ")")
}

func (e *LastDate) print(p *printer) {
	p.write("last(", QuoteName(e.Event.Text), ") ", string(e.Op), " ", e.Date.String())
}

func (e *Near) print(p *printer) {
	p.write("near(", QuoteName(e.Attr.Text), ", ", e.Lat.Text, ", ", e.Lon.Text, ", ", e.Radius.Text, " ", string(e.Unit), ")")
}

// String returns the literal as it is written in an expression.
func (l Literal) String() string {
	switch l.Kind {
	case TextLiteral:
		return QuoteText(l.Text)
	case DateLiteral:
		return l.Date.String()
	default:
		return l.Text
	}
}

// String returns the date as it is written in an expression.
func (d Date) String() string {
	switch {
	case !d.Relative:
		return time.Unix(int64(d.Days)*secondsPerDay, 0).UTC().Format(time.DateOnly)
	case d.Days == 0:
		return "TODAY"
	case d.Days == -1:
		return "YESTERDAY"
	}
	return period(-d.Days) + " AGO"
}

// String returns the window as it is written in an expression.
func (w Window) String() string {
	switch w.Kind {
	case InLast, InNext:
		return string(w.Kind) + " " + period(w.Days)
	case Range:
		return "BETWEEN " + w.Date.String() + " AND " + w.End.String()
	default:
		return string(w.Kind) + " " + w.Date.String()
	}
}

func period(days int) string {
	if days == 1 {
		return "1 DAY"
	}
	return strconv.Itoa(days) + " DAYS"
}
