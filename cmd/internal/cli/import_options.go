package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/cell"
	"github.com/throngdb/throng/server/files/load"
	"github.com/throngdb/throng/server/files/table"
	"github.com/throngdb/throng/server/files/where"
)

const hiddenRowsUsage = "what becomes of the rows that a sheet's filter hides"

// importOptions is a job, and the flags that have to be parsed to complete it.
type importOptions struct {
	job                                                        load.Job
	format, delimiter, keep, amount, where, decimal, dateOrder string
	locations, types                                           []string
}

func (o *importOptions) declare(flags *pflag.FlagSet) {
	job := &o.job
	flags.SortFlags = false
	flags.StringVar(&job.IDColumn, "id", "", "the `column` of IDs")
	flags.BoolVar(&job.RowIDs, "row-ids", false, "number the rows from 1, in place of --id")
	flags.BoolVar(&job.LowercaseIDs, "lowercase-ids", false, "put IDs in lower case, so that Ann@x.com and ann@x.com are one user")

	flags.StringArrayVar(&job.Tags, "tag", nil, "give every user the tag with this `name` (may be repeated)")
	flags.StringVar(&job.TagColumn, "tag-column", "", "the `column` of tags")
	flags.StringVar(&job.Split, "split", "", "the `separator` between several tags in one cell")

	flags.StringSliceVar(&job.Columns, "columns", nil, "the `columns` that become attributes (default all)")
	flags.StringArrayVar(&o.locations, "location", nil, "make a location from two columns, as `NAME=LAT,LON` (may be repeated)")
	flags.StringVar(&o.keep, "keep", "", "of an ID's rows, keep the `first|last`")
	flags.StringSliceVar(&job.Latest, "latest", nil, "of an ID's rows, keep the latest by these `columns`")

	flags.StringVar(&job.Event, "event", "", "count every row for the event with this `name`")
	flags.StringVar(&job.EventColumn, "event-column", "", "the `column` of event names")
	flags.StringSliceVar(&job.Time, "time", nil, "the `column` of an event's time, or those of its date and its time of day")
	flags.StringVar(&o.amount, "amount", "", "the `column` of amounts, or COL*COL for a product")
	flags.StringVar(&job.Distinct, "distinct", "", "count a user's rows of one day once if they agree in this `column`")
	flags.StringVar(&job.By, "by", "", "also keep the events NAME:value for the values in this `column`")
	flags.BoolVar(&job.Append, "append", false, "add to days on which the event has data")

	flags.BoolVar(&job.Replace, "replace", false, "make these users the only ones in their tags, attributes or event days")
	flags.BoolVar(&job.AllowShrink, "allow-shrink", false, "let --replace remove everyone, or over half")
	flags.StringVar(&job.Prefix, "prefix", "", "put this `text` before every name")
	flags.StringVar(&o.where, "where", "", "take only the rows that pass this `expression` on their columns")
	flags.StringArrayVar(&o.types, "type", nil, "read a column as text, number, date or location, as `COL=TYPE` (may be repeated)")
	flags.StringVar(&o.decimal, "decimal", "", "the decimal mark: `point|comma`")
	flags.StringVar(&o.dateOrder, "date-order", "", "how to read 4/9/12: `dmy|mdy|ymd`")
	flags.StringArrayVar(&job.Table.Nulls, "null", nil, "take cells with this `text` as empty (may be repeated)")

	flags.StringVar(&o.format, "format", "", "csv, tsv, txt, jsonl, parquet, xlsx, roaring or redis")
	flags.StringVar(&o.delimiter, "delimiter", "", "one `character`, or comma, tab, semicolon, pipe, space or none")
	flags.StringVar(&job.Table.Encoding, "encoding", "", "the `name` of the text's encoding, such as windows-1252 (default utf-8)")
	flags.StringSliceVar(&job.Table.Header, "header", nil, "the `names` of the columns, for a file without a header")
	flags.StringVar(&job.Table.Sheet, "sheet", "", "the `name` of a workbook's sheet")
	flags.Var(&job.Table.Hidden, "hidden-rows", hiddenRowsUsage)
	flags.BoolVar(&job.Table.Raw, "raw", false, "take IDs as they are written, also 17850.0, NULL and '=x")
	flags.BoolVar(&job.SkipBad, "skip-bad", false, "skip bad rows and count them")
	flags.BoolVar(&job.DryRun, "dry-run", false, "read and check the files, show their columns' types, and change nothing")
}

func (o *importOptions) parse(paths []string) (load.Job, error) {
	job := o.job
	job.Paths = paths
	var errs [5]error
	job.Format, errs[0] = files.ParseFormat(o.format)
	job.Table.Delimiter, errs[1] = table.ParseDelimiter(o.delimiter)
	job.Decimal, errs[2] = cell.ParseMark(o.decimal)
	job.DateOrder, errs[3] = cell.ParseOrder(o.dateOrder)
	if o.where != "" {
		if job.Where, errs[4] = where.Parse(o.where); errs[4] != nil {
			errs[4] = fmt.Errorf("--where: %w", errs[4])
		}
	}
	if o.amount != "" {
		job.Amount = strings.Split(o.amount, "*")
	}
	if err := errors.Join(errors.Join(errs[:]...), o.parseKeep(&job), o.parseLocations(&job), o.parseTypes(&job)); err != nil {
		return job, err
	}
	return job, checkImport(&job)
}

func (o *importOptions) parseKeep(job *load.Job) error {
	var known bool
	job.Keep, known = map[string]throngv1.Keep{"": 0, "first": throngv1.Keep_KEEP_FIRST, "last": throngv1.Keep_KEEP_LAST}[o.keep]
	if !known {
		return fmt.Errorf("--keep takes first or last, not %q", o.keep)
	}
	return nil
}

func (o *importOptions) parseLocations(job *load.Job) error {
	for _, text := range o.locations {
		name, columns, _ := strings.Cut(text, "=")
		parts := append([]string{name}, strings.Split(columns, ",")...)
		if len(parts) != 3 || slices.Contains(parts, "") {
			return fmt.Errorf("--location takes NAME=LATCOL,LONCOL, not %q", text)
		}
		job.Locations = append(job.Locations, load.Location{Name: name, Latitude: parts[1], Longitude: parts[2]})
	}
	return nil
}

func (o *importOptions) parseTypes(job *load.Job) error {
	job.Types = map[string]cell.Kind{}
	for _, text := range o.types {
		column, name, found := strings.CutLast(text, "=")
		if !found || column == "" {
			return fmt.Errorf("--type takes COL=TYPE, not %q", text)
		}
		kind, err := cell.ParseKind(name)
		if err != nil {
			return err
		}
		job.Types[column] = kind
	}
	return nil
}
