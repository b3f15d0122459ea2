package ingest

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/throngdb/throng/cmd/internal/source"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// position is what Throng's bookmark keeps for this package.
type position struct {
	// consumer is random. Since Redis and Throng both have it, it tells this stream
	// from one with the same key elsewhere.
	consumer string
	last     id // all up to here is done with
	// passed counts the entries that are done with, or were gone at the start.
	passed int64
}

func (p position) String() string { return fmt.Sprint(p.consumer, " ", p.last, " ", p.passed) }

func parsePosition(text string) (p position, err error) {
	var last string
	if _, err = fmt.Sscan(text, &p.consumer, &last, &p.passed); err == nil {
		p.last, err = parseID(last)
	}
	if err != nil {
		return p, fmt.Errorf("the bookmark %q was not left by this command; use another --group", text)
	}
	return p, nil
}

// missing counts the entries that left the stream before they were read. Redis
// only tells that when all that it holds is unread, or none.
func (p position) missing(x extent) int64 {
	switch {
	case x.first.after(p.last):
		return max(0, x.added-x.length-p.passed)
	case !x.last.after(p.last):
		return max(0, x.added-p.passed)
	}
	return 0
}

// resume brings the group into line with Throng's bookmark, which is the truth.
func (f *Follower) resume(ctx context.Context) (err error) {
	reply, err := f.Target.GetBookmark(ctx, &throngv1.GetBookmarkRequest{Stream: f.Stream, Group: f.Group})
	if err != nil {
		return err
	}
	f.Bookmark, f.at = reply.GetBookmark(), position{}
	if text := f.Bookmark.GetPosition(); text != "" {
		if f.at, err = parsePosition(text); err != nil {
			return err
		}
	}
	if _, err := f.stream.Do("XGROUP", "CREATE", f.Stream, f.Group, "0", "MKSTREAM"); err != nil && !source.Refused(err, "BUSYGROUP") {
		return err
	}
	consumer, err := f.stream.find(f.at.consumer, "CONSUMERS", f.Stream, f.Group)
	if err == nil && (consumer == nil || f.at.consumer == "") {
		return f.begin(ctx)
	} else if err != nil {
		return err
	}
	return f.stream.join(f.at.consumer, f.at.last)
}

// begin starts on a stream that does not know Throng's consumer. That is safe if
// it holds nothing from before the bookmark: either way, all of it is unread.
func (f *Follower) begin(ctx context.Context) error {
	x, err := f.stream.extent()
	if err != nil {
		return err
	}
	if x.length > 0 && !x.first.after(f.at.last) {
		return fmt.Errorf("the group %q in %v does not know this database, which has read a stream %q up to %v\n"+
			"If this is another stream, use another --group. If it is the same, go on from there after:\n  XGROUP CREATECONSUMER %q %q %s",
			f.Group, f.Source, f.Stream, f.at.last, f.Stream, f.Group, f.at.consumer)
	}
	if f.at.consumer != "" {
		f.Warn("The group is new to this database, so all that the stream holds is read.")
	}
	next := position{consumer: "throng-" + rand.Text()[:10], passed: max(0, x.added-x.length)}
	if err := f.stream.join(next.consumer, next.last); err != nil {
		return err
	}
	_, err = f.commit(ctx, new(throngv1.IngestRequest), next)
	return err
}

// commit moves the bookmark, unless the server refuses some of the entries.
func (f *Follower) commit(ctx context.Context, request *throngv1.IngestRequest, next position) (refusals map[uint32]string, err error) {
	request.Stream, request.Group, request.From, request.Position = f.Stream, f.Group, f.Bookmark, next.String()
	reply, err := f.Target.Ingest(ctx, request)
	if err == nil && len(reply.GetRefusals()) == 0 {
		f.Bookmark, f.at = reply.GetBookmark(), next
	}
	return reply.GetRefusals(), err
}
