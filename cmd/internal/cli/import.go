package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/load"
	"github.com/throngdb/throng/server/files/table"
)

func (a *app) importCommand() *cobra.Command {
	job := load.Job{Stdin: a.stdin}
	var format, delimiter string
	cmd := &cobra.Command{
		Use:   "import FILE... (--tag NAME | --id COL --tag-column COL)",
		Short: "Put the users in files into tags, all or nothing",
		Long: `Put the users in files into tags, all or nothing.

A file is a list of IDs, a table (delimited text, JSON Lines, Parquet or xlsx)
or a bitmap, and may be compressed with gzip or zstd. "-" is standard input.`,
		Example: `  throng import vip.txt --tag vip
  throng import customers.xlsx --id email --tag member --replace
  throng import part-*.csv.gz --id user --tag-column tag`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			var formatErr, delimiterErr error
			job.Paths = paths
			job.Format, formatErr = files.ParseFormat(format)
			job.Table.Delimiter, delimiterErr = table.ParseDelimiter(delimiter)
			if err := errors.Join(formatErr, delimiterErr, checkImport(job)); err != nil {
				return usageError{err}
			}
			return a.runImport(cmd.Context(), job)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&job.Tags, "tag", nil, "give every user the tag with this `name` (may be repeated)")
	flags.StringVar(&job.IDColumn, "id", "", "the `column` of IDs")
	flags.BoolVar(&job.RowIDs, "row-ids", false, "number the rows from 1, in place of --id")
	flags.StringVar(&job.TagColumn, "tag-column", "", "the `column` of tags")
	flags.StringVar(&job.Split, "split", "", "the `separator` between several tags in one cell")
	flags.StringVar(&job.Prefix, "prefix", "", "put this `text` before every tag's name")
	flags.BoolVar(&job.Replace, "replace", false, "make these users the only ones in their tags")
	flags.BoolVar(&job.AllowShrink, "allow-shrink", false, "let --replace empty a tag, or remove over half of it")
	flags.StringVar(&format, "format", "", "csv, tsv, txt, jsonl, parquet, xlsx, roaring or redis")
	flags.StringVar(&delimiter, "delimiter", "", "one `character`, or comma, tab, semicolon, pipe, space or none")
	flags.StringVar(&job.Table.Encoding, "encoding", "", "the `name` of the text's encoding, such as windows-1252 (default utf-8)")
	flags.StringSliceVar(&job.Table.Header, "header", nil, "the `names` of the columns, for a file without a header")
	flags.StringVar(&job.Table.Sheet, "sheet", "", "the `name` of a workbook's sheet")
	flags.StringArrayVar(&job.Table.Nulls, "null", nil, "take cells with this `text` as empty (may be repeated)")
	flags.BoolVar(&job.Table.Raw, "raw", false, "take IDs as they are written, also 17850.0, NULL and '=x")
	flags.BoolVar(&job.SkipBad, "skip-bad", false, "skip bad rows and count them")
	flags.BoolVar(&job.DryRun, "dry-run", false, "read and check the files, and change nothing")
	return cmd
}

func checkImport(job load.Job) error {
	stdin := slices.Index(job.Paths, "-")
	switch {
	case len(job.Paths) == 0:
		return errors.New(`name a file to import, or "-" for standard input`)
	case stdin >= 0 && slices.Contains(job.Paths[stdin+1:], "-"):
		return errors.New("standard input can be read only once")
	case job.Tags == nil && job.TagColumn == "" && !job.DryRun:
		return errors.New("say which tag the users get, with --tag or --tag-column")
	case job.Tags != nil && job.TagColumn != "":
		return errors.New("--tag and --tag-column do not go together")
	case job.RowIDs && job.IDColumn != "":
		return errors.New("--id and --row-ids do not go together")
	case job.TagColumn != "" && job.IDColumn == "" && !job.RowIDs:
		return errors.New("--tag-column needs --id or --row-ids")
	case job.TagColumn != "" && strings.EqualFold(job.TagColumn, job.IDColumn):
		return errors.New("--id and --tag-column name the same column")
	case job.Split != "" && job.TagColumn == "":
		return errors.New("--split needs --tag-column")
	case job.AllowShrink && !job.Replace:
		return errors.New("--allow-shrink needs --replace")
	}
	return nil
}

func (a *app) runImport(ctx context.Context, job load.Job) error {
	job.Consumed = new(atomic.Int64)
	size := totalSize(job.Paths)
	stop := a.showProgress("Importing", inBytes, func() (done, total int64) { return job.Consumed.Load(), size })
	summary, err := job.Run(ctx, func() (throngv1.SegmentServiceClient, error) { return a.client(ctx, mayCreate) })
	stop()
	switch {
	case errors.Is(err, load.ErrNoRows):
		return fmt.Errorf("%w; if that is meant, add --allow-shrink", err)
	case errors.As(err, new(*table.RowError)):
		return fmt.Errorf("%w\nNothing was imported. --skip-bad imports the other rows", err)
	case err != nil:
		return err
	case a.json:
		return a.printJSON(summary)
	}
	a.noteImport(summary)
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
