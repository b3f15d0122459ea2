package cluster_test

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"sync/atomic"
	"testing"
	"time"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/server/cluster/clustertest"
)

// brake holds a node before its next vote, as long work on a request would.
type brake struct {
	engine.Cluster
	isOn, isHolding atomic.Bool
}

func (b *brake) Vote(ctx context.Context, position uint64, round int, own []byte) ([][]byte, error) {
	for ; b.isOn.Load() && ctx.Err() == nil; time.Sleep(time.Millisecond) {
		b.isHolding.Store(true)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return b.Cluster.Vote(ctx, position, round, own)
}

func (f *fixture) startBraked(shard int) (*clustertest.Node, *brake) {
	b, options := new(brake), f.options
	b.isOn.Store(true)
	options.Shard = shard
	return clustertest.Start(f, f.TempDir(), options, engine.Options{}, func(s *engine.Shard) { b.Cluster, s.Cluster = s.Cluster, b }), b
}

// startBehind starts a node that a network can cut off.
func (f *fixture) startBehind(network *clustertest.Network, name string, shard int) *clustertest.Node {
	options := f.options
	options.Shard, options.URL = shard, "nats://"+network.Link(name, "nats", f.nats.Address)
	options.PeerListen, options.PeerAddress = network.Port(name)
	return clustertest.Start(f, f.TempDir(), options, engine.Options{})
}

// startImport adds a user on each shard to the tag t.
func (f *fixture) startImport(n *clustertest.Node) <-chan error {
	im, done := n.DB.NewImport(), make(chan error, 1)
	must(f, im.Add(f.Context(), engine.IDs{Integers: []uint32{7, chunk + 7}}, "t"))
	go func() {
		_, err := im.Commit(f.Context(), engine.CommitOptions{})
		done <- err
	}()
	return done
}

func TestReadsDoNotWaitForAnImportWhileAMemberIsSilent(t *testing.T) {
	f, network := newFixture(t), clustertest.NewNetwork(t)
	a, brakeA := f.startBraked(1)
	b, brakeB := f.startBraked(2)
	f.startBehind(network, "c", 2)
	f.add(a, "t", 1, chunk)
	network.Cut("c")
	imported := f.startImport(a)
	eventually(func() bool { return brakeA.isHolding.Load() && brakeB.isHolding.Load() })
	for isMember := true; isMember; { // and once more when it has been struck off
		isMember = len(a.Status(t.Context()).Nodes) == 3
		f.wantCount(a, "t", 2)
		f.wantCount(b, "t", 2)
	}
	brakeA.isOn.Store(false)
	brakeB.isOn.Store(false)
	must(t, <-imported)
	f.wantCount(b, "t", 4)
}

func TestAReplicaThatHangsHoldsUpNoWriteAndShowsNothingStale(t *testing.T) {
	f, network := newFixture(t), clustertest.NewNetwork(t)
	f.options.Shards = 1
	slow, brake := f.startBraked(1)
	quick := f.startBehind(network, "quick", 1)
	f.add(quick, "t", 1)
	must(t, <-f.startImport(quick))
	f.add(quick, "t", 2)
	network.Cut("quick") // so that only NATS can tell of the import
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
	defer cancel()
	if count, err := slow.DB.Count(ctx, "t"); err == nil {
		t.Fatalf("counted %d without the import", count)
	}
	brake.isOn.Store(false)
	f.wantCount(slow, "t", 4)
}

func TestAShardThatIsLostDuringAVoteIsNamedUntilItIsBack(t *testing.T) {
	f := newFixture(t)
	a := f.start(1)
	b, brake := f.startBraked(2)
	imported := f.startImport(a)
	eventually(brake.isHolding.Load)
	b.Close()
	wantError(t, <-imported, engine.ErrUnavailable, "shard 2/2 has no live replica; the write may still be applied")
	_, err := a.DB.Write(t.Context(), engine.Add{Tag: "t", IDs: []string{"1"}})
	wantError(t, err, engine.ErrUnavailable, "shard 2/2 has no live replica")
	f.start(2)
	f.add(a, "t", 2)
	f.wantCount(a, "t", 3) // with the import, and without the write that was refused
}

func TestANodeAnswersOnlyThoseInTheRoster(t *testing.T) {
	f := newFixture(t)
	f.options.PeerListen, _ = clustertest.NewNetwork(t).Port("a")
	f.start(1)
	public, private, err := ed25519.GenerateKey(rand.Reader)
	must(t, err)
	certificate, err := x509.CreateCertificate(rand.Reader, new(x509.Certificate), new(x509.Certificate), public, private)
	must(t, err)
	for _, own := range [][]tls.Certificate{nil, {{Certificate: [][]byte{certificate}, PrivateKey: private}}} {
		conn, err := tls.Dial("tcp", f.options.PeerListen, &tls.Config{InsecureSkipVerify: true, Certificates: own})
		must(t, err)
		_, err = conn.Read(make([]byte, 1)) // A client hears the verdict only now.
		wantError(t, err, nil, "certificate")
		conn.Close()
	}
}
