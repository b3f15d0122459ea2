package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"github.com/spf13/cobra"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
	"github.com/throngdb/throng/server/files/load"
	"github.com/throngdb/throng/server/files/table"
)

func (a *app) importCommand() *cobra.Command {
	options := importOptions{job: load.Job{Stdin: a.stdin}}
	cmd := &cobra.Command{
		Use:   "import FILE... (--tag NAME | --id COL [--tag-column COL | --event NAME --time COL])",
		Short: "Load tags, attributes or events from files, all or nothing",
		Long: `Load tags, attributes or events from files, all or nothing.

A file is a list of IDs, a table (delimited text, JSON Lines, Parquet or xlsx)
or a bitmap, and may be compressed with gzip or zstd. "-" is standard input.
With --id alone, every other column becomes an attribute.`,
		Example: `  throng import vip.txt --tag vip
  throng import part-*.csv.gz --id user --tag-column tag
  throng import customers.xlsx --id email --location home=lat,lon
  throng import orders.csv --id customer --event order --time date --amount total`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			job, err := options.parse(paths)
			if err != nil {
				return usageError{err}
			}
			return a.runImport(cmd.Context(), job)
		},
	}
	options.declare(cmd.Flags())
	return cmd
}

func (a *app) runImport(ctx context.Context, job load.Job) error {
	job.Consumed = new(atomic.Int64)
	size := totalSize(job.Paths) * int64(job.Passes())
	stop := a.showProgress("Importing", inBytes, func() (done, total int64) { return job.Consumed.Load(), size })
	summary, err := job.Run(ctx, func(create bool) (throngv1.SegmentServiceClient, error) { return a.client(ctx, ifMissing(create)) })
	stop()
	switch {
	case errors.Is(err, load.ErrNoRows):
		return fmt.Errorf("%w; if that is meant, add --allow-shrink", err)
	case errors.As(err, new(*table.RowError)):
		return fmt.Errorf("%w\nNothing was imported. --skip-bad imports the other rows", err)
	case server.Reason(err) == server.ReasonLoadedBefore && !job.Append:
		// No stored rows are in play, so the usual advice would not help.
		return fmt.Errorf("two of the files have the same rows: %s\nLeave one out or, if both count, join them into one file", describe(err))
	case err != nil:
		return err
	case a.json:
		return a.printJSON(summary)
	}
	a.noteImport(summary, job.Mode())
	return nil
}

// totalSize returns 0 unless every input is a file of known size.
func totalSize(paths []string) (total int64) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if path == "-" || err != nil || !info.Mode().IsRegular() {
			return 0
		}
		total += info.Size()
	}
	return total
}
