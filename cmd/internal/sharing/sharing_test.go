package sharing_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/throngdb/throng/cmd/internal/sample"
	"github.com/throngdb/throng/cmd/internal/sharing"
	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// command stands for one process: the engine's lock works within one too.
type command struct {
	throngv1.SegmentServiceClient
	t    *testing.T
	conn *sharing.Conn
}

var creating = sharing.Options{Engine: engine.Options{Create: true}}

func connect(t *testing.T, dir string) command {
	t.Helper()
	conn, err := sharing.Connect(t.Context(), dir, creating)
	check(t, err)
	return command{throngv1.NewSegmentServiceClient(conn), t, conn}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (c command) exit() { check(c.t, c.conn.Close(c.t.Context())) }

func (c command) add(id string) uint64 {
	c.t.Helper()
	add := &throngv1.Change_Add{Add: &throngv1.Add{Tag: "t", Ids: []string{id}, Create: true}}
	reply, err := c.Write(c.t.Context(), &throngv1.WriteRequest{Changes: []*throngv1.Change{{Change: add}}})
	check(c.t, err)
	return reply.GetVersion()
}

func (c command) wantCount(expression string, want uint64) uint64 {
	c.t.Helper()
	reply, err := c.Count(c.t.Context(), &throngv1.CountRequest{Expression: expression})
	if reply.GetCount() != want || err != nil {
		c.t.Fatalf("%s counts %d, %v; want %d", expression, reply.GetCount(), err, want)
	}
	return reply.GetVersion()
}

func TestEveryWriteIsAppliedOnceAsOwnersComeAndGo(t *testing.T) {
	const writers, rounds, writes = 8, 15, 2
	dir := t.TempDir()
	first := connect(t, dir)
	before := first.add("first")
	first.exit()

	var all sync.WaitGroup
	for writer := range writers {
		all.Go(func() {
			for round := range rounds {
				c := connect(t, dir)
				for write := range writes {
					c.add(strconv.Itoa((writer*rounds+round)*writes + write))
				}
				c.exit()
			}
		})
	}
	all.Wait()

	last := connect(t, dir)
	defer last.exit()
	if made := last.wantCount("t", 1+writers*rounds*writes) - before; made != writers*rounds*writes {
		t.Fatalf("%d writes made %d versions", writers*rounds*writes, made)
	}
}

func TestAnIdleGuestTakesOver(t *testing.T) {
	for _, name := range []string{"short", strings.Repeat("long", 50)} {
		dir := filepath.Join(t.TempDir(), name)
		owner, guest := connect(t, dir), connect(t, dir)
		guest.add("1")
		owner.exit()
		guest.add("2")
		next := connect(t, dir)
		next.wantCount("t", 2)
		next.exit()
		guest.exit()
	}
}

func TestAnOwnerDoesNotWaitForAStalledImport(t *testing.T) {
	dir := t.TempDir()
	owner, guest := connect(t, dir), connect(t, dir)
	defer guest.exit()
	stream, err := guest.Import(t.Context())
	check(t, err)
	rows := &throngv1.TagRows{Tags: []string{"t"}, Ids: &throngv1.Ids{Integers: []uint32{1, 2}}}
	check(t, stream.Send(&throngv1.ImportRequest{Part: &throngv1.ImportRequest_TagRows{TagRows: rows}}))
	owner.exit()
	check(t, stream.Send(&throngv1.ImportRequest{Part: &throngv1.ImportRequest_Commit{Commit: &throngv1.Commit{}}}))
	_, err = stream.CloseAndRecv()
	check(t, err)
	guest.wantCount("t", 2)
}

func TestAnOwnerDoesNotWaitForAStalledExport(t *testing.T) {
	const users = 3_000_000 // more than gRPC buffers
	dir := t.TempDir()
	owner, guest := connect(t, dir), connect(t, dir)
	defer guest.exit()
	_, err := sample.Import(t.Context(), guest, users, time.Now())
	check(t, err)

	stream, err := guest.Export(t.Context(), &throngv1.ExportRequest{Expression: "typo"})
	check(t, err)
	if _, err := stream.Recv(); status.Code(err) != codes.InvalidArgument {
		t.Fatalf("an export of an unknown name gave %v", err)
	}

	stream, err = guest.Export(t.Context(), &throngv1.ExportRequest{Expression: "all()", Encoding: throngv1.Encoding_ENCODING_INTEGERS})
	check(t, err)
	batch, err := stream.Recv()
	owner.exit()
	next := uint32(0)
	for ; err == nil; batch, err = stream.Recv() {
		for _, id := range batch.GetIds().GetIntegers() {
			if id != next {
				t.Fatalf("got user %d, want %d", id, next)
			}
			next++
		}
	}
	if next != users || !errors.Is(err, io.EOF) {
		t.Fatalf("the export ended after %d users: %v", next, err)
	}
}

func TestAServerWaitsForACommandButNotForAServer(t *testing.T) {
	dir := t.TempDir()
	owner := connect(t, dir)
	conn, err := sharing.Connect(t.Context(), dir, sharing.Options{Engine: creating.Engine, Server: true, Waiting: owner.exit})
	check(t, err)
	if _, err := sharing.Connect(t.Context(), dir, sharing.Options{Server: true}); err == nil {
		t.Error("two servers have one directory")
	}
	check(t, conn.Close(t.Context()))
}

func TestTheSocketIsPrivate(t *testing.T) {
	dir := t.TempDir()
	defer connect(t, dir).exit()
	info, err := os.Stat(filepath.Join(dir, "owner"))
	check(t, err)
	if info.Mode().Perm() != 0o700 {
		t.Fatalf("the socket's directory has mode %v", info.Mode())
	}
}
