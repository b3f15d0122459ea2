// Package cli holds throng's commands, one to a file. Every command is a
// client of the gRPC service, so each behaviour exists once.
package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
)

// app is what the commands share: the standard streams and the global flags.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	dir    string // --db
	server string // --server
	remote remote
	json   bool   // --json
	asOf   string // --as-of, on the commands that call addAsOfFlag

	countsOnce bool                     // see engine.Options.Once
	connection grpc.ClientConnInterface // made by conn

	// onInterrupt, when set, is what Ctrl-C cancels in place of the command.
	onInterrupt atomic.Pointer[context.CancelFunc]

	mu       sync.Mutex // guards cleanups
	cleanups []func(context.Context) error
}

// Run runs one command line as the whole work of the process, whose signals it
// takes over, and returns the exit code.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	return a.report(a.untilSignal(func(ctx context.Context) error { return a.execute(ctx, args) }))
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:               "throng",
		Short:             "Count and list the users who match an expression, exactly",
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return a.settleRemote(cmd) },
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	flags := root.PersistentFlags()
	flags.StringVar(&a.dir, "db", cmp.Or(os.Getenv("THRONG_DB"), "throng-data"), "the database `directory` (also $THRONG_DB)")
	flags.StringVar(&a.server, "server", "", "use the server at `host:port` in place of a directory (also $THRONG_SERVER)")
	a.remote.addFlags(flags)
	flags.BoolVar(&a.json, "json", false, "print results as JSON")
	root.AddCommand(
		a.demoCommand(),
		a.importCommand(),
		a.exportCommand(),
		a.feedsCommand(),
		a.addCommand(),
		a.removeCommand(),
		a.setCommand(),
		a.recordCommand(),
		a.saveCommand(),
		a.dropCommand(),
		a.pinCommand(),
		a.listCommand(),
		a.countCommand(),
		a.idsCommand(),
		a.explainCommand(),
		a.whyCommand(),
		a.userCommand(),
		a.breakdownCommand(),
		a.overlapCommand(),
		a.retentionCommand(),
		a.replCommand(),
		a.serveCommand(),
		a.clusterCommand(),
		a.adoptCommand(),
		a.migrateCommand(),
		a.ingestCommand(),
		a.accessCommand(),
		a.expireCommand(),
		a.retainCommand(),
		a.eraseCommand(),
		a.uneraseCommand(),
		a.backupCommand(),
		a.restoreCommand(),
		a.checkCommand(),
		a.configCommand(),
		a.versionCommand(),
	)
	root.MarkFlagsMutuallyExclusive("db", "server")
	a.addShellCompletion(root)
	flags.VisitAll(makeStrict)
	for _, cmd := range commandsBelow(root) {
		cmd.Flags().VisitAll(makeStrict)
	}
	return root
}

func commandsBelow(parent *cobra.Command) (all []*cobra.Command) {
	for _, cmd := range parent.Commands() {
		all = append(append(all, cmd), commandsBelow(cmd)...)
	}
	return all
}

// execute runs the command that args name. Whatever cobra refuses before the
// command itself starts is wrong usage.
func (a *app) execute(ctx context.Context, args []string) error {
	root, started := a.rootCommand(), false
	for _, cmd := range commandsBelow(root) {
		run := cmd.RunE
		if run == nil {
			continue
		}
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			started = true
			return run(cmd, args)
		}
	}
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !started {
		err = usageError{err}
	}
	return withAdvice(cmd, err)
}

// addAsOfFlag gives a query command --as-of, which it reads from a.asOf.
func (a *app) addAsOfFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.asOf, "as-of", "", "the `day` that time windows end on, as YYYY-MM-DD (default today)")
}

// atExit has cleanup run when the command ends, however it does, before the
// cleanups that were added earlier. Its context ends when it should hurry.
func (a *app) atExit(cleanup func(context.Context) error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.cleanups = append(a.cleanups, cleanup)
}

func (a *app) cleanUp(ctx context.Context) (err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, cleanup := range slices.Backward(a.cleanups) {
		err = errors.Join(err, cleanup(ctx))
	}
	return err
}
