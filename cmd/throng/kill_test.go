package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
)

var kills = flag.Int("kills", 4, "how many times the kill test kills a server")

// victim is a server that is about to be killed.
type victim struct {
	throngv1.SegmentServiceClient
	t       *testing.T
	process *exec.Cmd
	conn    *grpc.ClientConn
}

func (w workspace) victim() victim {
	process, address := w.serve()
	conn, err := grpc.NewClient(address, server.DialOptions()...)
	check(w.t, err)
	return victim{throngv1.NewSegmentServiceClient(conn), w.t, process, conn}
}

// send puts user n in two tags and gives them a purchase, by a write or, for one
// in eight, by an import, which ends in a checkpoint.
func (v victim) send(ctx context.Context, n int64) error {
	id := fmt.Sprint("user-", n)
	if n%8 != 7 {
		_, err := v.Write(ctx, &throngv1.WriteRequest{IdempotencyKey: id, Changes: []*throngv1.Change{
			{Change: &throngv1.Change_Add{Add: &throngv1.Add{Tag: "a", Ids: []string{id}, Create: true}}},
			{Change: &throngv1.Change_Add{Add: &throngv1.Add{Tag: "b", Ids: []string{id}, Create: true}}},
			{Change: &throngv1.Change_Record{Record: &throngv1.Record{Event: "buy", Id: id, Create: true}}},
		}})
		return err
	}
	stream, err := v.Import(ctx)
	if err != nil {
		return err
	}
	rows := &throngv1.TagRows{Ids: &throngv1.Ids{Texts: []string{id}}, Tags: []string{"a", "b", "imported"}}
	// A failure to send comes back with the reply.
	_ = stream.Send(&throngv1.ImportRequest{IdempotencyKey: id, Part: &throngv1.ImportRequest_TagRows{TagRows: rows}})
	_ = stream.Send(&throngv1.ImportRequest{Part: &throngv1.ImportRequest_Commit{Commit: &throngv1.Commit{}}})
	_, err = stream.CloseAndRecv()
	return err
}

// eraseOften adds and erases one user after the other until the server is gone,
// and returns those whose erasure was acknowledged.
func (v victim) eraseOften(round int) (erased []string) {
	for {
		id := fmt.Sprintf("leaver-%d-%d", round, len(erased))
		_, err := v.Write(v.t.Context(), &throngv1.WriteRequest{Changes: []*throngv1.Change{
			{Change: &throngv1.Change_Add{Add: &throngv1.Add{Tag: "leavers", Ids: []string{id}, Create: true}}},
		}})
		if err == nil {
			_, err = v.erase(&throngv1.EraseRequest{Ids: []string{id}})
		}
		if err != nil {
			return erased
		}
		erased = append(erased, id)
	}
}

func (v victim) erase(request *throngv1.EraseRequest) (*throngv1.EraseResponse, error) {
	stream, err := throngv1.NewAdminServiceClient(v.conn).Erase(v.t.Context())
	if err != nil {
		return nil, err
	}
	_ = stream.Send(request) // a failure comes back with the reply
	return stream.CloseAndRecv()
}

// wantErased repeats the erasure that the kill may have cut short.
func (v victim) wantErased(round int, erased []string) {
	v.t.Helper()
	reply, err := v.erase(&throngv1.EraseRequest{Ids: append(erased, fmt.Sprintf("leaver-%d-%d", round, len(erased))), Wait: true})
	if err != nil || reply.GetErasedBefore() < uint64(len(erased)) {
		v.t.Fatalf("of %d erasures %d have lasted (%v)", len(erased), reply.GetErasedBefore(), err)
	}
}

// killAmidWrites sends from next on, and returns what was left unanswered.
func (v victim) killAmidWrites(next *atomic.Int64, after int64) []int64 {
	unanswered := make([]int64, 8)
	var acknowledged atomic.Int64
	var clients sync.WaitGroup
	for i := range unanswered {
		clients.Go(func() {
			for {
				if unanswered[i] = next.Add(1) - 1; v.send(v.t.Context(), unanswered[i]) != nil {
					return
				}
				if acknowledged.Add(1) == after {
					_ = v.process.Process.Kill()
				}
			}
		})
	}
	if clients.Wait(); acknowledged.Load() < after {
		v.t.Fatalf("the server failed by itself after %d writes", acknowledged.Load())
	}
	_ = v.process.Wait()
	v.conn.Close()
	return unanswered
}

func (v victim) wantCount(expression string, want int64) {
	v.t.Helper()
	reply, err := v.Count(v.t.Context(), &throngv1.CountRequest{Expression: expression})
	if err != nil || reply.GetCount() != uint64(want) {
		v.t.Fatalf("%s counts %d (%v), want %d", expression, reply.GetCount(), err, want)
	}
}

func TestRetriesAfterKillsApplyEverythingOnce(t *testing.T) {
	t.Parallel()
	w, rng := newWorkspace(t), rand.New(rand.NewPCG(1, 0))
	v := w.victim()
	var next atomic.Int64
	for ; next.Load() < 8; next.Add(1) { // makes every name
		check(t, v.send(t.Context(), next.Load()))
	}
	for round := range *kills {
		erased := make(chan []string)
		go func(v victim) { erased <- v.eraseOften(round) }(v)
		unanswered := v.killAmidWrites(&next, 1+rng.Int64N(100))
		v = w.victim()
		v.wantErased(round, <-erased)
		w.shell(`if grep -rqa leaver- "$THRONG_DB"; then exit 1; fi`)
		v.wantCount("NOT (a AND b AND (buy XOR imported))", 0)
		doubtful := make([]string, len(unanswered))
		for i, n := range unanswered {
			doubtful[i] = fmt.Sprintf("'user-%d'", n)
		}
		v.wantCount("a AND NOT users("+strings.Join(doubtful, ", ")+")", next.Load()-int64(len(unanswered)))
		for _, n := range unanswered {
			check(t, v.send(t.Context(), n))
		}
		v.wantCount("count(buy) = 1 OR imported", next.Load())
		reply, err := throngv1.NewAdminServiceClient(v.conn).Check(t.Context(), &throngv1.CheckRequest{})
		if err != nil || len(reply.GetProblems()) > 0 {
			t.Fatalf("the check found %q, %v", reply.GetProblems(), err)
		}
	}
	v.conn.Close()
}

func TestABackupMovesBetweenRunningServers(t *testing.T) {
	t.Parallel()
	from, to := newWorkspace(t), newWorkspace(t)
	_, source := from.serve()
	_, target := to.serve()
	// More than one message holds.
	from.shell("seq 1 4000 49999999 | throng import - --tag a; throng pin a dense")
	to.shell("throng add --create old 1; throng --server " + source + " backup - | throng --server " + target + " restore --force -")
	to.want("throng check 2>/dev/null; throng count a 'all()'", "12500\n12500")
}
