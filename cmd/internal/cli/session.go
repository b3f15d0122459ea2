package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/grpc"

	"github.com/throngdb/throng/cmd/internal/chart"
	"github.com/throngdb/throng/grammar"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// session is what a REPL remembers between lines.
type session struct {
	*app
	segments throngv1.SegmentServiceClient
	insight  throngv1.InsightServiceClient
	// scratch maps names to expressions in which earlier names are already replaced.
	scratch map[string]string
	// last is the expression that a command uses when it is given none.
	last string
	// more asks for the next page of IDs, if there is one.
	more *throngv1.ListIdsRequest
}

func (a *app) newSession(conn grpc.ClientConnInterface) *session {
	return &session{app: a, segments: throngv1.NewSegmentServiceClient(conn), insight: throngv1.NewInsightServiceClient(conn),
		scratch: map[string]string{}, last: "all()"}
}

// errLeave is the answer to a line that ends the REPL.
var errLeave = errors.New("the session is over")

func (s *session) answer(ctx context.Context, line string) error {
	if err := checkText(line); err != nil {
		return err
	}
	if name, rest, ok := cutCommand(line); ok {
		return s.command(ctx, name, rest)
	}
	if isBlank(line) {
		return nil
	}
	name, expression, defines := cutDefinition(line)
	if defines && strings.TrimSpace(expression) == "" {
		delete(s.scratch, name)
		return nil
	}
	expression = s.expand(expression)
	result, took, err := s.timedCount(ctx, s.segments, expression)
	if err != nil {
		return err
	}
	if s.last = expression; defines {
		expr, err := grammar.Parse(expression)
		if err != nil {
			return err
		}
		s.scratch[name] = grammar.Format(expr)
	}
	switch {
	case defines && !s.interactive():
		return nil
	case s.json || !s.interactive():
		return s.printCount(result)
	}
	known, _, err := s.timedCount(ctx, s.segments, "all()")
	if err != nil {
		return err
	}
	s.warn(result.Warnings)
	screen := s.screen()
	_, err = fmt.Fprintf(s.stdout, "%s  %s\n", screen.Paint(chart.Bold, grouped(result.Count)),
		screen.Paint(chart.Faint, fmt.Sprintf("(%s of all, %s)", percent(result.Count, known.Count), milliseconds(took))))
	return err
}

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

// oneLine spells an expression without its line breaks and comments.
func oneLine(expression string) string {
	if expr, err := grammar.Parse(expression); err == nil {
		return grammar.Format(expr)
	}
	return expression
}

// isBlank reports whether a text holds at most comments.
func isBlank(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return false
		}
	}
	return true
}
