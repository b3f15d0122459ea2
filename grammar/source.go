package grammar

import (
	"unicode"
	"unicode/utf8"

	"github.com/antlr4-go/antlr/v4"
)

// source feeds text to the lexer in place of ANTLR's own stream, for two
// reasons. Its positions are byte offsets, so tokens are slices of the text.
// And it shows each character outside ASCII as an ASCII one of the same class,
// because the lexer caches transitions for ASCII only and is far slower on the rest.
type source struct {
	text string
	at   int
}

const (
	zeroWidthNonJoiner = '\u200c'
	zeroWidthJoiner    = '\u200d'
	byteOrderMark      = '\ufeff'
)

// standIn returns the ASCII character that the lexer sees for r.
func standIn(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
		return r
	case unicode.In(r, unicode.L, unicode.N, unicode.M), r == zeroWidthNonJoiner, r == zeroWidthJoiner:
		return '_' // Persian and Indic words are spelled with the joiners.
	case r == '\u0085', r == '\u2028', r == '\u2029':
		return '\n'
	case unicode.IsSpace(r), r == byteOrderMark:
		return ' '
	}
	return '?'
}

// LA returns the next character; the lexer never looks further.
func (s *source) LA(int) int {
	if s.at >= len(s.text) {
		return antlr.TokenEOF
	}
	r, _ := utf8.DecodeRuneInString(s.text[s.at:])
	return int(standIn(r))
}

func (s *source) Consume() {
	_, size := utf8.DecodeRuneInString(s.text[s.at:])
	s.at += size
}

func (s *source) Index() int            { return s.at }
func (s *source) Seek(index int)        { s.at = index }
func (s *source) Size() int             { return len(s.text) }
func (s *source) Mark() int             { return -1 }
func (s *source) Release(int)           {}
func (s *source) GetSourceName() string { return "expression" }

func (s *source) GetText(start, stop int) string {
	return s.text[start:min(stop+1, len(s.text))]
}

func (s *source) GetTextFromInterval(i antlr.Interval) string {
	return s.GetText(i.Start, i.Stop)
}

func (s *source) GetTextFromTokens(first, last antlr.Token) string {
	return s.GetText(first.GetStart(), last.GetStop())
}
