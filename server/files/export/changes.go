package export

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// takeTurn lets one export of changes at a time write to a directory, so that
// deltas appear there in the order in which they must be applied. Where there
// is no such lock, confirm still withdraws a delta that was overtaken.
func (job *Job) takeTurn(ctx context.Context) (unlock func(), _ error) {
	if job.Path == "-" || isStream(job.Path) {
		return func() {}, nil
	}
	lock := flock.New(filepath.Dir(job.Path), flock.SetFlag(os.O_RDONLY))
	if locked, err := lock.TryLock(); err == nil && !locked {
		if job.Waiting != nil {
			job.Waiting()
		}
		if locked, _ = lock.TryLockContext(ctx, 10*time.Millisecond); !locked && ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return func() { _ = lock.Close() }, nil
}

// confirm moves the feed's baseline, now that the files are in place.
func (s *fileSet) confirm(ctx context.Context, client throngv1.SegmentServiceClient) error {
	_, err := client.ConfirmChanges(ctx, &throngv1.ConfirmChangesRequest{Feed: s.job.Changes.GetFeed(), Version: s.summary.Version})
	switch status.Code(err) {
	case codes.OK:
		return nil
	case codes.Aborted:
		// Applied after the later delta, this one would undo some of it.
		s.withdraw()
		return fmt.Errorf("a later export covers these changes, so they are withdrawn: %w", err)
	}
	return fmt.Errorf("the changes are written, but the next export may repeat them: %w", err)
}
