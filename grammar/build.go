package grammar

import (
	"strings"

	"github.com/antlr4-go/antlr/v4"

	"github.com/throngdb/throng/grammar/internal/parser"
)

// The build functions turn ANTLR's parse tree into the typed tree, one function
// to a rule. They panic with a refusal on what the grammar cannot rule out.

func start(c antlr.ParserRuleContext) Pos { return Pos(c.GetStart().GetStart()) }

// opener returns the type of a rule's first token.
func opener(c antlr.ParserRuleContext) int { return c.GetStart().GetTokenType() }

func buildEach[C, T any](rules []C, build func(C) T) []T {
	nodes := make([]T, len(rules))
	for i, c := range rules {
		nodes[i] = build(c)
	}
	return nodes
}

func buildDisjunction(c parser.IDisjunctionContext) Expr {
	terms := c.GetTerms()
	if len(terms) == 1 {
		return buildParity(terms[0])
	}
	return &Or{start(c), buildEach(terms, buildParity)}
}

func buildParity(c parser.IParityContext) Expr {
	terms := c.GetTerms()
	if len(terms) == 1 {
		return buildConjunction(terms[0])
	}
	return &Xor{start(c), buildEach(terms, buildConjunction)}
}

func buildConjunction(c parser.IConjunctionContext) Expr {
	terms := c.GetTerms()
	if len(terms) == 1 {
		return built(terms[0])
	}
	return &And{start(c), buildEach(terms, built)}
}

// collapse replaces the parse tree under a finished negation with its node. A
// parse tree is many times larger, so that of a whole expression is never held.
func collapse(c *parser.NegationContext) {
	c.SetBuilt(buildNegation(c))
	c.CopyFrom(&c.BaseParserRuleContext) // keeps all but the children
}

func built(c parser.INegationContext) Expr { return c.GetBuilt().(Expr) }

func buildNegation(c parser.INegationContext) Expr {
	switch first := c.GetChild(0).(type) {
	case *parser.ConditionContext:
		return buildCondition(first)
	case *parser.GroupContext:
		return buildDisjunction(first.Disjunction())
	case *parser.ThresholdContext:
		k := wholeNumber(first.NUMBER().GetSymbol(), first.NUMBER().GetText(), 0, MaxTerms)
		return &Threshold{start(c), first.EXACTLY() != nil, k, buildEach(first.GetTerms(), buildVote)}
	}
	return &Not{start(c), built(c.Negation())}
}

func buildVote(c parser.IVoteContext) Expr {
	if pattern := c.TEXT(); pattern != nil {
		return &Pattern{start(c), unquote(pattern.GetText())}
	}
	return buildDisjunction(c.Disjunction())
}

func buildCondition(condition *parser.ConditionContext) Expr {
	at := start(condition)
	switch c := condition.GetChild(0).(type) {
	case *parser.NamedContext:
		return buildNamed(c)
	case *parser.SegmentContext:
		return &Segment{at, buildName(c.Name()).Text}
	case *parser.TagsContext:
		return buildTags(c)
	case *parser.UsersContext:
		return &Users{at, buildEach(c.GetIds(), func(id antlr.Token) string { return tokenLiteral(id).Text })}
	case *parser.AggregateContext:
		return buildMeasured(buildAggregate(c), c.Comparison())
	case *parser.BucketContext:
		return buildMeasured(&Bucket{at, unquote(c.TEXT().GetText())}, c.Comparison())
	case *parser.LastContext:
		return buildLast(c)
	case *parser.AnniversaryContext:
		return &Anniversary{at, buildName(c.Name()), c.NOT() != nil, buildWindow(c.Window())}
	case *parser.NearContext:
		radius, unit := buildDistance(c.Distance())
		return &Near{at, buildName(c.Name()), tokenLiteral(c.GetLat()), tokenLiteral(c.GetLon()), radius, unit}
	}
	panic("grammar: a kind of condition in Throng.g4 has no node")
}

