package server_test

import (
	"fmt"
	"strconv"
	"sync"
	"testing"

	"google.golang.org/grpc/codes"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
)

// Each write moves a window of users along by one, so every version has its
// own result, and both of its ends differ from any other's.
func TestPagesUnderWritesJoinToOneVersion(t *testing.T) {
	const window = 300
	id := func(i int) string { return strconv.Itoa(i * 9973) }
	windowAt := func(first int) (ids []string) {
		for i := range window {
			ids = append(ids, id(first+i))
		}
		return ids
	}
	f := start(t)
	firstAt := map[uint64]int{f.write(add("t", windowAt(0)...)): 0}

	var writer sync.WaitGroup
	wrote, done := make(chan struct{}), make(chan struct{})
	writer.Go(func() {
		defer close(wrote)
		for first := 1; ; first++ {
			changes := []*throngv1.Change{remove("t", id(first-1)), add("t", id(first+window-1))}
			reply, err := f.Write(t.Context(), &throngv1.WriteRequest{Changes: changes})
			if err != nil {
				t.Error(err)
				return
			}
			firstAt[reply.GetVersion()] = first
			select {
			case wrote <- struct{}{}:
			case <-done:
				return
			}
		}
	})

	listings := map[uint64][]string{}
	for range 4 {
		for request := (&throngv1.ListIdsRequest{Expression: "t", PageSize: 23}); ; {
			page, err := f.ListIds(t.Context(), request)
			check(t, err)
			listings[page.GetVersion()] = append(listings[page.GetVersion()], page.GetIds()...)
			<-wrote
			if request.PageToken = page.GetNextPageToken(); request.PageToken == "" {
				break
			}
		}
	}
	close(done)
	writer.Wait()
	if len(listings) != 4 {
		t.Fatalf("4 listings saw %d versions", len(listings))
	}
	for version, ids := range listings {
		equal(t, ids, windowAt(firstAt[version])...)
	}
}

func TestATokenIsBoundToItsExpression(t *testing.T) {
	f := start(t)
	f.write(add("t", "1", "2"))
	page, err := f.ListIds(t.Context(), &throngv1.ListIdsRequest{Expression: "t", PageSize: 1})
	check(t, err)
	_, err = f.ListIds(t.Context(), &throngv1.ListIdsRequest{Expression: "NOT t", PageToken: page.GetNextPageToken()})
	refused(t, err, codes.InvalidArgument, server.ReasonInvalid)
}

func TestTheLongestIDsFitEveryReply(t *testing.T) {
	f := start(t)
	var ids []string
	for i := range 20_000 {
		ids = append(ids, fmt.Sprintf("%0256d", i))
	}
	f.write(add("t", ids...))

	var paged []string
	for request := (&throngv1.ListIdsRequest{Expression: "t", PageSize: 1 << 31}); paged == nil || request.PageToken != ""; {
		page, err := f.ListIds(t.Context(), request)
		check(t, err)
		paged, request.PageToken = append(paged, page.GetIds()...), page.GetNextPageToken()
	}
	equal(t, paged, ids...)
	exported, err := f.export("t", throngv1.Encoding_ENCODING_STRINGS)
	check(t, err)
	equal(t, exported.GetIds().GetTexts(), ids...)
}

func TestContains(t *testing.T) {
	f := start(t)
	f.write(add("a", "1", "ann"), add("b", "2"))
	request := &throngv1.ContainsRequest{Ids: []string{"1", "2", "ann", "stranger"}, Expressions: []string{"a", "NOT a"}}
	reply, err := f.Contains(t.Context(), request)
	check(t, err)
	equal(t, reply.GetMemberships()[0].GetContains(), true, false, true, false)
	equal(t, reply.GetMemberships()[1].GetContains(), false, true, false, false)

	_, err = f.Contains(t.Context(), &throngv1.ContainsRequest{Ids: make([]string, 2001), Expressions: make([]string, 1000)})
	refused(t, err, codes.InvalidArgument, server.ReasonInvalid)
}
