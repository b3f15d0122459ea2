// Package ingest turns the entries of a Redis Stream into writes, each exactly once.
//
// Throng stores a bookmark with every batch, and refuses a batch that does not
// follow it. So the group's state in Redis never decides what is applied: an entry
// that is delivered again is only acknowledged, and one that went to another
// consumer is read all the same.
package ingest

import (
	"context"
	"fmt"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/throngdb/throng/cmd/internal/source"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
)

const (
	batchEntries     = 500 // other writes wait while a batch is applied
	idleMilliseconds = 2000

	firstPause, longestPause = 50 * time.Millisecond, 5 * time.Second
)

// Follower reads one stream.
type Follower struct {
	Source        *source.Source
	Target        throngv1.MigrationServiceClient
	Stream, Group string
	Format        Format
	// Once stops at the end of the stream, and at the first failure.
	Once bool
	// Warn is told what the operator should know, and Moved of each step.
	Warn  func(string)
	Moved func(*throngv1.Bookmark)

	// Bookmark is the last that is known, or nil.
	Bookmark *throngv1.Bookmark

	stream stream
	at     position
}

// Run follows the stream until ctx ends. Once it has started, it waits out a
// restart of either server.
func (f *Follower) Run(ctx context.Context) error {
	for pause, started := firstPause, false; ; pause = min(2*pause, longestPause) {
		resumed, err := f.follow(ctx)
		if started = started || resumed; resumed {
			pause = firstPause
		}
		overtaken := server.Reason(err) == server.ReasonSuperseded
		passing := source.Passing(err) || status.Code(err) == codes.Unavailable || server.Reason(err) == server.ReasonOverloaded
		if ctx.Err() != nil || !overtaken && (!passing || !started || f.Once) {
			return err
		}
		f.Warn(status.Convert(err).Message() + "; trying again.")
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// follow works for as long as one connection lasts.
func (f *Follower) follow(ctx context.Context) (resumed bool, err error) {
	conn, err := f.Source.Dial(ctx)
	if err != nil {
		return false, err
	}
	defer conn.Close()
	f.stream = stream{conn, f.Stream, f.Group}
	if err := f.resume(ctx); err != nil {
		return false, err
	}
	for {
		f.Moved(f.Bookmark)
		delivered, err := f.next(ctx)
		if err == nil && len(delivered) > 0 {
			err = f.take(ctx, delivered)
		}
		if err != nil || len(delivered) == 0 && f.Once {
			return true, err
		}
	}
}

// next returns the entries that a crash left pending, or else new ones.
func (f *Follower) next(ctx context.Context) ([]entry, error) {
	pending, err := f.stream.deliver(f.at.consumer, "0", false)
	if err != nil || len(pending) > 0 {
		return pending, err
	}
	x, err := f.stream.extent()
	if err != nil {
		return nil, err
	}
	if missing := f.at.missing(x); missing > 0 {
		next := f.at
		next.passed += missing
		if _, err := f.commit(ctx, &throngv1.IngestRequest{Lost: uint64(missing)}, next); err != nil {
			return nil, err
		}
		f.Warn(fmt.Sprintf("Entries trimmed or deleted before they were read: %d.", missing))
	}
	if fresh, err := f.stream.deliver(f.at.consumer, ">", !f.Once); err != nil || len(fresh) > 0 || !x.last.after(f.at.last) {
		return fresh, err
	}
	return f.stream.between(f.at.last, x.last) // another consumer got them
}

// take applies what lies between the bookmark and the end of a delivery, as far
// as one batch goes, and acknowledges that much.
func (f *Follower) take(ctx context.Context, delivered []entry) error {
	if last := delivered[len(delivered)-1].id; last.after(f.at.last) {
		batch, err := f.stream.between(f.at.last, last)
		if err != nil {
			return err
		}
		if len(batch) == batchEntries {
			last = batch[len(batch)-1].id
		}
		for _, e := range delivered { // which the stream may no longer hold
			if e.id.after(f.at.last) && !e.id.after(last) {
				batch = append(batch, e)
			}
		}
		slices.SortStableFunc(batch, func(a, b entry) int { return a.id.compare(b.id) })
		if err := f.apply(ctx, slices.CompactFunc(batch, func(a, b entry) bool { return a.id == b.id })); err != nil {
			return err
		}
	}
	if done := slices.DeleteFunc(delivered, func(e entry) bool { return e.id.after(f.at.last) }); len(done) > 0 {
		return f.stream.acknowledge(done)
	}
	return nil
}
