package server_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
)

const (
	soakUsers = 4 << 20 // all are in big, and the even ones in half
	soakStall = 200 * time.Millisecond
	// Each writer has a tag with a window of users, and moves it one step round a ring.
	soakWriters = 20
	windowSize  = 60
	ringSize    = 1000
	ringStride  = 4001
	heavyQuery  = "half AND bucket('a') < 50"
)

// soak knows the answer to each thing that its clients ask.
type soak struct {
	heavyCount uint64
	// A window has taken at least acknowledged steps, and at most started.
	started, acknowledged [soakWriters]atomic.Int64

	mu       sync.Mutex
	outcomes map[string]int
}

func windowTag(w int) string     { return fmt.Sprint("w", w) }
func ringUser(step int64) string { return strconv.FormatInt(step%ringSize*ringStride, 10) }

func windowAt(step int64) (ids []string) {
	for i := range int64(windowSize) {
		ids = append(ids, ringUser(step+i))
	}
	return slices.Sorted(slices.Values(ids))
}

func newSoak(f *fixture) *soak {
	filled := func(tag string, pattern byte) *throngv1.ImportRequest {
		return bitmap(&throngv1.TagBitmap{Tag: tag, Bitmap: &throngv1.TagBitmap_Redis{Redis: bytes.Repeat([]byte{pattern}, soakUsers/8)}})
	}
	_, err := f.load(filled("big", 0xff), filled("half", 0xaa), commit(false, false))
	check(f.t, err)
	for w := range soakWriters {
		f.write(add(windowTag(w), windowAt(0)...))
	}
	s := &soak{outcomes: map[string]int{}}
	s.heavyCount, err = f.db.Count(f.t.Context(), heavyQuery)
	check(f.t, err)
	return s
}

// step has a client do its kind of work once.
func (s *soak) step(c *fixture, client int) {
	var kind string
	var err error
	var mayFail []string
	switch w := rand.IntN(soakWriters); {
	case client < soakWriters:
		kind, err = "write", s.write(c, client)
	case client < 26:
		kind, err, mayFail = "heavy", wantCount(c, heavyQuery, s.heavyCount), []string{server.ReasonOverloaded}
	case client < 50:
		kind, err, mayFail = "stall", stallExport(c), []string{server.ReasonOverloaded, server.ReasonStalled}
	case client < 70:
		kind, err = "abandon", abandonListing(c, w)
	case client < 110:
		kind, err, mayFail = "pages", s.page(c, w), []string{server.ReasonExpired}
	default:
		kind, err = "count", wantCount(c, windowTag(w)+" AND NOT half OR half AND big", soakUsers/2+windowSize/2)
	}
	if reason := server.Reason(err); slices.Contains(mayFail, reason) {
		kind += " " + reason
		time.Sleep(soakStall / 2)
	} else if err != nil {
		c.t.Errorf("%s: %v", kind, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outcomes[kind]++
}

func (s *soak) write(c *fixture, w int) error {
	step := s.started[w].Add(1) - 1
	defer s.acknowledged[w].Add(1)
	return c.tryWrite(remove(windowTag(w), ringUser(step)), add(windowTag(w), ringUser(step+windowSize)))
}

func wantCount(c *fixture, expression string, want uint64) error {
	got, err := c.count(expression)
	if err == nil && got != want {
		return fmt.Errorf("%s counts %d, want %d", expression, got, want)
	}
	return err
}

// page wants the window as it was at one moment of the first page's call.
func (s *soak) page(c *fixture, w int) error {
	var ids []string
	earliest, latest := s.acknowledged[w].Load(), int64(0)
	for request := (&throngv1.ListIdsRequest{Expression: windowTag(w), PageSize: 16}); len(ids) == 0 || request.PageToken != ""; {
		page, err := c.ListIds(c.t.Context(), request)
		if err != nil || len(page.GetIds()) == 0 {
			return cmp.Or(err, errors.New("a page is empty"))
		}
		if len(ids) == 0 {
			latest = s.started[w].Load()
		}
		ids, request.PageToken = append(ids, page.GetIds()...), page.GetNextPageToken()
	}
	slices.Sort(ids)
	for step := earliest; step <= latest; step++ {
		if slices.Equal(ids, windowAt(step)) {
			return nil
		}
	}
	return fmt.Errorf("%v is no window from step %d to %d", ids, earliest, latest)
}

func abandonListing(c *fixture, w int) error {
	page, err := c.ListIds(c.t.Context(), &throngv1.ListIdsRequest{Expression: "big OR " + windowTag(w), PageSize: 3})
	if err == nil && (!slices.Equal(page.GetIds(), []string{"0", "1", "2"}) || page.GetNextPageToken() == "") {
		return fmt.Errorf("the first page is %v", page)
	}
	return err
}

// stallExport stops reading after one message, for long enough to be cut off or not.
func stallExport(c *fixture) error {
	stream, err := c.Export(c.t.Context(), &throngv1.ExportRequest{Expression: "half", Encoding: throngv1.Encoding_ENCODING_INTEGERS})
	next := uint32(0)
	for err == nil {
		var message *throngv1.ExportResponse
		if message, err = stream.Recv(); err == nil && next == 0 {
			time.Sleep(rand.N(3 * soakStall))
		}
		for _, id := range message.GetIds().GetIntegers() {
			if next += 2; id != next-2 {
				return fmt.Errorf("the export has %d for %d", id, next-2)
			}
		}
	}
	if errors.Is(err, io.EOF) && next == soakUsers {
		return nil
	}
	return err
}
