// Package load imports users' files through the Import call, all or nothing.
//
// One goroutine reads the files and cuts them into messages, while the caller's
// sends them. Only the last message commits, so any fault before it, on either
// side, leaves the database as it was.
//
// Tags need only one reading of the files. Where cells have values, a survey of
// all the files comes first, and settles what each column holds.
package load

import (
	"context"
	"errors"
	"io"

	"golang.org/x/sync/errgroup"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// ErrNoRows refuses to replace data with nothing.
var ErrNoRows = errors.New("the input has no rows with an ID, and replacing would leave nobody")

// Connect returns a client of the service. Without create it may fail with
// engine.ErrNoDatabase. Creating waits until the first message is ready, so that
// a fault early in the input leaves no database behind.
type Connect func(create bool) (throngv1.SegmentServiceClient, error)

// Run imports the files. An error from the service is returned as it came.
func (job Job) Run(ctx context.Context, connect Connect) (*Summary, error) {
	db, err := job.lookUp(ctx, connect)
	if err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	messages := make(chan *throngv1.ImportRequest, 4)
	l, err := newLoader(job, db, func(message *throngv1.ImportRequest) error {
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
			reply, err = send(ctx, db.client, connect, messages)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	l.summary.finish(&l.Job, l.tagNames, reply)
	return &l.summary, nil
}

// send streams messages up to and including the commit. It connects if client is nil.
func send(ctx context.Context, client throngv1.SegmentServiceClient, connect Connect, messages <-chan *throngv1.ImportRequest) (_ *throngv1.ImportResponse, err error) {
	var stream throngv1.SegmentService_ImportClient
	for {
		var message *throngv1.ImportRequest
		select {
		case message = <-messages:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		if client == nil {
			if client, err = connect(true); err != nil {
				return nil, err
			}
		}
		if stream == nil {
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
