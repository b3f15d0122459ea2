package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/engine/value"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/export"
)

// exportOptions holds the flags of export, until they become a job.
type exportOptions struct {
	export.Job
	format   string
	arms     []string
	split    throngv1.Split
	sample   throngv1.Sample
	audience throngv1.Audience
	changes  throngv1.Changes
}

func (o *exportOptions) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&o.Path, "output", "o", "", "the `file` to write, or - for standard output")
	flags.StringVar(&o.format, "format", "", "csv, txt, jsonl, parquet, roaring or redis, or for an ad platform google, meta or tiktok")
	flags.StringSliceVar(&o.Columns, "columns", nil, "the `attributes` to write after the ID")
	flags.BoolVar(&o.Raw, "raw", false, "put no ' before CSV text that a spreadsheet would run as a formula")
	flags.Uint64Var(&o.MaxRows, "max-rows", 0, "cut each file into numbered parts of this many `rows`")
	flags.StringSliceVar(&o.Names, "names", nil, "the `names` of several expressions' files")
	flags.BoolVar(&o.Priority, "priority", false, "write each user only for the first expression that holds them")
	flags.Uint64Var(&o.sample.Size, "sample", 0, "write just this many `users` of each segment")
	flags.StringVar(&o.sample.Seed, "seed", "", "the `text` that decides who is in the sample")
	flags.StringSliceVar(&o.arms, "split", nil, "cut each segment into `arms` by percent, such as control=10,a=45,b=45")
	flags.StringVar(&o.split.Salt, "salt", "", "the `text` that decides the arms, as in bucket('text')")
	flags.StringVar(&o.audience.Email, "email", "", "the `attribute` with e-mail addresses for an ad platform, or id")
	flags.StringVar(&o.audience.Phone, "phone", "", "the `attribute` with phone numbers for an ad platform, or id")
	flags.StringVar(&o.audience.Region, "region", "", "the `country` of phone numbers without a country code, such as US")
	flags.StringVar(&o.changes.Feed, "changes", "", "write who entered and left since the last export under this `name`")
	flags.BoolVar(&o.changes.Again, "again", false, "repeat the last changes")
	flags.BoolVar(&o.changes.Reset_, "reset", false, "accept a changed expression, and write every member as entered")
	cmd.MarkFlagsMutuallyExclusive("again", "reset")
	cmd.MarkFlagsRequiredTogether("split", "salt")
}

func (o *exportOptions) job(cmd *cobra.Command, expressions []string) (_ export.Job, err error) {
	given, job := cmd.Flags().Changed, o.Job
	for _, pair := range [][2]string{{"seed", "sample"}, {"region", "phone"}, {"again", "changes"}, {"reset", "changes"}} {
		if given(pair[0]) && !given(pair[1]) {
			return job, fmt.Errorf("--%s needs --%s", pair[0], pair[1])
		}
	}
	o.audience.Platform = throngv1.Platform(throngv1.Platform_value["PLATFORM_"+strings.ToUpper(o.format)])
	forAds, hasAddress := o.audience.Platform != 0, o.audience.Email+o.audience.Phone != ""
	switch {
	case len(expressions) == 0:
		return job, errors.New("give an expression, in quotes if it has spaces")
	case job.Path == "":
		return job, errors.New(`name a file with -o, or "-o -" for standard output`)
	case given("max-rows") && job.MaxRows == 0, given("sample") && o.sample.Size == 0:
		return job, errors.New("--max-rows and --sample must be at least 1")
	case forAds && !hasAddress:
		return job, fmt.Errorf("--format %s needs --email or --phone", o.format)
	case hasAddress && !forAds:
		return job, errors.New("--email and --phone need --format google, meta or tiktok")
	case forAds:
		job.Audience = &o.audience
	default:
		if job.Format, err = files.ParseFormat(o.format); err != nil {
			return job, fmt.Errorf("unknown format %q: use csv, txt, jsonl, parquet, roaring, redis, google, meta or tiktok", o.format)
		}
	}
	if job.Expressions = expressions; given("sample") {
		job.Sample = &o.sample
	}
	if given("changes") {
		job.Changes = &o.changes
	}
	if given("split") {
		if job.Arms, o.split.Shares, err = parseArms(o.arms); err == nil {
			job.Split, err = &o.split, engine.CheckSplit(o.split.Salt, o.split.Shares)
		}
	}
	if err == nil {
		err = checkText(slices.Concat(job.Columns, []string{o.sample.Seed, o.audience.Email, o.audience.Phone, o.audience.Region, o.changes.Feed})...)
	}
	if err == nil {
		err = job.Check()
	}
	return job, err
}

// parseArms returns the shares in hundredths of a percent.
func parseArms(arms []string) (names []string, shares []uint32, _ error) {
	for _, arm := range arms {
		name, text, _ := strings.Cut(arm, "=")
		percent, ok := value.ParseNumber(strings.TrimSuffix(strings.TrimSpace(text), "%"))
		share, fits := percent.Rescale(2)
		if !ok || !fits || share.Compare(percent) != 0 || share.Mantissa <= 0 || share.Mantissa > engine.WholeShare {
			return nil, nil, fmt.Errorf("%q is not an arm: give a name and a percentage with up to two decimals, such as control=10", arm)
		}
		names, shares = append(names, strings.TrimSpace(name)), append(shares, uint32(share.Mantissa))
	}
	return names, shares, nil
}
