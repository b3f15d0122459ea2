package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/throngdb/throng/cmd/internal/chart"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// dotCommand is a command of the REPL. Unless command answers it itself, it is
// the command line's of that name, with the same options.
type dotCommand struct {
	name, arguments, help string
	// words is how many plain words come before any expressions, or allWords.
	words int
}

const allWords = -1

var dotCommands = []dotCommand{
	{"list", "", "show the names that expressions can use", allWords},
	{"ids", "[EXPR]", "show the first of the users", 0},
	{"more", "", "show the next of them", allWords},
	{"count", "EXPR, EXPR...", "count several at one version", 0},
	{"explain", "[EXPR]", "show what each clause does, and the plan", 0},
	{"breakdown", "[EXPR] --by NAME", "split by an attribute, an event or tags", 0},
	{"overlap", "EXPR, EXPR...", "count the users that segments share", 0},
	{"retention", "EVENT", "show how many came back", allWords},
	{"why", "ID [EXPR]", "show why a user matches or not", 1},
	{"user", "ID", "show all that is known of a user", allWords},
	{"export", "[EXPR] -o FILE", "write the users to a file", 0},
	{"save", "NAME [EXPR]", "keep an expression for everyone, as @NAME", 1},
	{"asof", "[DAY]", "end time windows on a day, or again today", allWords},
	{"help", "[COMMAND]", "show this, or a command's options", allWords},
	{"quit", "", "leave, as Ctrl-D does", allWords},
	{name: "add", words: allWords}, {name: "remove", words: allWords}, {name: "set", words: allWords},
	{name: "record", words: allWords}, {name: "import", words: allWords}, {name: "drop", words: allWords},
	{name: "pin", words: allWords}, {name: "feeds", words: allWords},
}

func findDotCommand(name string) (dotCommand, bool) {
	at := slices.IndexFunc(dotCommands, func(c dotCommand) bool { return c.name == name })
	return dotCommands[max(0, at)], at >= 0
}

// idsPerPage is how many IDs .ids and .more show.
const idsPerPage = 20

func (s *session) command(ctx context.Context, name, rest string) (err error) {
	switch rest = strings.TrimSpace(rest); {
	case name == "quit" || name == "q" || name == "exit":
		return errLeave
	case name == "help" && rest == "":
		return s.help()
	case name == "help":
		name, rest = strings.TrimPrefix(rest, "."), "--help"
		if name == "more" || name == "asof" || name == "help" || name == "quit" {
			return s.help()
		}
	case name == "asof":
		return s.setAsOf(ctx, rest)
	case name == "more" && s.more == nil:
		return errors.New("there are no more IDs; start a listing with .ids")
	case name == "more":
		s.more, err = s.showIDs(ctx, s.segments, s.more)
		return err
	}
	c, ok := findDotCommand(name)
	if !ok {
		return fmt.Errorf("there is no command .%.40s; .help lists them", name)
	}
	args, options, err := s.arguments(c, rest)
	if err != nil {
		return err
	}
	if name == "ids" && len(args) == 1 && len(options) == 0 {
		s.more, err = s.showIDs(ctx, s.segments, &throngv1.ListIdsRequest{Expression: args[0], AsOf: s.asOf, PageSize: idsPerPage})
		return err
	}
	if name == "ids" {
		s.more = nil // or .more would go on with an earlier listing
	}
	if c.words != allWords {
		options = append(options, "--") // an ID may start with a dash
	}
	if err = s.runCommand(ctx, slices.Concat([]string{name}, options, args)); err == nil && name == "list" && !s.json {
		s.printScratch()
	}
	return err
}

// runCommand runs one of the command line's commands on the session's connection.
func (s *session) runCommand(ctx context.Context, args []string) error {
	inner := &app{stdin: strings.NewReader(""), stdout: s.stdout, stderr: s.stderr}
	root := inner.rootCommand() // which sets every option to its default
	inner.dir, inner.server, inner.json, inner.asOf, inner.connection = s.dir, s.server, s.json, s.asOf, s.connection
	root.PersistentPreRunE = func(*cobra.Command, []string) (err error) {
		root.PersistentFlags().VisitAll(func(flag *pflag.Flag) {
			if flag.Changed && flag.Name != "json" {
				err = fmt.Errorf("--%s cannot change within a session", flag.Name)
			}
		})
		return err
	}
	root.SetUsageTemplate("Options:\n{{.LocalFlags.FlagUsagesWrapped 79}}")
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	return errors.Join(withAdvice(cmd, err), inner.cleanUp(ctx))
}

func (s *session) help() error {
	table := chart.Table{Header: []string{"TYPE", "TO"}, Texts: 2, Wrap: true}
	table.Add("EXPR", "count, as in: a AND (b OR c) AND NOT d")
	table.Add("name := EXPR", "name an expression until you leave")
	var others []string
	for _, c := range dotCommands {
		if c.help == "" {
			others = append(others, "."+c.name)
		} else {
			table.Add("."+c.name+" "+c.arguments, c.help)
		}
	}
	_, err := fmt.Fprintf(s.stdout, "%s\nAlso %s.\nWithout EXPR, a command takes the last expression that was counted.\n"+
		"Tab completes, Ctrl-R searches the history, and Ctrl-C cancels a query.\n", s.screen().Draw(table), strings.Join(others, ", "))
	return err
}

func (s *session) setAsOf(ctx context.Context, day string) error {
	if strings.EqualFold(day, "today") {
		day = ""
	}
	if _, err := s.segments.Count(ctx, &throngv1.CountRequest{Expression: "all()", AsOf: day}); err != nil {
		return err
	}
	s.asOf = day
	if s.interactive() {
		s.notef("Time windows end %s.", cmp.Or(day, "today"))
	}
	return nil
}

// showIDs prints one page, and returns the request for the next, if any.
func (a *app) showIDs(ctx context.Context, client throngv1.SegmentServiceClient, request *throngv1.ListIdsRequest) (*throngv1.ListIdsRequest, error) {
	page, err := client.ListIds(ctx, request)
	if err != nil {
		return nil, err
	}
	ids := page.GetIds()
	if request.PageToken = page.GetNextPageToken(); request.PageToken == "" {
		request = nil
	}
	if a.json {
		out := idPrinter{app: a}
		return request, cmp.Or(out.print(ids, page), out.finish(page.GetNextPageToken()))
	}
	if a.warn(page.GetWarnings()); request != nil {
		ids = append(ids, "...")
	}
	_, err = fmt.Fprintln(a.stdout, printable(strings.Join(ids, "  ")))
	return request, err
}
