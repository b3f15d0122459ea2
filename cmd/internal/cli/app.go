// Package cli holds throng's commands, one to a file. Every command is a
// client of the gRPC service, so each behaviour exists once.
package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// app is what the commands share: the standard streams and the global flags.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	dir    string // --db
	server string // --server
	json   bool   // --json
	asOf   string // --as-of, on the commands that call addAsOfFlag

	conn io.Closer // what client opened, if anything
}

// Run runs one command line and returns its exit code.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	root := a.rootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if a.conn != nil {
		err = errors.Join(err, a.conn.Close())
	}
	return a.report(cmd, err)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "throng",
		Short:         "Count and list the users who match an expression, exactly",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	flags := root.PersistentFlags()
	flags.StringVar(&a.dir, "db", cmp.Or(os.Getenv("THRONG_DB"), "throng-data"), "the database `directory` (also $THRONG_DB)")
	flags.StringVar(&a.server, "server", "", "use the server at `host:port` in place of a directory")
	flags.BoolVar(&a.json, "json", false, "print results as JSON")
	return root
}

// addAsOfFlag gives a query command --as-of, which it reads from a.asOf.
func (a *app) addAsOfFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.asOf, "as-of", "", "the `day` that time windows end on, as YYYY-MM-DD (default today)")
}
