package cli

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/server"
)

// usageError is a mistake in the command line, as opposed to a failure.
type usageError struct{ error }

// usagef returns an error that ends the program with exit code 2.
func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// hints gives, for a failed call's reason, the flag that gets past it.
var hints = map[string]struct{ flag, text string }{
	server.ReasonToken:        {"token", "Give a token from 'throng access' in $THRONG_TOKEN or with --token."},
	server.ReasonUnknownName:  {"create", "To make a new one, use --create."},
	server.ReasonShrink:       {"allow-shrink", "If that is what you mean, use --allow-shrink."},
	server.ReasonRepeatedID:   {"keep", "Choose a row with --keep first, --keep last or --latest COLUMN."},
	server.ReasonDayLoaded:    {"append", "Use --append to add to those days, or --replace to load them anew."},
	server.ReasonLoadedBefore: {"replace", "To load those days anew, use --replace."},
	server.ReasonTextIDs:      {"format", "Text IDs fit in --format csv or --format txt."},
	server.ReasonNotEmpty:     {"force", "If that is what you mean, use --force."},
	server.ReasonExpired:      {"cursor", "Start again without --cursor."},
}

// withAdvice adds to cmd's error what the user can do about it. Commands
// return gRPC errors as they are, or wrapped with %w.
func withAdvice(cmd *cobra.Command, err error) error {
	hint, hinted := hints[server.Reason(err)]
	switch {
	case errors.As(err, new(usageError)):
		return fmt.Errorf("%w\n%s", err, "Run '"+cmd.CommandPath()+" --help' for usage.")
	case errors.Is(err, engine.ErrNoDatabase):
		return fmt.Errorf("%w\n%s", err, "Name another with --db, or start one with 'throng import' or 'throng add --create'.")
	case status.Code(err) == codes.Unavailable && strings.Contains(err.Error(), "server preface"):
		return fmt.Errorf("%w\n%s", err, "If the server has a certificate, give --tls or --tls-ca.")
	case status.Code(err) == codes.Unavailable && cmd.Flags().Changed("server") && server.Reason(err) != server.ReasonUnavailable:
		return fmt.Errorf("%w\n%s", err, "Check that 'throng serve' is running at "+cmd.Flag("server").Value.String()+".")
	case hinted && cmd.Flags().Lookup(hint.flag) != nil:
		return fmt.Errorf("%w\n%s", err, hint.text)
	}
	return err
}

// report prints the error, if any, and returns the exit code.
func (a *app) report(err error) int {
	if err == nil {
		return 0
	}
	a.notef("throng: %s", describe(err))
	if errors.As(err, new(usageError)) {
		return 2
	}
	return 1
}

// describe returns err's text without gRPC's wrapping around a call's message.
func describe(err error) string {
	call, ok := errors.AsType[server.CallError](err)
	if !ok {
		return err.Error()
	}
	return strings.Replace(err.Error(), call.Error(), call.GRPCStatus().Message(), 1)
}

// checkText refuses what gRPC cannot carry as a string.
func checkText(texts ...string) error {
	for _, text := range texts {
		if !utf8.ValidString(text) {
			return fmt.Errorf("%.80q is not UTF-8", text)
		}
	}
	return nil
}

// textArgs requires that the arguments pass count and are text.
func textArgs(count cobra.PositionalArgs) cobra.PositionalArgs {
	return cobra.MatchAll(count, func(_ *cobra.Command, args []string) error { return checkText(args...) })
}
