package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/throngdb/throng/server/files/load"
)

// checkImport refuses options that contradict each other or would have no effect.
func checkImport(job *load.Job) error {
	stdin, hasIDs := slices.Index(job.Paths, "-"), job.IDColumn != "" || job.RowIDs
	targets := slices.DeleteFunc([]bool{job.Tags != nil, job.TagColumn != "", job.Event != "", job.EventColumn != ""}, func(set bool) bool { return !set })
	switch {
	case len(job.Paths) == 0:
		return errors.New(`name a file to import, or "-" for standard input`)
	case stdin >= 0 && slices.Contains(job.Paths[stdin+1:], "-"):
		return errors.New("standard input can be read only once")
	case len(targets) > 1:
		return errors.New("use only one of --tag, --tag-column, --event and --event-column")
	case len(targets) == 0 && !hasIDs && !job.DryRun:
		return errors.New("say which tag the users get with --tag, or name a table's column of IDs with --id")
	case job.RowIDs && job.IDColumn != "":
		return errors.New("--id and --row-ids do not go together")
	case (job.TagColumn != "" || job.Mode() == load.Events) && !hasIDs:
		return errors.New("--tag-column, --event and --event-column need --id or --row-ids")
	case job.TagColumn != "" && strings.EqualFold(job.TagColumn, job.IDColumn):
		return errors.New("--id and --tag-column name the same column")
	case job.Mode() == load.Events && (len(job.Time) == 0 || len(job.Time) > 2):
		return errors.New("events need --time with one column, or with those of the date and the time of day")
	case len(job.Amount) > 2:
		return errors.New("--amount takes COL or COL*COL")
	case slices.Contains(slices.Concat(job.Columns, job.Latest, job.Time, job.Amount), ""):
		return errors.New("a column's name is empty")
	case job.Append && job.Replace:
		return errors.New("--append and --replace do not go together")
	}
	return checkImportNeeds(job)
}

func checkImportNeeds(job *load.Job) error {
	const forEvents, forTables = "--event or --event-column", "a table of attributes, which is --id without a tag or an event"
	events, attributes := job.Mode() == load.Events, job.Mode() == load.Attributes
	for _, rule := range []struct {
		flag    string
		set, ok bool
		needs   string
	}{
		{"split", job.Split != "", job.TagColumn != "", "--tag-column"},
		{"allow-shrink", job.AllowShrink, job.Replace, "--replace"},
		{"time", job.Time != nil, events, forEvents},
		{"amount", job.Amount != nil, events, forEvents},
		{"distinct", job.Distinct != "", events, forEvents},
		{"by", job.By != "", events, forEvents},
		{"append", job.Append, events, forEvents},
		{"columns", job.Columns != nil, attributes, forTables},
		{"location", job.Locations != nil, attributes, forTables},
		{"keep", job.Keep != 0, attributes, forTables},
		{"latest", job.Latest != nil, attributes, forTables},
		{"type", len(job.Types) > 0, job.Passes() > 1, "attributes, events or --where"},
	} {
		if rule.set && !rule.ok {
			return fmt.Errorf("--%s needs %s", rule.flag, rule.needs)
		}
	}
	return nil
}
