package grammar

import (
	"strings"

	"github.com/throngdb/throng/grammar/internal/parser"
)

// QuoteName returns name as it must be written in an expression: bare if it can
// be, otherwise in backticks, with any backtick inside doubled.
func QuoteName(name string) string {
	if isWord(name) {
		return name
	}
	token := parser.NewThrongLexer(&source{text: name}).NextToken()
	if token.GetText() == name && isBareName(token.GetTokenType()) {
		return name
	}
	return quote(name, "`")
}

// isWord spares the lexer most names: those that start with a letter, go on
// with letters, digits and underscores, and are not as short and plain as AND.
func isWord(name string) bool {
	letters := 0
	for i, c := range []byte(name) {
		if 'a' <= c|0x20 && c|0x20 <= 'z' {
			letters++
		} else if i == 0 || c != '_' && (c < '0' || c > '9') {
			return false
		}
	}
	return len(name) > min(letters, len("and"))
}

// isBareName relies on the order of the tokens in Throng.g4, where the words
// that are not reserved run from AGO to YESTERDAY.
func isBareName(tokenType int) bool {
	switch tokenType {
	case parser.ThrongLexerNAME, parser.ThrongLexerDISTANCE, parser.ThrongLexerPERIOD:
		return true
	}
	return parser.ThrongLexerAGO <= tokenType && tokenType <= parser.ThrongLexerYESTERDAY
}

func quote(text, mark string) string {
	return mark + strings.ReplaceAll(text, mark, mark+mark) + mark
}

func unquote(quoted string) string {
	mark, inside := quoted[:1], quoted[1:len(quoted)-1]
	if !strings.Contains(inside, mark) {
		return inside
	}
	return strings.ReplaceAll(inside, mark+mark, mark)
}
