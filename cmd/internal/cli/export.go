package cli

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/throngdb/throng/server"
	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/export"
)

func (a *app) exportCommand() *cobra.Command {
	job := export.Job{Stdout: a.stdout}
	var format string
	cmd := &cobra.Command{
		Use:   "export EXPR -o FILE",
		Short: "Write the matching users to a file",
		Long: `Write the matching users to a file, which appears only once it is whole.

The extension picks the format, and .gz or .zst after it compresses.`,
		Example: `  throng export 'member AND NOT unsubscribed' -o mail.csv
  throng export 'all()' -o users.csv.gz --max-rows 1000000
  throng export vip --format roaring -o vip.bin`,
		Args: textArgs(cobra.ArbitraryArgs),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			switch {
			case len(args) != 1:
				return usagef("give one expression, in quotes if it has spaces")
			case job.Path == "":
				return usagef(`name a file with -o, or "-o -" for standard output`)
			case job.Path == "-" && a.json:
				return usagef("--json prints the summary to standard output; for users as JSON, use --format jsonl")
			case job.MaxRows == 0 && cmd.Flags().Changed("max-rows"):
				return usagef("--max-rows must be at least 1")
			}
			job.Expression, job.AsOf = args[0], a.asOf
			if job.Format, err = files.ParseFormat(format); err == nil {
				err = job.Check()
			}
			if err != nil {
				return usageError{err}
			}
			if job.Path == "-" && isTerminal(a.stdout) && (job.Format.IsBitmap() || job.Format == files.Parquet) {
				return usagef("%s is not text, so it is not written to a terminal", job.Format)
			}
			return a.runExport(cmd.Context(), job)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&job.Path, "output", "o", "", "the `file` to write, or - for standard output")
	flags.StringVar(&format, "format", "", "csv, txt, jsonl, parquet, roaring or redis")
	flags.BoolVar(&job.Raw, "raw", false, "put no ' before CSV text that a spreadsheet would run as a formula")
	flags.Uint64Var(&job.MaxRows, "max-rows", 0, "cut the export into numbered parts of this many `rows`")
	a.addAsOfFlag(cmd)
	return cmd
}

func (a *app) runExport(ctx context.Context, job export.Job) error {
	client, err := a.client(ctx, mustExist)
	if err != nil {
		return err
	}
	stop := func() {}
	if job.Path != "-" || !isTerminal(a.stdout) { // A bar would garble the rows.
		var written, users atomic.Uint64
		job.Progress = func(done, total uint64) { written.Store(done); users.Store(total) }
		stop = a.showProgress("Exporting", inUsers, func() (done, total int64) { return int64(written.Load()), int64(users.Load()) })
	}
	summary, err := job.Run(ctx, client)
	stop()
	switch {
	case server.Reason(err) == server.ReasonTextIDs:
		return fmt.Errorf("cannot export as %s: %w", job.Format, err)
	case err != nil:
		return err
	case a.json:
		return a.printJSON(summary)
	}
	if paths := summary.Files; len(paths) > 1 {
		a.notef("Exported %s to %d parts, %s to %s.", quantity(summary.Users, "user"), len(paths), paths[0], paths[len(paths)-1])
	} else if job.Path != "-" {
		a.notef("Exported %s to %s.", quantity(summary.Users, "user"), paths[0])
	}
	if summary.Guarded > 0 {
		a.notef("%s got a leading ' so that no spreadsheet runs a formula; --raw leaves it out.", quantity(summary.Guarded, "ID"))
	}
	if summary.Removed != nil {
		a.notef("Removed the further parts of an earlier export: %s.", strings.Join(summary.Removed, ", "))
	}
	return nil
}
