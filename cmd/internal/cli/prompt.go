package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/reeflective/readline"
	"golang.org/x/term"

	"github.com/throngdb/throng/cmd/internal/chart"
	"github.com/throngdb/throng/grammar"
)

// interactive reports whether a person is at both ends of the command.
func (a *app) interactive() bool { return isTerminal(a.stdin) && isTerminal(a.stdout) }

// prompt is the REPL on a terminal. The line editor uses the process's own
// standard streams.
func (s *session) prompt(ctx context.Context) error {
	// A signal can end the command while the editor has the terminal raw.
	terminal := int(os.Stdin.Fd())
	state, err := term.GetState(terminal)
	if err != nil {
		return err
	}
	s.atExit(func(context.Context) error {
		_ = term.Restore(terminal, state) // fails only when the terminal is gone
		return nil
	})

	editor, err := s.newEditor(ctx)
	if err != nil {
		return err
	}
	// From here on, a Ctrl-C just before or after a query does nothing.
	s.onInterrupt.Store(new(context.CancelFunc(func() {})))
	s.notef("Type an expression to count it. Tab completes, .help says more, Ctrl-D leaves.")
	for ctx.Err() == nil {
		s.clearRowsBelow(terminal)
		line, err := editor.Readline()
		switch {
		case errors.Is(err, readline.ErrInterrupt):
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case !s.answerUntilInterrupt(ctx, line):
			return nil
		}
	}
	return nil
}

// clearRowsBelow scrolls the cursor away from the bottom of the window. The
// editor does not know where that is, and would draw over the last answer.
func (a *app) clearRowsBelow(terminal int) {
	if _, height, err := term.GetSize(terminal); err == nil && height >= 4 {
		fmt.Fprintf(a.stdout, "%s\x1b[%dA", strings.Repeat("\n", height/4), height/4)
	}
}

// answerUntilInterrupt answers what was entered, up to the first failure. It
// reports whether the session goes on.
func (s *session) answerUntilInterrupt(ctx context.Context, text string) bool {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.onInterrupt.Store(&cancel)
	var err error
	for _, input := range splitInputs(text) {
		if err = s.answer(ctx, input); err != nil {
			break
		}
	}
	switch {
	case err == nil:
	case errors.Is(err, errLeave):
		return false
	case ctx.Err() != nil:
		s.notef("Cancelled.")
	default:
		s.notef("%s", describe(err))
	}
	return true
}

func (s *session) newEditor(ctx context.Context) (*readline.Shell, error) {
	editor := readline.NewShell()
	editor.Prompt.Primary(func() string { return strings.TrimSpace("throng "+s.asOf) + "> " })
	editor.AcceptMultiline = func(line []rune) bool { return isComplete(string(line)) }
	if screen := s.screen(); screen.Color {
		editor.SyntaxHighlighter = func(line []rune) string { return highlight(screen, string(line)) }
	}
	if s.server == "" {
		editor.History.AddFromFile("history", filepath.Join(s.dir, "history")) // written with mode 0600
	}
	// The editor's own completion counts a prefix in bytes but cuts it in
	// characters, and so would eat the text before a Chinese name.
	editor.Keymap.Register(map[string]func(){"throng-complete": func() { s.completeIn(ctx, editor) }})
	return editor, errors.Join(
		editor.Config.Bind("emacs", "\t", "throng-complete", false),
		editor.Config.Bind("vi-insert", "\t", "throng-complete", false),
		// Otherwise the first line of a pasted expression would run on its own.
		editor.Config.Set("enable-bracketed-paste", true),
		// Asking the terminal for the cursor's place loses any keys that arrive with the answer.
		editor.Config.Set("cursor-position-probe", false))
}

// isComplete reports whether Enter sends the input, rather than starting another
// line of it. After an empty line it always does.
func isComplete(text string) bool {
	inputs := splitInputs(text)
	return strings.HasSuffix(text, "\n") || !isUnfinished(inputs[len(inputs)-1])
}

var tokenStyles = map[grammar.Class]chart.Style{
	grammar.Logic: chart.Keyword, grammar.Keyword: chart.Cyan, grammar.Figure: chart.Magenta, grammar.Text: chart.Green,
}

func highlight(screen chart.Screen, input string) string {
	var out strings.Builder
	paint := func(style chart.Style, text string) { // the editor draws each line on its own
		for i, line := range strings.Split(text, "\n") {
			if i > 0 {
				out.WriteString("\n")
			}
			out.WriteString(screen.Paint(style, line))
		}
	}
	between := func(text string) {
		spaces := strings.IndexByte(text+"#", '#')
		out.WriteString(text[:spaces])
		paint(chart.Faint, text[spaces:])
	}
	_, _, isCommand := cutCommand(input)
	done := 0
	for i, t := range grammar.Tokens(input) {
		between(input[done:t.Start])
		if done = t.End(); i == 0 && isCommand {
			paint(chart.Bold, t.Text)
		} else {
			paint(tokenStyles[t.Class], t.Text)
		}
	}
	between(input[done:])
	return out.String()
}
