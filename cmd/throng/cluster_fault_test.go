package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"google.golang.org/grpc"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
	"github.com/throngdb/throng/server/cluster/clustertest"
)

var faultTime = flag.Duration("faults", 0, "strike every process of the cluster in every way for this long, and require queries to resume within 5 s")

// TestClusterUnderFaults runs three NATS servers and two shards of two replicas.
// While clients write and count, one process after another is killed, paused or
// cut off, and then comes back. A NATS server is also split from the other two,
// while its clients still reach it.
func TestClusterUnderFaults(t *testing.T) {
	t.Parallel()
	if *faultTime == 0 {
		newStorm(t).run(1500*time.Millisecond, "kill node1", "pause node4", "cut node2", "kill nats2")
		return
	}
	t.Run("split-nats", func(t *testing.T) { newStorm(t).run(*faultTime, "split nats1", "split nats2", "split nats3") })
	for _, fault := range []string{"kill", "pause", "cut"} {
		t.Run(fault+"-nats", func(t *testing.T) { newStorm(t).run(*faultTime, fault+" nats1", fault+" nats2", fault+" nats3") })
		t.Run(fault+"-nodes", func(t *testing.T) {
			newStorm(t).run(*faultTime, fault+" node1", fault+" node2", fault+" node3", fault+" node4")
		})
	}
}

// target is a process that can be started again.
type target struct {
	process *os.Process
	start   func()
}

// storm is a cluster under load. Every write adds a user on each shard to one
// tag, so the tag's count is a counter that must move by two at a time.
type storm struct {
	*testing.T
	network *clustertest.Network
	victims map[string]*target
	nodes   []*stormNode
	began   time.Time
	writes  atomic.Uint32
	written pace

	mu      sync.Mutex
	history []porcupine.Operation
}

type stormNode struct {
	name    string
	client  atomic.Pointer[grpc.ClientConn]
	counted pace
}

// pace is when something last happened, and the longest wait for that.
type pace struct{ last, longest atomic.Int64 }

func (p *pace) note(now int64) { p.longest.Store(max(p.longest.Load(), now-p.last.Swap(now))) }

func newStorm(t *testing.T) *storm {
	s := &storm{T: t, network: clustertest.NewNetwork(t), victims: map[string]*target{}, began: time.Now()}
	servers := clustertest.StartServers(t, s.network)
	for _, nats := range servers {
		v := &target{process: nats.Process}
		v.start = func() {
			nats.Start()
			v.process = nats.Process
		}
		s.victims[nats.Name] = v
	}
	for i := range 4 {
		n, v, w := &stormNode{name: fmt.Sprint("node", i+1)}, new(target), newWorkspace(t)
		var urls, monitors []string
		for _, nats := range servers {
			urls, monitors = append(urls, "nats://"+s.network.Link(n.name, "clients of "+nats.Name, nats.Address)), append(monitors, nats.Monitor)
		}
		own, public := s.network.Port(n.name)
		v.start = func() {
			cmd, address := w.serve("--nats", strings.Join(urls, ","), "--nats-monitor", strings.Join(monitors, ","), "--shard", fmt.Sprint(i/2+1, "/2"),
				"--peer-listen", own, "--peer-address", public)
			conn, err := grpc.NewClient(address, server.DialOptions()...)
			check(t, err)
			t.Cleanup(func() { conn.Close() })
			v.process = cmd.Process
			n.client.Store(conn)
		}
		v.start()
		s.victims[n.name], s.nodes = v, append(s.nodes, n)
	}
	return s
}

func (s *storm) now() int64 { return int64(time.Since(s.began)) }

func (s *storm) run(lasting time.Duration, plan ...string) {
	s.write(s.nodes[0])
	load, stop := context.WithCancel(s.Context())
	var clients sync.WaitGroup
	defer clients.Wait()
	defer stop()
	for _, n := range s.nodes {
		for !s.count(n) {
			time.Sleep(10 * time.Millisecond)
		}
		for _, work := range []func(*stormNode){s.write, func(n *stormNode) { s.count(n) }} {
			clients.Go(func() {
				for ; load.Err() == nil; time.Sleep(rand.N(20 * time.Millisecond)) {
					work(n)
				}
			})
		}
	}
	for _, step := range plan {
		s.strike(step, lasting)
	}
	stop()
	clients.Wait()
	for _, n := range s.nodes {
		for !s.count(n) { // which shows in the history if a write is lost
			time.Sleep(10 * time.Millisecond)
		}
	}
	s.judge()
}

