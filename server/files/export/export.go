// Package export writes segments to files, through the Export call.
//
// Files are written under temporary names and synced, and then all renamed, so
// one that exists is whole. Memory does not grow with the segment: when the
// disk or the reader of a pipe is slow, the stream waits.
package export

import (
	"context"
	"errors"
	"io"

	"google.golang.org/grpc"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// Run writes the export. An error from the service is returned as it came.
func (job Job) Run(ctx context.Context, client throngv1.SegmentServiceClient) (*Summary, error) {
	if err := job.Check(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if job.Changes != nil {
		unlock, err := job.takeTurn(ctx)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	stream, err := client.Export(ctx, job.request(), grpc.ForceCodecV2(newCodec()))
	if err != nil {
		return nil, err
	}
	// No file is touched until the service has accepted the request.
	out := newFileSet(job)
	defer out.discard()
	for {
		message, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = out.write(message)
		}
		if err != nil {
			return nil, err
		}
		if job.Progress != nil && !job.Format.IsBitmap() {
			job.Progress(out.summary.Rows+out.summary.Dropped.Rows(), out.summary.Users)
		}
	}
	if err := out.commit(ctx); err != nil {
		return nil, err
	}
	if job.Changes != nil && !job.Changes.GetAgain() {
		return out.summary, out.confirm(ctx, client)
	}
	return out.summary, nil
}
