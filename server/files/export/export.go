// Package export writes a segment to files, through the Export call.
//
// A file is written under a temporary name, synced and renamed, so one that
// exists is whole. Memory does not grow with the segment: when the disk or the
// reader of a pipe is slow, the stream waits.
package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files"
)

// Job describes one export.
type Job struct {
	Expression, AsOf string
	// Path names the file, or is "-" for Stdout. Its suffix sets the compression.
	Path   string
	Stdout io.Writer
	// Format defaults to the one that Path's extension names.
	Format files.Format
	// Raw leaves out the guard against spreadsheet formulas.
	Raw bool
	// MaxRows, unless 0, cuts the export into numbered parts.
	MaxRows uint64
	// Progress, if set, is told how many users are written, of how many.
	Progress func(done, total uint64)
}

// Summary says what an export wrote.
type Summary struct {
	Users   uint64       `json:"users"`
	Version uint64       `json:"version"`
	Format  files.Format `json:"format"`
	Files   []string     `json:"files"`
	// Guarded counts the IDs that were given a leading apostrophe.
	Guarded uint64 `json:"guarded"`
	// Removed names the further parts of an earlier, larger export.
	Removed []string `json:"removed,omitempty"`
}

// Check settles the format, and refuses options that do not go together.
func (job *Job) Check() error {
	name := files.SplitName(job.Path)
	job.Format = cmp.Or(job.Format, name.Format())
	if job.Format == "" && name.Extension == "" {
		job.Format = files.CSV
	}
	switch {
	case job.Format == "":
		return fmt.Errorf("the extension %q names no format; give one with --format", name.Extension)
	case job.Format == files.XLSX || job.Format == files.TSV:
		return fmt.Errorf("%s can only be imported; export as csv, txt, jsonl, parquet, roaring or redis", job.Format)
	case job.MaxRows > 0 && job.Format.IsBitmap():
		return fmt.Errorf("a %s bitmap has no rows, so --max-rows does not apply", job.Format)
	case job.MaxRows > 0 && (job.Path == "-" || isStream(job.Path)):
		return errors.New("--max-rows writes several files, so -o must name a file")
	}
	return nil
}

// Run writes the export. An error from the service is returned as it came.
func (job Job) Run(ctx context.Context, client throngv1.SegmentServiceClient) (*Summary, error) {
	if err := job.Check(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := client.Export(ctx, &throngv1.ExportRequest{Expression: job.Expression, AsOf: job.AsOf, Encoding: encodingFor(job.Format)})
	if err != nil {
		return nil, err
	}
	// No file is touched until the service has accepted the expression.
	message, err := stream.Recv()
	if err != nil {
		return nil, err
	}
	summary := &Summary{Users: message.GetCount(), Version: message.GetVersion(), Format: job.Format}
	out, err := newParts(job, summary)
	if err != nil {
		return nil, err
	}
	defer out.discard()
	for err == nil {
		if err := out.write(message); err != nil {
			return nil, err
		}
		if job.Progress != nil && !job.Format.IsBitmap() {
			job.Progress(out.written, summary.Users)
		}
		message, err = stream.Recv()
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return summary, out.commit(ctx)
}

func encodingFor(format files.Format) throngv1.Encoding {
	switch format {
	case files.Roaring:
		return throngv1.Encoding_ENCODING_ROARING
	case files.Redis:
		return throngv1.Encoding_ENCODING_REDIS
	default:
		return throngv1.Encoding_ENCODING_MIXED
	}
}