func buildTags(c *parser.TagsContext) Expr {
	switch {
	case c.TEXT() == nil:
		return &All{start(c)}
	case c.ANY() != nil:
		return &AnyTag{start(c), unquote(c.TEXT().GetText())}
	}
	return &EveryTag{start(c), unquote(c.TEXT().GetText())}
}

func buildNamed(c *parser.NamedContext) Expr {
	name, test := buildName(c.Name()), c.Test()
	switch {
	case test == nil:
		return name
	case test.Like() != nil:
		return &Like{name.Pos, name, test.NOT() != nil, unquote(test.Like().TEXT().GetText())}
	case test.IsNull() != nil:
		return &IsNull{name.Pos, name, test.IsNull().NOT() != nil}
	case test.OpenWindow() != nil:
		return &Within{name.Pos, name, test.NOT() != nil, buildOpenWindow(test.OpenWindow())}
	}
	return buildComparison(name, test, buildValue)
}

// comparison is what the rules test and comparison have in common.
type comparison interface {
	NOT() antlr.TerminalNode
	Operator() parser.IOperatorContext
	Value() parser.IValueContext
	Between() parser.IBetweenContext
	List() parser.IListContext
}

func buildComparison(subject Subject, c comparison, value func(parser.IValueContext) Literal) Expr {
	at, negated := Pos(subject.Offset()), c.NOT() != nil
	if between := c.Between(); between != nil {
		return &Between{at, subject, negated, value(between.GetLow()), value(between.GetHigh())}
	}
	if list := c.List(); list != nil {
		return &In{at, subject, negated, buildEach(list.GetValues(), value)}
	}
	return &Compare{at, subject, operators[opener(c.Operator())], value(c.Value())}
}

var operators = map[int]Op{
	parser.ThrongLexerEQ: Eq, parser.ThrongLexerNE: Ne,
	parser.ThrongLexerLT: Lt, parser.ThrongLexerLE: Le,
	parser.ThrongLexerGT: Gt, parser.ThrongLexerGE: Ge,
}

// buildMeasured compares a subject that is known to be a number.
func buildMeasured(subject Subject, c parser.IComparisonContext) Expr {
	return buildComparison(subject, c, func(v parser.IValueContext) Literal {
		value := buildValue(v)
		if value.Kind != NumberLiteral {
			written := v.GetStart().GetInputStream().GetTextFromTokens(v.GetStart(), v.GetStop())
			panic(refuse(v.GetStart(), "expected a number to compare with, found %s", cite(written)))
		}
		return value
	})
}

func buildAggregate(c *parser.AggregateContext) *Aggregate {
	a := &Aggregate{Pos: start(c), Func: Func(strings.ToLower(c.GetStart().GetText())), Event: buildName(c.Name())}
	if window := c.Window(); window != nil {
		a.Window = new(buildWindow(window))
	}
	return a
}

func buildLast(c *parser.LastContext) Expr {
	event, op := buildName(c.Latest(0).Name()), operators[opener(c.Operator())]
	if date := c.Date(); date != nil {
		return &LastDate{start(c), event, op, buildDate(date)}
	}
	return &LastOrder{start(c), event, op, buildName(c.Latest(1).Name())}
}

func buildName(c parser.INameContext) *Name {
	token := c.GetStart()
	text := token.GetText()
	if token.GetTokenType() == parser.ThrongLexerQUOTED_NAME {
		if text = unquote(text); text == "" {
			panic(refuse(token, "a name cannot be empty"))
		}
		return &Name{start(c), text}
	}
	// Read as a comment, `c# AND vip` would quietly mean the tag c.
	if end := token.GetStop() + 1; token.GetInputStream().GetText(end, end) == "#" {
		panic(refusal{end, `"#" touches a name: put the name in backticks if "#" is part of it, or a space before the comment`})
	}
	return &Name{start(c), text}
}
