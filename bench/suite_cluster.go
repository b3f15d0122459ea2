package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
)

const (
	clusterShards = 4
	oneServer     = "one server"
	fourShards    = "four shards"
)

// clusterSuite has four shards and their NATS server share this machine's cores.
// So the times show what fanning out adds, and the processor time of each node
// what it would have to do on a machine of its own.
func clusterSuite(ctx context.Context, b *bench) error {
	dir, err := b.createDatabase(ctx, referenceAudience(b), stageIntegers)
	if err != nil {
		return err
	}
	single, err := b.serveCopy(ctx, dir)
	if err != nil {
		return err
	}
	nodes, conn, err := b.startCluster(ctx)
	if err != nil {
		return err
	}
	backup := filepath.Join(dir, "backup")
	if _, err := b.throng(ctx, "--db", dir, "backup", backup); err != nil {
		return err
	}
	restored, err := b.throng(ctx, "--server", nodes[0].Address, "restore", backup)
	if err == nil { // A restore calls for snapshots, which must not run beside the timings.
		_, err = b.throng(ctx, "--server", nodes[0].Address, "erase", "--wait", "nobody")
	}
	if err != nil {
		return err
	}
	b.printf("\n## Cluster\n\n%d users, restored into %d shards in %s seconds.\n", b.users, clusterShards, figure(restored.elapsed.Seconds()))
	clients := map[string]throngv1.SegmentServiceClient{oneServer: single, fourShards: throngv1.NewSegmentServiceClient(conn)}
	return errors.Join(b.fanOut(ctx, clients), b.shares(ctx, single, nodes, conn), b.clusterWrites(ctx, clients))
}

type clusterNode struct {
	Shard, Address string
	PID            int
}

// startCluster runs "throng cluster try" until the next cleanUp, and connects to its first node.
func (b *bench) startCluster(ctx context.Context) ([]clusterNode, *grpc.ClientConn, error) {
	binary, err := b.buildThrong(ctx)
	if err != nil {
		return nil, nil, err
	}
	nats, err := exec.CommandContext(ctx, "go", "-C", "../tools", "tool", "-n", "nats-server").Output()
	if err != nil {
		return nil, nil, fmt.Errorf("building nats-server: %w", err)
	}
	cmd := exec.Command(binary, "cluster", "try", "--json", "--listen", "127.0.0.1:0", "--shards", fmt.Sprint(clusterShards), "--replicas", "1",
		"--", "--log-level", "error", "--result-cache", "0")
	cmd.Env, cmd.Stderr = append(os.Environ(), "TMPDIR="+b.dir, "PATH="+filepath.Dir(strings.TrimSpace(string(nats)))), os.Stderr
	announced, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, nil, err
	}
	b.later(func() error { return errors.Join(cmd.Process.Signal(syscall.SIGTERM), cmd.Wait()) })
	var started struct{ Nodes []clusterNode }
	if err := json.NewDecoder(announced).Decode(&started); err != nil {
		return nil, nil, fmt.Errorf("the cluster did not start: %w", err)
	}
	conn, err := grpc.NewClient(started.Nodes[0].Address, server.DialOptions()...)
	if err == nil {
		b.later(conn.Close)
	}
	return started.Nodes, conn, err
}

func (b *bench) fanOut(ctx context.Context, clients map[string]throngv1.SegmentServiceClient) error {
	var r race
	for _, q := range append([]query{{name: "stored count", expression: "d1"}}, referenceQueries...) {
		for _, name := range []string{oneServer, fourShards} {
			count := timed(func() (uint64, error) {
				reply, err := clients[name].Count(ctx, &throngv1.CountRequest{Expression: q.expression})
				return reply.GetCount(), err
			})
			r.enter(q.name, name, count)
			// Without data to read, a run of calls shows what a busy cluster adds.
			if q.expression == "d1" {
				r.enter(q.name+", 20th in a row", name, func() (uint64, time.Duration, error) {
					for range 19 {
						_, _, _ = count()
					}
					return count()
				})
			}
		}
	}
	if err := r.measure(ctx, b.rounds); err != nil {
		return err
	}
	rows := [][]string{{"Query", oneServer, fourShards, "added"}}
	for _, q := range r.queries {
		one, four := 1e3*r.seconds(q, oneServer), 1e3*r.seconds(q, fourShards)
		rows = append(rows, []string{q, fmt.Sprintf("%.2f", one), fmt.Sprintf("%.2f", four), fmt.Sprintf("%.2f", four-one)})
	}
	b.printf("\nMilliseconds per count over gRPC, with all processes on the same cores.\n")
	b.printTable(rows)
	return nil
}

