package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reeflective/readline"
	"golang.org/x/term"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// idsAtPrompt is how many IDs the prompt's \ids shows.
const idsAtPrompt = 10

// The prompt's own commands start with a backslash, which no expression does.
const promptHelp = `EXPR           count the users who match, as in: a AND (b OR c) AND NOT d
\ids EXPR      show the first of them
\explain EXPR  show how the count is run
\list          show the names that expressions can use
\quit, \q      leave, as Ctrl-D does; Ctrl-C cancels a query`

// interactive reports whether a person is at both ends of the command.
func (a *app) interactive() bool { return isTerminal(a.stdin) && isTerminal(a.stdout) }

// prompt is the REPL on a terminal. The line editor uses the process's own
// standard streams.
func (a *app) prompt(ctx context.Context, client throngv1.SegmentServiceClient) error {
	// A signal can end the command while the editor has the terminal raw.
	terminal := int(os.Stdin.Fd())
	state, err := term.GetState(terminal)
	if err != nil {
		return err
	}
	a.atExit(func(context.Context) error {
		_ = term.Restore(terminal, state) // fails only when the terminal is gone
		return nil
	})

	editor := readline.NewShell()
	// Asking the terminal for the cursor's place loses any keys that arrive with the answer.
	if err := editor.Config.Set("cursor-position-probe", false); err != nil {
		return err
	}
	editor.Prompt.Primary(func() string { return "throng> " })
	if a.server == "" {
		editor.History.AddFromFile("history", filepath.Join(a.dir, "history")) // written with mode 0600
	}
	// From here on, a Ctrl-C just before or after a query does nothing.
	a.onInterrupt.Store(new(context.CancelFunc(func() {})))
	a.notef(`Type an expression to count it, \help for more, or Ctrl-D to leave.`)
	for ctx.Err() == nil {
		a.clearRowsBelow(terminal)
		line, err := editor.Readline()
		switch {
		case errors.Is(err, readline.ErrInterrupt):
		case errors.Is(err, io.EOF), slices.Contains([]string{`\quit`, `\q`}, strings.TrimSpace(line)):
			return nil
		case err != nil:
			return err
		case !isBlank(line):
			a.answerUntilInterrupt(ctx, client, line)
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

func (a *app) answerUntilInterrupt(ctx context.Context, client throngv1.SegmentServiceClient, line string) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	a.onInterrupt.Store(&cancel)
	switch err := a.answer(ctx, client, line); {
	case err == nil:
	case ctx.Err() != nil:
		a.notef("Cancelled.")
	default:
		a.notef("%s", describe(err))
	}
}

func (a *app) answer(ctx context.Context, client throngv1.SegmentServiceClient, line string) error {
	switch word, expression, _ := strings.Cut(strings.TrimSpace(line), " "); {
	case word == `\ids`:
		return a.showFirstIDs(ctx, client, expression)
	case word == `\explain`:
		return a.explain(ctx, client, expression)
	case word == `\list`:
		return a.list(ctx, client)
	case word[0] == '\\':
		a.notef("%s", promptHelp)
		return nil
	}
	result, took, err := a.timedCount(ctx, client, line)
	if err != nil {
		return err
	}
	if a.json {
		return a.printCount(result)
	}
	a.warn(result.Warnings)
	_, err = fmt.Fprintf(a.stdout, "%s  (%s)\n", grouped(result.Count), milliseconds(took))
	return err
}

func (a *app) showFirstIDs(ctx context.Context, client throngv1.SegmentServiceClient, expression string) error {
	page, err := client.ListIds(ctx, &throngv1.ListIdsRequest{Expression: expression, AsOf: a.asOf, PageSize: idsAtPrompt})
	if err != nil {
		return err
	}
	a.warn(page.GetWarnings())
	ids := page.GetIds()
	if page.GetNextPageToken() != "" {
		ids = append(ids, "...")
	}
	_, err = fmt.Fprintln(a.stdout, printable(strings.Join(ids, "  ")))
	return err
}
