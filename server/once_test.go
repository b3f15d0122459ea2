package server_test

import (
	"testing"

	"google.golang.org/grpc/codes"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
)

func TestAKeyIsBoundToItsMessages(t *testing.T) {
	f := start(t)
	load := func(firstKey, lastKey string, id uint32) (*throngv1.ImportResponse, error) {
		stream, err := f.Import(t.Context())
		check(t, err)
		rows := &throngv1.TagRows{Ids: &throngv1.Ids{Integers: []uint32{id}}, Tags: []string{"a"}}
		check(t, stream.Send(&throngv1.ImportRequest{IdempotencyKey: firstKey, Part: &throngv1.ImportRequest_TagRows{TagRows: rows}}))
		check(t, stream.Send(&throngv1.ImportRequest{IdempotencyKey: lastKey, Part: &throngv1.ImportRequest_Commit{Commit: &throngv1.Commit{}}}))
		return stream.CloseAndRecv()
	}
	for range 2 {
		reply, err := load("k", "", 1)
		check(t, err)
		equal(t, []uint64{reply.GetVersion(), reply.GetAdded()}, 1, 1)
		f.write(remove("a", "1"))
	}
	_, err := load("k", "", 2)
	refused(t, err, codes.AlreadyExists, server.ReasonKeyReused)
	_, err = load("", "late", 2)
	refused(t, err, codes.InvalidArgument, server.ReasonInvalid)
	_, err = f.Write(t.Context(), &throngv1.WriteRequest{IdempotencyKey: "k", Changes: []*throngv1.Change{add("a", "1")}})
	refused(t, err, codes.AlreadyExists, server.ReasonKeyReused)
	f.wantIDs("a")
}