func (b *bench) shares(ctx context.Context, single *runningServer, nodes []clusterNode, conn *grpc.ClientConn) error {
	status, err := throngv1.NewClusterServiceClient(conn).GetCluster(ctx, new(throngv1.GetClusterRequest))
	if err != nil {
		return err
	}
	names, err := single.ListNames(ctx, new(throngv1.ListNamesRequest))
	if err != nil {
		return err
	}
	var allBytes float64
	for _, name := range names.GetNames() {
		allBytes += float64(name.GetBytes())
	}
	pids := []int{single.cmd.Process.Pid}
	for _, n := range nodes {
		pids = append(pids, n.PID)
	}
	// Taking turns, with the caches flushed, keeps a shard's smaller data from staying in them.
	scan, seconds := anyWithin("month", numbered("day", 0, 29), "d1").expression, make([]float64, len(pids))
	for range b.rounds {
		for i, client := range []throngv1.SegmentServiceClient{single, throngv1.NewSegmentServiceClient(conn)} {
			flushCaches()
			from, to := i, 1+i*len(nodes)
			for p := from; p < to; p++ {
				seconds[p] -= processorSeconds(pids[p])
			}
			if _, err := client.Count(ctx, &throngv1.CountRequest{Expression: scan}); err != nil {
				return err
			}
			time.Sleep(time.Millisecond) // A thread's time is added up when it stops running.
			for p := from; p < to; p++ {
				seconds[p] += processorSeconds(pids[p])
			}
		}
	}
	rows := [][]string{{"Process", "Bitmaps, MB", "share", "Processor ms for month", "share"}}
	add := func(name string, bytes, took float64) {
		rows = append(rows, []string{name, figure(bytes / 1e6), figure(bytes / allBytes), figure(1e3 * took / float64(b.rounds)), figure(took / seconds[0])})
	}
	add(oneServer, allBytes, seconds[0])
	for i, n := range status.GetNodes() {
		add("shard "+nodes[i].Shard, float64(n.GetBytes()), seconds[1+i])
	}
	b.printf("\nWhat each process holds and does. The first shard also takes the call.\n")
	b.printTable(rows)
	return nil
}

// processorSeconds returns how long a process's threads have run, or NaN where there is no /proc.
func processorSeconds(pid int) (seconds float64) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	if len(threads) == 0 {
		return math.NaN()
	}
	for _, path := range threads {
		var nanoseconds float64
		stat, _ := os.ReadFile(path)
		_, _ = fmt.Sscan(string(stat), &nanoseconds)
		seconds += nanoseconds / 1e9
	}
	return seconds
}

func (b *bench) clusterWrites(ctx context.Context, clients map[string]throngv1.SegmentServiceClient) error {
	rows := [][]string{{"Write", "Clients", oneServer, fourShards}}
	for _, kind := range []string{"tag a user", "record an amount"} {
		for _, writers := range []int{1, 32} {
			row := []string{kind, fmt.Sprint(writers)}
			for _, name := range []string{oneServer, fourShards} {
				writes, start := 32*b.rounds, time.Now()
				var group errgroup.Group
				group.SetLimit(writers)
				for i := range writes {
					id := fmt.Sprint(i * 104_729 % b.users)
					change := &throngv1.Change{Change: &throngv1.Change_Add{Add: &throngv1.Add{Tag: "written", Ids: []string{id}, Create: true}}}
					if kind != "tag a user" {
						change.Change = &throngv1.Change_Record{Record: &throngv1.Record{Event: "paid", Id: id, Amount: "1", Create: true}}
					}
					group.Go(func() error {
						_, err := clients[name].Write(ctx, &throngv1.WriteRequest{Changes: []*throngv1.Change{change}})
						return err
					})
				}
				if err := group.Wait(); err != nil {
					return err
				}
				row = append(row, figure(float64(writes)/time.Since(start).Seconds()))
			}
			rows = append(rows, row)
		}
	}
	b.printf("\nSynced writes per second, of one change each. The shards vote on an amount.\n")
	b.printTable(rows)
	return nil
}
