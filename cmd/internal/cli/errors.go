package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
)

// usageError is a mistake in the command line, as opposed to a failure.
type usageError struct{ error }

// usagef returns an error that ends the program with exit code 2.
func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// report prints err and returns the exit code. Commands return gRPC errors as
// they are, or wrapped with %w; the message and its hint are worked out here.
func (a *app) report(cmd *cobra.Command, err error) int {
	if err == nil {
		return 0
	}
	fmt.Fprintln(a.stderr, "throng:", printableLines(err.Error()))
	if errors.As(err, new(usageError)) {
		fmt.Fprintf(a.stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return 2
	}
	return 1
}
