package plan

import (
	"math/big"
	"slices"
	"sort"
	"strings"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

// attribute lowers the conditions on one attribute. None of them lets a user
// without a value pass.
type attribute struct {
	*lowering
	*catalog.Attribute
	name        string
	kind        catalog.Kind
	present     Term
	main, extra number
}

// attribute resolves a name that must be an attribute, of a kind unless that is zero.
func (l *lowering) attribute(name *grammar.Name, kind catalog.Kind) attribute {
	e := l.resolve(name)
	label := grammar.QuoteName(e.Name)
	switch {
	case kind != 0 && e.Kind != kind:
		l.fail(name, "%s is %v, but this needs %v", label, e.Kind, kind)
	case e.Kind == catalog.EventKind:
		l.fail(name, "%s is an event and has no value; try count(%[1]s) or a window such as IN LAST 30 DAYS", label)
	case e.Kind == catalog.TagKind:
		l.fail(name, "%s is a tag and has no value; use it on its own", label)
	}
	a := e.Attribute
	return attribute{l, a, label, e.Kind, l.stored(a.Users, label),
		l.field(a.Fields[catalog.MainField], a.Users, label), l.field(a.Fields[catalog.ExtraField], a.Users, label+".extra")}
}

func (l *lowering) comparison(subject grammar.Subject, c comparison) Term {
	switch s := subject.(type) {
	case *grammar.Bucket:
		return l.bucket(s, c)
	case *grammar.Aggregate:
		return l.aggregate(s, c)
	}
	name := subject.(*grammar.Name)
	if c.op == between && l.resolve(name).Kind == catalog.EventKind {
		e := l.event(name)
		negated := c.negated
		c.negated = false
		l.daySpans(c, e.name) // checks the bounds
		return l.notIf(negated, e.anyDay(e.days(l.literalDay(c.values[0], e.name), l.literalDay(c.values[1], e.name))))
	}
	switch a := l.attribute(name, 0); {
	case a.Users.Count() == 0: // a column that was all empty has no real type yet
		return l.nobody
	case a.kind == catalog.NumberKind:
		return a.numbers(l.numberSpans(c, a.name))
	case a.kind == catalog.DateKind:
		return a.dates(l.daySpans(c, a.name))
	case a.kind == catalog.TextKind:
		return a.texts(c)
	default:
		l.fail(name, "%s is a location; test it with near(%[1]s, latitude, longitude, 5 km)", a.name)
		return Term{}
	}
}

// signed is the users of domain whose Main, read as signed, is in the spans.
func (a attribute) signed(domain Term, spans []span) Term {
	if len(spans) <= a.maxSpans() {
		return a.and(domain, a.main.signedAmong(spans))
	}
	bias := big.NewInt(value.MaxMantissa)
	var lows, highs []int64
	for _, s := range clamp(shifted(spans, bias), big.NewInt(2*value.MaxMantissa)) {
		lows, highs = append(lows, s.low.Int64()-value.MaxMantissa), append(highs, s.high.Int64()-value.MaxMantissa)
	}
	return a.lookUpMain(domain, eachMain(func(main uint64) bool {
		n := catalog.Unsign(main)
		at, _ := slices.BinarySearch(highs, n)
		return at < len(highs) && lows[at] <= n
	}))
}

func (a attribute) dates(days []span) Term {
	return a.noteSigned(a.signed(a.present, days), nil, [][]span{days})
}

// numbers compares the mantissas of each scale with the bounds at that scale.
func (a attribute) numbers(spansAt func(scale int) []span) Term {
	terms, spans := make([]Term, len(a.Scales)), make([][]span, len(a.Scales))
	for i, scale := range a.Scales {
		a.size += 8 // it takes time even when it adds no node
		domain := a.and(a.present, a.extra.among([]span{intSpan(int(scale), int(scale))}))
		spans[i] = spansAt(int(catalog.Unsign(scale)))
		terms[i] = a.signed(domain, spans[i])
	}
	return a.noteSigned(a.or(terms...), a.Scales, spans)
}

// codes is the users whose text has one of the ascending codes or, if negated,
// another.
func (a attribute) codes(codes []uint32, negated bool) Term {
	var spans []span
	for i := 0; i < len(codes) && len(spans) <= a.maxSpans(); {
		first := i
		i += sort.Search(len(codes)-first, func(n int) bool { return codes[first+n]-codes[first] != uint32(n) })
		spans = append(spans, intSpan(int(codes[first]), int(codes[i-1])))
	}
	if len(spans) <= a.maxSpans() {
		users := a.and(a.present, a.notIf(negated, a.main.among(spans)))
		if negated {
			spans = gaps(spans)
		}
		return a.noteCodes(users, spans)
	}
	matches := slices.Repeat(codeSet{-kernel.OneIf[uint64](negated)}, a.Texts.Len()/64+1)
	for _, code := range codes {
		matches[code/64] ^= 1 << (code % 64)
	}
	a.size += len(matches) / 32
	return a.lookUpMain(a.present, matches.test)
}

// codeSet has a bit for each code.
type codeSet []uint64

func (s codeSet) test(passes []byte, codes, _ []uint64) {
	for i, code := range codes[:len(passes)] {
		if passes[i] = 0; code/64 < uint64(len(s)) {
			passes[i] = byte(s[code/64] >> (code % 64) & 1)
		}
	}
}

func (a attribute) texts(c comparison) Term {
	var texts []string
	for _, literal := range c.values {
		switch {
		case literal.Kind == grammar.TextLiteral:
			texts = append(texts, value.Fold(literal.Text))
		case literal.Kind == grammar.BoolLiteral && (c.op == grammar.Eq || c.op == grammar.Ne):
			texts = append(texts, map[string][]string{"true": value.Yes, "false": value.No}[literal.Text]...)
		default:
			a.fail(literal, "%s is text, and cannot be compared with %s; put it in quotes", a.name, describe(literal))
		}
	}
	if c.op == grammar.Eq || c.op == grammar.Ne {
		return a.codes(a.Texts.Alike(texts...), c.negated != (c.op == grammar.Ne))
	}
	if c.op == between && texts[0] > texts[1] {
		a.fail(c.values[0], "BETWEEN takes the lower bound first, but %v sorts after %v", c.values[0], c.values[1])
	}
	return a.codes(a.matching("", func(text string) bool {
		if c.op == between {
			return texts[0] <= text && text <= texts[1]
		}
		return holds(c.op, strings.Compare(text, texts[0]))
	}), c.negated)
}

// holds applies an operator to the sign of a difference.
func holds(op grammar.Op, sign int) bool {
	switch op {
	case grammar.Lt:
		return sign < 0
	case grammar.Le:
		return sign <= 0
	case grammar.Gt:
		return sign > 0
	case grammar.Ge:
		return sign >= 0
	}
	return (sign == 0) == (op == grammar.Eq)
}

func (l *lowering) like(e *grammar.Like) Term {
	a, pattern := l.attribute(e.Attr, catalog.TextKind), value.Like(e.Pattern)
	return a.codes(a.matching(pattern.Needle(), pattern.MatchFolded), e.Negated)
}

// isYes is a bare attribute, every value of which must mean yes or no.
func (a attribute) isYes(at place) Term {
	one := value.Number{Mantissa: 1}
	var isYesOrNo func(catalog.Cell) bool
	var yes Term
	switch a.kind {
	case catalog.TextKind:
		yes = a.codes(a.Texts.Alike(value.Yes...), false)
		if codes := a.Texts.Alike(slices.Concat(value.Yes, value.No)...); len(codes) < a.Texts.Len() {
			isYesOrNo = func(c catalog.Cell) bool { return slices.Contains(codes, uint32(c.Main)) }
		}
	case catalog.NumberKind:
		yes = a.numbers(a.numberSpans(comparison{op: grammar.Eq, values: []grammar.Literal{{Text: "1"}}}, a.name))
		if main := a.Fields[catalog.MainField]; len(main) > 2 || len(main) > 0 && main[0].Count() > 0 || len(a.Fields[catalog.ExtraField]) > 0 {
			isYesOrNo = func(c catalog.Cell) bool { return c.Main == 0 || c.Number().Compare(one) == 0 }
		}
	default:
		a.fail(at, "%s is %v, so it needs a condition", a.name, a.kind)
	}
	if isYesOrNo == nil { // its shape leaves room for no other value
		return yes
	}
	for key, offsets := range a.Users.Offsets() {
		a.poll()
		for _, cell := range a.Cells(key, offsets) {
			switch {
			case isYesOrNo(cell):
			case a.catalog.Scope().CountsOnly():
				a.fail(at, "%s is not a yes/no attribute, so it needs a comparison", a.name)
			default:
				a.fail(at, "%s is not a yes/no attribute (it has the value %.40q), so it needs a comparison", a.name, a.Format(cell))
			}
		}
	}
	return yes
}