// strike lets the load come back to every node before it returns.
func (s *storm) strike(step string, lasting time.Duration) {
	fault, name, _ := strings.Cut(step, " ")
	v := s.victims[name]
	s.written.longest.Store(0)
	for _, n := range s.nodes {
		n.counted.longest.Store(0)
	}
	switch fault {
	case "kill":
		check(s.T, v.process.Kill())
		time.Sleep(lasting)
		v.start()
	case "pause":
		check(s.T, v.process.Signal(syscall.SIGSTOP))
		time.Sleep(lasting)
		check(s.T, v.process.Signal(syscall.SIGCONT))
	case "cut":
		s.network.Cut("clients of " + name)
		fallthrough
	case "split":
		s.network.Cut(name)
		time.Sleep(lasting)
		s.network.Heal("clients of " + name)
		s.network.Heal(name)
	}
	s.write(s.nodes[0])
	healed, longest := s.now(), time.Duration(0)
	for _, n := range s.nodes {
		for n.counted.last.Load() < healed {
			time.Sleep(10 * time.Millisecond)
		}
		if n.name != name {
			longest = max(longest, time.Duration(n.counted.longest.Load()))
		}
	}
	s.Logf("%s: the other nodes went at most %v without answering a count, and writes paused for %v", step,
		longest.Round(time.Millisecond), time.Duration(s.written.longest.Load()).Round(time.Millisecond))
	if *faultTime > 0 && longest > 5*time.Second {
		s.Fail()
	}
}

func (s *storm) record(call int64, input, output any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.history = append(s.history, porcupine.Operation{Call: call, Return: s.now(), Input: input, Output: output})
}

func (s *storm) count(n *stormNode) bool {
	ctx, cancel := context.WithTimeout(s.Context(), 10*time.Second)
	defer cancel()
	call := s.now()
	reply, err := throngv1.NewSegmentServiceClient(n.client.Load()).Count(ctx, &throngv1.CountRequest{Expression: "pairs"})
	if err == nil {
		s.record(call, "count", reply.GetCount())
		n.counted.note(s.now())
	}
	return err == nil
}

// write adds a pair, and goes from node to node until one acknowledges it. It
// also records an amount, which is counted twice if the write is, or else is an import.
func (s *storm) write(n *stormNode) {
	call, number := s.now(), s.writes.Add(1)
	ids := []string{fmt.Sprint(number), fmt.Sprint(1<<20 + number)}
	request := &throngv1.WriteRequest{IdempotencyKey: ids[0], Changes: []*throngv1.Change{
		{Change: &throngv1.Change_Add{Add: &throngv1.Add{Tag: "pairs", Ids: ids, Create: true}}},
		// The shards vote on a write that has an amount.
		{Change: &throngv1.Change_Record{Record: &throngv1.Record{Event: "wrote", Id: ids[number%2], Amount: fmt.Sprint(number % 3), Create: true}}},
	}}
	for ; s.Context().Err() == nil; n = s.nodes[rand.N(len(s.nodes))] {
		ctx, cancel := context.WithTimeout(s.Context(), time.Second)
		var err error
		if client := throngv1.NewSegmentServiceClient(n.client.Load()); number%importEvery == 0 {
			err = importPair(ctx, client, number)
		} else {
			_, err = client.Write(ctx, request)
		}
		if cancel(); err == nil {
			s.record(call, "write", nil)
			s.written.note(s.now())
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}

const importEvery = 10

func importPair(ctx context.Context, client throngv1.SegmentServiceClient, number uint32) error {
	stream, err := client.Import(ctx)
	if err != nil {
		return err
	}
	rows := &throngv1.TagRows{Tags: []string{"pairs"}, Ids: &throngv1.Ids{Integers: []uint32{number, 1<<20 + number}}}
	_ = stream.Send(&throngv1.ImportRequest{Part: &throngv1.ImportRequest_TagRows{TagRows: rows}})
	if number%(4*importEvery) == 0 { // It is then too large for the log, and travels as a parcel.
		rows = &throngv1.TagRows{Tags: []string{"noise"}, Ids: new(throngv1.Ids)}
		for range 250_000 {
			rows.Ids.Integers = append(rows.Ids.Integers, rand.Uint32N(2<<20))
		}
		_ = stream.Send(&throngv1.ImportRequest{Part: &throngv1.ImportRequest_TagRows{TagRows: rows}})
	}
	_ = stream.Send(&throngv1.ImportRequest{Part: &throngv1.ImportRequest_Commit{Commit: &throngv1.Commit{}}})
	_, err = stream.CloseAndRecv() // which has any error of those
	return err
}

func (s *storm) judge() {
	counter := porcupine.Model{
		Init: func() any { return uint64(0) },
		Step: func(state, input, output any) (bool, any) {
			if input == "write" {
				return true, state.(uint64) + 2
			}
			return output == state, state
		},
	}
	if !porcupine.CheckOperations(counter, s.history) {
		s.Error("the history is not linearizable")
	}
	conn := s.nodes[0].client.Load()
	once, err := throngv1.NewSegmentServiceClient(conn).Count(s.Context(), &throngv1.CountRequest{Expression: "count(wrote) = 1"})
	check(s.T, err)
	if want := s.writes.Load() - s.writes.Load()/importEvery; once.GetCount() != uint64(want) {
		s.Errorf("%d of %d writes were applied once", once.GetCount(), want)
	}
	checked, err := throngv1.NewAdminServiceClient(conn).Check(s.Context(), new(throngv1.CheckRequest))
	if check(s.T, err); len(checked.GetProblems()) > 0 {
		s.Error(checked.GetProblems())
	}
	s.Logf("%d writes and %d counts", s.writes.Load(), len(s.history)-int(s.writes.Load()))
}
