package server_test

import (
	"testing"

	"github.com/RoaringBitmap/roaring/v2"
	"google.golang.org/grpc/codes"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
)

func pin(tag string, layout throngv1.Layout) *throngv1.Change {
	return &throngv1.Change{Change: &throngv1.Change_Pin{Pin: &throngv1.Pin{Tag: tag, Layout: layout}}}
}

func TestARefusedWriteChangesNothing(t *testing.T) {
	f := start(t)
	f.write(add("a", "1"))
	for _, c := range []struct {
		bad    *throngv1.Change
		code   codes.Code
		reason string
	}{
		{remove("typo", "1"), codes.NotFound, server.ReasonUnknownName},
		{add("a", ""), codes.InvalidArgument, server.ReasonInvalid},
		{pin("a", 99), codes.InvalidArgument, server.ReasonInvalid},
		{&throngv1.Change{}, codes.InvalidArgument, server.ReasonInvalid},
	} {
		_, err := f.Write(t.Context(), &throngv1.WriteRequest{Changes: []*throngv1.Change{add("a", "2"), c.bad}})
		refused(t, err, c.code, c.reason)
		f.wantIDs("all()", "1")
	}
}

func TestListNamesPages(t *testing.T) {
	f := start(t)
	drop := &throngv1.Change{Change: &throngv1.Change_Drop{Drop: &throngv1.Drop{Name: "b"}}}
	f.write(add("d"), add("b", "3"), add("a", "1", "2"), add("c"), pin("a", throngv1.Layout_LAYOUT_DENSE), drop)

	first, err := f.ListNames(t.Context(), &throngv1.ListNamesRequest{PageSize: 2})
	check(t, err)
	last, err := f.ListNames(t.Context(), &throngv1.ListNamesRequest{PageSize: 1, PageToken: first.GetNextPageToken()})
	check(t, err)
	var names []string
	for _, info := range append(first.GetNames(), last.GetNames()...) {
		names = append(names, info.GetName())
	}
	equal(t, names, "a", "c", "d")
	a := first.GetNames()[0]
	if a.GetUsers() != 2 || a.GetKind() != throngv1.Kind_KIND_TAG || a.GetLayout() != throngv1.Layout_LAYOUT_DENSE ||
		first.GetKnownUsers() != 3 || last.GetNextPageToken() != "" {
		t.Fatal(first, last)
	}
}

func rows(ids []uint32, tags ...string) *throngv1.ImportRequest {
	return &throngv1.ImportRequest{Part: &throngv1.ImportRequest_TagRows{
		TagRows: &throngv1.TagRows{Ids: &throngv1.Ids{Integers: ids}, Tags: tags},
	}}
}

func bitmap(b *throngv1.TagBitmap) *throngv1.ImportRequest {
	return &throngv1.ImportRequest{Part: &throngv1.ImportRequest_TagBitmap{TagBitmap: b}}
}

func commit(replace, allowShrink bool) *throngv1.ImportRequest {
	return &throngv1.ImportRequest{Part: &throngv1.ImportRequest_Commit{
		Commit: &throngv1.Commit{Replace: replace, AllowShrink: allowShrink},
	}}
}

func (f *fixture) load(requests ...*throngv1.ImportRequest) (*throngv1.ImportResponse, error) {
	stream, err := f.Import(f.t.Context())
	check(f.t, err)
	for _, request := range requests {
		_ = stream.Send(request) // the reply has the cause
	}
	return stream.CloseAndRecv()
}

func TestImportTakesEveryKindOfPart(t *testing.T) {
	f := start(t)
	pairs := rows([]uint32{5}, "a", "b")
	pairs.GetTagRows().Ids.Texts, pairs.GetTagRows().TagIndexes = []string{"ann"}, []uint32{1, 0}
	portable, err := roaring.BitmapOf(9).ToBytes()
	check(t, err)
	reply, err := f.load(rows([]uint32{1}, "a", "b"), rows([]uint32{2}), pairs,
		bitmap(&throngv1.TagBitmap{Tag: "a", Bitmap: &throngv1.TagBitmap_Roaring{Roaring: portable}}),
		bitmap(&throngv1.TagBitmap{Tag: "b", RedisOffset: 2, Bitmap: &throngv1.TagBitmap_Redis{Redis: []byte{0x40}}}),
		commit(false, false))
	check(t, err)
	equal(t, []uint64{reply.GetNewUsers(), reply.GetTags(), reply.GetAdded()}, 6, 2, 6)
	f.wantIDs("a", "1", "9", "ann")
	f.wantIDs("b", "1", "5", "17")
	f.wantIDs("NOT (a OR b)", "2")
}

func TestARefusedImportChangesNothing(t *testing.T) {
	f := start(t)
	f.write(add("a", "1"))
	more, end := rows([]uint32{2}, "a"), commit(false, false)
	for _, requests := range [][]*throngv1.ImportRequest{
		{more},
		{more, end, more},
		{more, {}, end},
		{more, bitmap(&throngv1.TagBitmap{Tag: "a"}), end},
		{more, bitmap(&throngv1.TagBitmap{Tag: "a", Bitmap: &throngv1.TagBitmap_Roaring{Roaring: []byte("junk")}}), end},
	} {
		_, err := f.load(requests...)
		refused(t, err, codes.InvalidArgument, server.ReasonInvalid)
	}
	_, err := f.load(rows(nil, "a"), commit(true, false))
	refused(t, err, codes.FailedPrecondition, server.ReasonShrink)
	f.wantIDs("a", "1")
	f.wantIDs("all()", "1")

	_, err = f.load(rows(nil, "a"), commit(true, true))
	check(t, err)
	f.wantIDs("a")
}
