package export

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files"
)

// Job describes one export.
type Job struct {
	// Expressions each get files of their own, which Names can label.
	Expressions, Names []string
	AsOf               string
	Columns            []string
	// These go to the service as they are.
	Priority bool
	Sample   *throngv1.Sample
	Split    *throngv1.Split
	Audience *throngv1.Audience
	Changes  *throngv1.Changes
	// Arms names each of Split's shares.
	Arms []string

	// Path names the file, or is "-" for Stdout. Its suffix sets the compression.
	Path   string
	Stdout io.Writer
	// Format defaults to the one that Path's extension names.
	Format files.Format
	// Raw leaves out the guard against spreadsheet formulas.
	Raw bool
	// MaxRows, unless 0, cuts each file into numbered parts.
	MaxRows uint64
	// Progress, if set, is told how many users are done, of how many.
	Progress func(done, total uint64)
	// Waiting, if set, is called before a wait for another export of changes.
	Waiting func()
}

// Check settles the format and the names, and refuses options that do not go
// together.
func (job *Job) Check() error {
	name := files.SplitName(job.Path)
	job.Format = cmp.Or(job.Format, name.Format())
	if job.Format == "" && (name.Extension == "" || job.Audience != nil) {
		job.Format = files.CSV
	}
	several := len(job.Expressions) > 1 || job.Split != nil || job.MaxRows > 0 || job.Audience != nil && job.Changes != nil
	switch {
	case job.Format == "":
		return fmt.Errorf("the extension %q names no format; give one with --format", name.Extension)
	case job.Audience != nil && job.Format != files.CSV && job.Format != files.Text:
		return fmt.Errorf("an ad platform takes CSV, so the file cannot end in %s", name.Extension)
	case job.Format == files.XLSX || job.Format == files.TSV:
		return fmt.Errorf("%s can only be imported; export as csv, txt, jsonl, parquet, roaring or redis", job.Format)
	case job.Format.IsBitmap() && (job.MaxRows > 0 || len(job.Columns) > 0 || job.Changes != nil):
		return fmt.Errorf("a %s bitmap has no rows, so --max-rows, --columns and --changes do not apply", job.Format)
	case job.Audience != nil && len(job.Columns) > 0:
		return errors.New("an ad platform takes only --email and --phone, not --columns")
	case job.Changes != nil && (len(job.Expressions) > 1 || job.Split != nil || job.Sample != nil):
		return errors.New("--changes follows one whole segment; for a part of one, put bucket() in its expression")
	case several && (job.Path == "-" || isStream(job.Path)):
		return errors.New("this export writes several files, so -o must name a file")
	case job.Audience != nil:
		job.Format = files.CSV
	}
	return job.settleNames()
}

func (job *Job) request() *throngv1.ExportRequest {
	request := &throngv1.ExportRequest{
		Expressions: job.Expressions, AsOf: job.AsOf, Columns: job.Columns, Encoding: throngv1.Encoding_ENCODING_MIXED,
		// Counting first would hold up the first row. Progress needs the count, a bitmap
		// has no rows to tell it by, and small parts may be too many.
		SkipCount: job.Progress == nil && !job.Format.IsBitmap() && (job.MaxRows == 0 || job.MaxRows >= largePart),
		Priority:  job.Priority, Sample: job.Sample, Split: job.Split, Audience: job.Audience, Changes: job.Changes,
	}
	switch job.Format {
	case files.Roaring:
		request.Encoding = throngv1.Encoding_ENCODING_ROARING
	case files.Redis:
		request.Encoding = throngv1.Encoding_ENCODING_REDIS
	case files.CSV, files.Text, files.JSONL:
		request.AcceptBits = true
	}
	return request
}
