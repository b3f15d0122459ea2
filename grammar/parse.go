// Package grammar turns the text of a segment expression into a typed tree
// with [Parse], and a tree back into text with [Format]. It knows only syntax:
// what a name means is for the planner to decide, which reports its own errors
// with [Errorf] and [Suggest].
package grammar

//go:generate sh generate.sh

import (
	"fmt"
	"unicode/utf8"

	"github.com/antlr4-go/antlr/v4"

	"github.com/throngdb/throng/grammar/internal/parser"
)

// The limits on one expression.
const (
	// MaxBytes limits the length of the text.
	MaxBytes = 1 << 20
	// MaxDepth limits nesting. Each NOT, group, atleast and exactly is a level.
	MaxDepth = 250
	// MaxTerms limits conditions and patterns. A list of values or IDs belongs
	// to one condition, however long it is.
	MaxTerms = 100_000
)

// Parse reads the whole of text as one expression. Any error is an [*Error].
// It is safe for concurrent use.
func Parse(text string) (expr Expr, err error) {
	if len(text) > MaxBytes {
		return nil, Errorf(text, 0, "the expression has %d bytes; the limit is 1 MiB (%d bytes)", len(text), MaxBytes)
	}
	if at := invalidUTF8(text); at >= 0 {
		return nil, Errorf(text, at, "the expression is not valid UTF-8: found the byte 0x%02X", text[at])
	}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			err = Errorf(text, r.offset, "%s", r.cause)
		default:
			panic(r)
		}
	}()

	lexer := parser.NewThrongLexer(&source{text: text})
	p := parser.NewThrongParser(antlr.NewCommonTokenStream(lexer, antlr.TokenDefaultChannel))
	p.GetInterpreter().SetPredictionMode(antlr.PredictionModeSLL)
	stop := &firstError{DefaultErrorStrategy: antlr.NewDefaultErrorStrategy()}
	p.SetErrorHandler(stop)
	p.RemoveErrorListeners()
	p.AddErrorListener(stop)
	p.AddParseListener(&listener{})
	return buildDisjunction(p.Expression().Disjunction()), nil
}

// refusal is the panic that carries the first error up to Parse. A generated
// parser cannot be stopped in any other way.
type refusal struct {
	offset int
	cause  string
}

func refuse(at antlr.Token, format string, args ...any) refusal {
	return refusal{at.GetStart(), fmt.Sprintf(format, args...)}
}

// invalidUTF8 returns the offset of the first bad byte, or -1.
func invalidUTF8(text string) int {
	for at, r := range text {
		if r != utf8.RuneError {
			continue
		}
		if _, size := utf8.DecodeRuneInString(text[at:]); size == 1 {
			return at
		}
	}
	return -1
}

// listener follows the parser. It builds each term as it ends, and stops at the
// token that passes a limit, before the rest is even lexed.
type listener struct {
	antlr.BaseParseTreeListener
	depth, terms int
}

func (l *listener) EnterEveryRule(rule antlr.ParserRuleContext) {
	switch rule.GetRuleIndex() {
	case parser.ThrongParserRULE_negation:
		if l.depth > MaxDepth {
			panic(refuse(rule.GetStart(), "the expression is nested more than %d levels deep", MaxDepth))
		}
		l.depth++
	case parser.ThrongParserRULE_condition:
		l.countTerm(rule)
	case parser.ThrongParserRULE_vote:
		if rule.GetStart().GetTokenType() == parser.ThrongLexerTEXT {
			l.countTerm(rule)
		}
	}
}

func (l *listener) ExitEveryRule(rule antlr.ParserRuleContext) {
	if negation, ok := rule.(*parser.NegationContext); ok {
		l.depth--
		collapse(negation)
	}
}

func (l *listener) countTerm(rule antlr.ParserRuleContext) {
	if l.terms++; l.terms > MaxTerms {
		panic(refuse(rule.GetStart(), "the expression has more than %d terms", MaxTerms))
	}
}
