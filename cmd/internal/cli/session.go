package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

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
		return s.advise(s.command(ctx, name, rest), line)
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
		return s.advise(err, line)
	}
	s.last = expression
	if defines {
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

// advise adds to an error what someone at the prompt can do about it.
func (s *session) advise(err error, line string) error {
	word, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(line)), " ")
	_, isCommand := findDotCommand(word)
	switch {
	case status.Code(err) == codes.Unavailable && s.server != "":
		return fmt.Errorf("%w\nCheck that 'throng serve' is running at %s", err, s.server)
	case isCommand || word == "exit":
		return fmt.Errorf("%w\nA command starts with a dot: .%s", err, word)
	}
	return err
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
