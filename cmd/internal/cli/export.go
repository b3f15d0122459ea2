package cli

import (
	"context"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/throngdb/throng/server"
	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/export"
)

func (a *app) exportCommand() *cobra.Command {
	var options exportOptions
	cmd := &cobra.Command{
		Use:   "export EXPR... -o FILE",
		Short: "Write the matching users to a file",
		Long: `Write the matching users to a file, which appears only once it is whole.

The extension picks the format, and .gz or .zst after it compresses. Several
expressions, arms or parts each get a file, with their name before the extension.`,
		Example: `  throng export 'member AND NOT unsubscribed' --columns email,country -o mail.csv
  throng export member --split control=10,a=45,b=45 --salt spring -o test.csv
  throng export @vip @lapsed @new --priority -o monday.csv.gz
  throng export @vip --format google --email email --changes vip-ads -o vip.csv`,
		Args: textArgs(cobra.ArbitraryArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			job, err := options.job(cmd, args)
			switch {
			case err != nil:
				return usageError{err}
			case job.Path == "-" && a.json:
				return usagef("--json prints the summary to standard output; for users as JSON, use --format jsonl")
			case job.Path == "-" && isTerminal(a.stdout) && (job.Format.IsBitmap() || job.Format == files.Parquet):
				return usagef("%s is not text, so it is not written to a terminal", job.Format)
			}
			return a.runExport(cmd.Context(), job)
		},
	}
	options.addFlags(cmd)
	a.addAsOfFlag(cmd)
	return cmd
}

func (a *app) runExport(ctx context.Context, job export.Job) error {
	client, err := a.client(ctx, mustExist)
	if err != nil {
		return err
	}
	job.AsOf, job.Stdout = a.asOf, a.stdout
	job.Waiting = func() { a.notef("Waiting for another export of changes to the same directory...") }
	stop := func() {}
	if job.Path == "-" && isTerminal(a.stdout) { // A bar would garble the rows.
		job.Stdout = printableWriter{a.stdout}
	} else if isTerminal(a.stderr) {
		var written, users atomic.Uint64
		job.Progress = func(done, total uint64) { written.Store(done); users.Store(total) }
		stop = a.showProgress("Exporting", inUsers, func() (done, total int64) { return int64(written.Load()), int64(users.Load()) })
	}
	summary, err := job.Run(ctx, client)
	stop()
	switch {
	case server.Reason(err) == server.ReasonTextIDs:
		return fmt.Errorf("cannot export as %s: %w", job.Format, err)
	case server.Reason(err) == server.ReasonFeedChanged:
		return fmt.Errorf("%w\n%s", err, "To follow this one from now on, use --reset.")
	case err != nil:
		return err
	}
	a.warn(summary.Warnings)
	if a.json {
		return a.printJSON(summary)
	}
	a.noteExport(job, summary)
	return nil
}

// printableWriter shows whole lines of users' text on a terminal.
type printableWriter struct{ terminal io.Writer }

func (w printableWriter) Write(lines []byte) (int, error) {
	_, err := io.WriteString(w.terminal, printableLines(string(lines)))
	return len(lines), err
}
