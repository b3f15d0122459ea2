// Package load imports users' files through the Import call, all or nothing.
//
// One goroutine reads the files and cuts them into messages, while the caller's
// sends them. Only the last message commits, so any fault before it, on either
// side, leaves the database as it was.
package load

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/table"
)

// ErrNoRows refuses to replace tags with nothing.
var ErrNoRows = errors.New("the input has no rows with an ID, and replacing would leave nobody")

// Job describes one import.
type Job struct {
	// Paths names the files; "-" is Stdin.
	Paths  []string
	Stdin  io.Reader
	Format files.Format
	Table  table.Options

	// IDColumn may be empty for a bare list of IDs.
	IDColumn string
	// RowIDs numbers the rows from 1, across all files, in place of IDColumn.
	RowIDs bool

	// Tags go to every user. Without them, TagColumn holds each row's tags,
	// with Split between them.
	Tags      []string
	TagColumn string
	Split     string
	// Prefix goes before every tag's name.
	Prefix string

	Replace, AllowShrink bool
	// SkipBad passes over bad rows, and counts them.
	SkipBad bool
	// DryRun reads and checks everything, and never connects.
	DryRun bool

	// Consumed, if set, grows by every byte read from the files.
	Consumed *atomic.Int64
}

// Connect returns a client of the service. It is called when the first message
// is ready, so that a fault early in the input does not create a database.
type Connect func() (throngv1.SegmentServiceClient, error)

// Run imports the files. An error from the service is returned as it came.
func (job Job) Run(ctx context.Context, connect Connect) (*Summary, error) {
	group, ctx := errgroup.WithContext(ctx)
	messages := make(chan *throngv1.ImportRequest, 4)
	l, err := newLoader(job, func(message *throngv1.ImportRequest) error {
		if job.DryRun {
			return nil
		}
		select {
		case messages <- message:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	if err != nil {
		return nil, err
	}
	group.Go(func() error { return l.readAll(ctx) })
	var reply *throngv1.ImportResponse
	if !job.DryRun {
		group.Go(func() (err error) {
			reply, err = send(ctx, connect, messages)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	l.summary.finish(l.tagNames, reply)
	return &l.summary, nil
}

// send streams messages up to and including the commit.
func send(ctx context.Context, connect Connect, messages <-chan *throngv1.ImportRequest) (*throngv1.ImportResponse, error) {
	var stream throngv1.SegmentService_ImportClient
	for {
		var message *throngv1.ImportRequest
		select {
		case message = <-messages:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		if stream == nil {
			client, err := connect()
			if err != nil {
				return nil, err
			}
			if stream, err = client.Import(ctx); err != nil {
				return nil, err
			}
		}
		switch err := stream.Send(message); {
		case errors.Is(err, io.EOF), err == nil && message.GetCommit() != nil:
			// After io.EOF, the reply says why the service ended the stream.
			return stream.CloseAndRecv()
		case err != nil:
			return nil, err
		}
	}
}

// loader is the reading side of a running job.
type loader struct {
	Job
	emit    func(*throngv1.ImportRequest) error
	summary Summary
	// everyTag holds the full names of Tags, and tagNames every name seen.
	everyTag []string
	tagNames map[string]struct{}
	// plain takes the users who get everyTag, and pairs those with their own tags.
	plain, pairs batch
	tagIndexes   tagTable
	rowID        uint64
}

func newLoader(job Job, emit func(*throngv1.ImportRequest) error) (*loader, error) {
	l := &loader{Job: job, emit: emit, tagNames: map[string]struct{}{}}
	l.summary.DryRun = job.DryRun
	for _, tag := range job.Tags {
		name, err := l.tagName(tag)
		if err != nil {
			return nil, fmt.Errorf("tag %s: %w", table.Quote(tag), err)
		}
		l.everyTag = append(l.everyTag, name)
	}
	for _, column := range []string{job.IDColumn, job.TagColumn} {
		if column != "" {
			l.Table.Need = append(l.Table.Need, column)
		}
	}
	l.Table.List = !job.RowIDs && l.Table.Need == nil
	return l, nil
}

func (l *loader) readAll(ctx context.Context) error {
	for _, path := range l.Paths {
		source := files.Source{Path: path, Stdin: l.Stdin, Format: l.Format, Consumed: l.Consumed}
		if err := l.readFile(ctx, source); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			return fmt.Errorf("%s: %w", source.Name(), err)
		}
	}
	if l.Replace && !l.AllowShrink && l.summary.rows() == 0 {
		return ErrNoRows
	}
	// Even with no users, this message creates the tags.
	if err := l.flushPlain(); err != nil {
		return err
	}
	if err := l.flushPairs(); err != nil {
		return err
	}
	commit := &throngv1.Commit{Replace: l.Replace, AllowShrink: l.AllowShrink}
	return l.emit(&throngv1.ImportRequest{Part: &throngv1.ImportRequest_Commit{Commit: commit}})
}

func (l *loader) readFile(ctx context.Context, source files.Source) error {
	in, err := source.Open(ctx)
	if err != nil {
		return err
	}
	defer in.Close()
	file := &FileSummary{Name: in.Name, Format: in.Format, Compression: in.Compression}
	l.summary.Files = append(l.summary.Files, file)
	switch {
	case in.Format.IsBitmap() && !l.Table.List:
		return errors.New("a bitmap has no rows or columns; import it with --tag alone")
	case in.Format == files.Roaring:
		return l.readRoaring(ctx, in, file)
	case in.Format == files.Redis:
		return l.readRedis(in, file)
	}
	return l.readTable(in, file)
}
