package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"google.golang.org/grpc"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
)

func TestCommandsWorkBesideAServer(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	serving, address := w.serve()
	w.want("throng add --create a 1 2; throng --server "+address+" add a 3; throng ids a", "1\n2\n3")
	w.want("! throng serve --listen 127.0.0.1:0 --http off 2>second; grep -c 'already running' second", "1")
	check(t, serving.Process.Signal(syscall.SIGTERM))
	check(t, serving.Wait())
	w.want("throng count a", "3")
	w.want("! throng --server 127.0.0.1:0 count a 2>gone; tail -n 1 gone", "Check that 'throng serve' is running at 127.0.0.1:0.")
}

// batch is write number n: the same two users, an integer and a text, go in three tags.
func batch(n int) (request *throngv1.WriteRequest, ids []string) {
	request, ids = &throngv1.WriteRequest{}, []string{strconv.Itoa(n * 1021), fmt.Sprint("user-", n)}
	for _, tag := range []string{"a", "b", "c"} {
		for _, id := range ids {
			add := &throngv1.Add{Tag: tag, Ids: []string{id}, Create: true}
			request.Changes = append(request.Changes, &throngv1.Change{Change: &throngv1.Change_Add{Add: add}})
		}
	}
	return request, ids
}

// writeUntilKilled kills a server amid the writes from number first on. It
// returns those that were acknowledged, and the next number that none has used.
func (w workspace) writeUntilKilled(first, killAfter int) (acknowledged []int, next int) {
	serving, address := w.serve()
	conn, err := grpc.NewClient(address, server.DialOptions()...)
	check(w.t, err)
	defer conn.Close()
	client := throngv1.NewSegmentServiceClient(conn)

	var mu sync.Mutex
	var writers sync.WaitGroup
	next = first
	for range 8 {
		writers.Go(func() {
			mu.Lock()
			defer mu.Unlock()
			for {
				n := next
				next++
				mu.Unlock()
				request, _ := batch(n)
				_, err := client.Write(w.t.Context(), request)
				mu.Lock()
				if err != nil {
					return
				}
				if acknowledged = append(acknowledged, n); len(acknowledged) == killAfter {
					_ = serving.Process.Kill()
				}
			}
		})
	}
	writers.Wait()
	if len(acknowledged) < killAfter {
		w.t.Fatalf("the server failed by itself after %d writes", len(acknowledged))
	}
	_ = serving.Wait()
	return acknowledged, next
}

func TestKillKeepsAcknowledgedWritesAndNoHalves(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	var acknowledged []int
	next := 0
	for _, killAfter := range []int{1, 30, 400, 7, 150} {
		var more []int
		more, next = w.writeUntilKilled(next, killAfter)
		acknowledged = append(acknowledged, more...)

		w.want("throng count 'NOT (a AND b AND c)'", "0")
		stored := strings.Fields(w.shell("throng ids a"))
		for n := range next {
			_, ids := batch(n)
			integer, text := slices.Contains(stored, ids[0]), slices.Contains(stored, ids[1])
			if integer != text {
				t.Fatalf("half of write %d survived", n)
			}
			if !integer && slices.Contains(acknowledged, n) {
				t.Fatalf("write %d was acknowledged and lost", n)
			}
		}
	}
}
