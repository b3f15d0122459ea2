package grammar

import (
	"strings"

	"github.com/antlr4-go/antlr/v4"

	"github.com/throngdb/throng/grammar/internal/parser"
)

// Class is the sort of a token.
type Class uint8

// The classes. A word that is not reserved is a Keyword even where it is a name.
const (
	Word     Class = iota // a name, bare or in backticks
	Logic                 // AND, OR, XOR or NOT, however spelled
	Keyword               // any other word of the language
	Figure                // a number, a date, a distance or a period
	Text                  // in quotes
	Operator              // a comparison
	Mark                  // ( ) , @ or a stray character
)

// Token is a piece of a text. Spaces and comments lie between tokens.
type Token struct {
	Class Class
	Start int
	Text  string
	// Open marks a quote that runs to the end of the text.
	Open bool

	kind int // the lexer's
}

// End returns the byte offset just past the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// Tokens cuts up any text, however wrong or unfinished.
func Tokens(text string) (tokens []Token) {
	lexer := parser.NewThrongLexer(&source{text: text})
	for next := lexer.NextToken(); next.GetTokenType() != antlr.TokenEOF; next = lexer.NextToken() {
		t := Token{Class: classOf(next.GetTokenType()), Start: next.GetStart(), Text: next.GetText(), kind: next.GetTokenType()}
		if t.kind == parser.ThrongLexerSTRAY && strings.ContainsAny(t.Text, "'\"`") {
			// The lexer takes the first half of a doubled mark for a closing one.
			if n := len(tokens) - 1; n >= 0 && tokens[n].End() == t.Start && strings.HasPrefix(tokens[n].Text, t.Text) {
				t.Start, tokens = tokens[n].Start, tokens[:n]
			}
			if t.Class, t.kind = Text, parser.ThrongLexerTEXT; t.Text == "`" {
				t.Class, t.kind = Word, parser.ThrongLexerQUOTED_NAME
			}
			t.Text, t.Open = text[t.Start:], true
			return append(tokens, t)
		}
		tokens = append(tokens, t)
	}
	return tokens
}

// classOf relies on the order of the tokens in Throng.g4.
func classOf(kind int) Class {
	switch {
	case kind <= parser.ThrongLexerNOT:
		return Logic
	case kind <= parser.ThrongLexerGE:
		return Operator
	case kind <= parser.ThrongLexerAT, kind == parser.ThrongLexerSTRAY:
		return Mark
	case kind <= parser.ThrongLexerYESTERDAY:
		return Keyword
	case kind <= parser.ThrongLexerPERIOD:
		return Figure
	case kind == parser.ThrongLexerTEXT:
		return Text
	}
	return Word
}

// Unquoted returns a name or a text without its quotes.
func (t Token) Unquoted() string {
	switch {
	case t.Open:
		return unquote(t.Text + t.Text[:1])
	case t.kind == parser.ThrongLexerTEXT || t.kind == parser.ThrongLexerQUOTED_NAME:
		return unquote(t.Text)
	}
	return t.Text
}

// Unfinished reports whether a text plainly goes on: it has an open quote or
// parenthesis, or ends in an operator.
func Unfinished(text string) bool {
	tokens, depth := Tokens(text), 0
	for _, t := range tokens {
		switch t.kind {
		case parser.ThrongLexerLPAREN:
			depth++
		case parser.ThrongLexerRPAREN:
			depth--
		}
	}
	if len(tokens) == 0 {
		return false
	}
	last := tokens[len(tokens)-1]
	return depth > 0 || last.Open || last.Class == Logic || last.Class == Operator
}
