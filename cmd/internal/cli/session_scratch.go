package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/throngdb/throng/grammar"
)

// cutDefinition splits "name := expression". Any other line is all expression.
func cutDefinition(line string) (name, expression string, ok bool) {
	before, after, found := strings.Cut(line, ":=")
	if found {
		if named, _ := grammar.Parse(before); named != nil && !strings.Contains(before, "#") {
			if n, ok := named.(*grammar.Name); ok {
				return n.Text, strings.TrimSpace(after), true
			}
		}
	}
	return "", line, false
}

// expand puts scratch definitions in place of their names, wherever a name
// stands on its own. A text that does not parse is left for the server to refuse.
func (s *session) expand(text string) string {
	if len(s.scratch) == 0 {
		return text
	}
	expr, err := grammar.Parse(text)
	if err != nil {
		return text
	}
	bare := map[int]bool{}
	var visit func(e grammar.Expr)
	visit = func(e grammar.Expr) {
		operator, terms := grammar.Chain(e)
		switch e := e.(type) {
		case *grammar.Name:
			bare[e.Offset()] = true
		case *grammar.Not:
			visit(e.X)
		case *grammar.Threshold:
			operator, terms = "any", e.Terms
		}
		for i := 0; operator != "" && i < len(terms); i++ {
			visit(terms[i])
		}
	}
	visit(expr)
	var out strings.Builder
	done := 0
	for _, t := range grammar.Tokens(text) {
		// Past the limit, the text is about to be refused.
		if definition, ok := s.scratch[t.Unquoted()]; ok && bare[t.Start] && out.Len() <= grammar.MaxBytes {
			out.WriteString(text[done:t.Start] + "(" + definition + ")")
			done = t.End()
		}
	}
	return out.String() + text[done:]
}

func (s *session) printScratch() {
	for _, name := range slices.Sorted(maps.Keys(s.scratch)) {
		fmt.Fprintln(s.stdout, printable(grammar.QuoteName(name)+" := "+s.scratch[name]))
	}
}
