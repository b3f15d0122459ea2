package load

import (
	"context"
	"errors"
	"fmt"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/table"
)

// loader is the reading side of a running job.
type loader struct {
	Job
	emit    func(*throngv1.ImportRequest) error
	summary Summary
	// everyTag holds the full names of Tags, and tagNames every tag or event seen.
	everyTag []string
	tagNames map[string]struct{}
	// plain takes the users who get everyTag, and pairs those with their own tags.
	plain, pairs batch
	tagIndexes   tagTable
	rowID        uint64

	// plan is nil unless cells have values. Of the batches, the mode's own is set.
	plan       *plan
	attributes *attributeBatches
	events     *eventBatches
}

func newLoader(job Job, db database, emit func(*throngv1.ImportRequest) error) (*loader, error) {
	l := &loader{Job: job, emit: emit, tagNames: map[string]struct{}{}}
	l.summary.DryRun = job.DryRun
	for _, tag := range job.Tags {
		name, err := l.tagName(tag)
		if err != nil {
			return nil, fmt.Errorf("tag %s: %w", table.Quote(tag), err)
		}
		l.everyTag = append(l.everyTag, name)
	}
	if _, err := l.fullName(job.Event); job.Event != "" && err != nil {
		return nil, fmt.Errorf("event %s: %w", table.Quote(job.Event), err)
	}
	for _, column := range []string{job.IDColumn, job.TagColumn} {
		if column != "" {
			l.Table.Need = append(l.Table.Need, column)
		}
	}
	if job.Passes() > 1 {
		l.plan = newPlan(&l.Job, db)
		for _, f := range l.plan.fields {
			l.Table.Need = append(l.Table.Need, f.name)
		}
	}
	l.Table.List = !job.RowIDs && l.Table.Need == nil
	return l, nil
}

func (l *loader) readAll(ctx context.Context) (err error) {
	sources, surveyed := make([]files.Source, len(l.Paths)), make([]surveyedFile, len(l.Paths))
	for i, path := range l.Paths {
		sources[i] = files.Source{Path: path, Stdin: l.Stdin, Format: l.Format, Consumed: l.Consumed}
	}
	if l.plan != nil {
		for i := range sources {
			release, err := sources[i].Save(ctx)
			defer release()
			if err != nil {
				return inFile(ctx, sources[i], err)
			}
		}
		if err := l.survey(ctx, sources, surveyed); err != nil {
			return err
		}
	}
	if err := l.eachFile(ctx, sources, func(i int, in *files.Input) error { return l.readFile(ctx, in, surveyed[i]) }); err != nil {
		return err
	}
	return l.commit()
}

func (l *loader) eachFile(ctx context.Context, sources []files.Source, read func(int, *files.Input) error) error {
	for i, source := range sources {
		in, err := source.Open(ctx)
		if err != nil {
			return inFile(ctx, source, err)
		}
		if in.Format.IsBitmap() && !l.Table.List {
			err = errors.New("a bitmap has no rows or columns; import it with --tag alone")
		} else {
			err = read(i, in)
		}
		if in.Close(); err != nil {
			return inFile(ctx, source, err)
		}
	}
	return ctx.Err()
}

func inFile(ctx context.Context, source files.Source, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("%s: %w", source.Name(), err)
}

func (l *loader) readFile(ctx context.Context, in *files.Input, surveyed surveyedFile) error {
	file := &FileSummary{Name: in.Name, Format: in.Format, Compression: in.Compression, UnnamedColumns: surveyed.unnamed}
	l.summary.Files = append(l.summary.Files, file)
	switch in.Format {
	case files.Roaring:
		return l.readRoaring(ctx, in, file)
	case files.Redis:
		return l.readRedis(in, file)
	}
	if err := l.readTable(in, file, surveyed); err != nil || l.events == nil {
		return err
	}
	return l.flushEvents() // A message holds the rows of one file.
}

// commit sends what is left. Even with no users, that creates the names.
func (l *loader) commit() (err error) {
	switch {
	case l.Replace && !l.AllowShrink && l.summary.rows() == 0:
		return ErrNoRows
	case l.attributes != nil:
		err = l.flushAttributes()
	default:
		if err = l.flushPlain(); err == nil {
			err = l.flushPairs()
		}
	}
	if err != nil {
		return err
	}
	commit := &throngv1.Commit{Replace: l.Replace, AllowShrink: l.AllowShrink, Append: l.Append, Keep: l.Keep}
	return l.emit(&throngv1.ImportRequest{Part: &throngv1.ImportRequest_Commit{Commit: commit}})
}
