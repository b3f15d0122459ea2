package cluster_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/server/cluster"
	"github.com/throngdb/throng/server/cluster/clustertest"
)

func TestTheLogIsTrimmedOnlyBehindEveryShardsSnapshot(t *testing.T) {
	f := newFixture(t)
	f.options.LogBytes = 4 << 10
	a, b, stale := f.start(1), f.start(2), f.start(2)
	f.add(a, "t", 0)
	stale.Close()
	b.Close()
	for i := range 40 {
		f.add(a, "t", i, chunk+i)
	}
	state, err := f.jetStream().KeyValue(t.Context(), "throng_state")
	must(t, err)
	eventually(func() bool {
		_, err := state.Get(t.Context(), "snapshot.1")
		return err == nil
	})
	isTrimmed := func() bool { return f.log().CachedInfo().State.FirstSeq > 40 }
	if isTrimmed() {
		t.Fatal("the log was trimmed while a shard had no snapshot")
	}
	b = f.startIn(b.Dir, 2)
	eventually(isTrimmed)
	f.add(a, "t", "ann")
	a.Close()
	b.Close()
	wiped, _ := f.start(1), f.startIn(stale.Dir, 2)
	f.wantCount(wiped, "t", 81)
}

func TestErasureReachesTheFilesOfNATS(t *testing.T) {
	f := newFixture(t)
	a, b := f.start(1), f.start(2)
	holders := func(text string) (paths []string) {
		for _, dir := range []string{f.nats.Dir, a.Dir, b.Dir} {
			_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { // Files come and go.
				if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(text)) {
					paths = append(paths, path)
				}
				return nil
			})
		}
		return paths
	}
	const ann, bob = "ann@example.com", "bob@example.com"
	f.add(a, "t", ann, bob, chunk)
	must(t, a.DB.Purge(t.Context())) // so that snapshots hold them too
	_, err := b.DB.Erase(t.Context(), []string{ann})
	must(t, err)
	must(t, b.DB.Purge(t.Context()))
	if len(holders(ann)) > 0 || len(holders(bob)) == 0 {
		t.Fatalf("the erased user is in %v, and the other in %v", holders(ann), holders(bob))
	}
	f.add(a, "t", ann) // which the log must lose again, with nobody waiting for that
	eventually(func() bool { return len(holders(ann)) == 0 })
	a.Close()
	f.wantCount(f.start(1), "t", 2)
}

func TestErasureReachesVotesThatWereNotCounted(t *testing.T) {
	f := newFixture(t)
	a, _, _ := f.start(1), f.start(2), f.start(2)
	var ids engine.IDs
	for id := uint32(0); id < 12*chunk; id += 15 { // A shard's part of the feed is too large for the log.
		ids.Integers = append(ids.Integers, id)
	}
	im := a.DB.NewImport()
	must(t, im.Add(t.Context(), ids, "t"))
	_, err := im.Commit(t.Context(), engine.CommitOptions{})
	must(t, err)
	_, err = a.DB.Changes(t.Context(), engine.FeedQuery{Feed: "f", Expression: "t"})
	must(t, err)
	parcels, err := f.jetStream().Stream(t.Context(), "throng_parcels")
	must(t, err)
	count := func(prefix string) (n int) {
		info, err := parcels.Info(t.Context(), jetstream.WithSubjectFilter(">"))
		must(t, err)
		for subject := range info.State.Subjects {
			if strings.HasPrefix(subject, "throng.parcel."+prefix) {
				n++
			}
		}
		return n
	}
	votes := count("vote/")
	must(t, a.DB.Purge(t.Context()))
	if left := count("") - count("snapshot/"); votes < 2 || left > 0 {
		t.Errorf("there were %d votes, and %d parcels are left beside the snapshots", votes, left)
	}
}

func TestANodeStopsAtAGap(t *testing.T) {
	f := newFixture(t)
	f.options.Shards = 1
	a := f.start(1)
	f.add(a, "t", 1)
	a.Close()
	b := f.start(1)
	f.add(b, "t", 2)
	f.add(b, "t", 3)
	must(t, f.log().Purge(t.Context(), jetstream.WithPurgeKeep(1)))
	_, err := f.open(a.Dir, 1)
	wantError(t, err, nil, "no snapshot covers that")
}

func TestANodeStopsIfTheLogHasGoneBack(t *testing.T) {
	f := newFixture(t)
	a := f.start(1)
	f.add(a, "t", 1)
	a.Close()
	must(t, f.jetStream().DeleteStream(t.Context(), "throng_log"))
	_, err := f.open(a.Dir, 1)
	wantError(t, err, nil, "has lost writes")
}

func TestADirectoryWithAShardFoundsNoCluster(t *testing.T) {
	f := newFixture(t)
	a := f.start(1)
	f.add(a, "t", 1)
	a.Close()
	f.options.Name = "typo"
	_, err := f.open(a.Dir, 1)
	wantError(t, err, nil, "keep the directory")
	f.options.Name = ""
	f.start(2)
	f.wantCount(f.startIn(a.Dir, 1), "t", 1)
}

func TestReplicasThatDifferAreFoundAndStop(t *testing.T) {
	f := newFixture(t)
	f.options.Shards = 1
	a := f.start(1)
	f.add(a, "t", 1)
	a.Close()
	// The directory is changed behind the cluster's back.
	mark := filepath.Join(a.Dir, "shard")
	must(t, os.Rename(mark, mark+".away"))
	db, err := engine.Open(a.Dir, engine.Options{})
	must(t, err)
	_, err = db.Write(t.Context(), engine.Add{Tag: "t", IDs: []string{"2"}})
	must(t, err)
	must(t, db.Close())
	must(t, os.Rename(mark+".away", mark))

	b := f.start(1)
	f.add(b, "t", 3)
	a = f.startIn(a.Dir, 1)
	if checked, err := b.Check(t.Context()); err == nil && !strings.Contains(strings.Join(checked.Problems, ""), "differs from") {
		t.Errorf("the check found %q", checked.Problems)
	}
	for _, n := range []*clustertest.Node{a, b} {
		<-n.Stopped()
		wantError(t, n.Err(), nil, "the replicas of shard 1/1 differ")
	}
}

func TestWrongSettingsAreRefused(t *testing.T) {
	f := newFixture(t)
	a := f.start(1)
	twin := t.TempDir()
	a.Close()
	_, err := engine.Open(a.Dir, engine.Options{})
	wantError(t, err, engine.ErrInvalid, "holds only shard 1/2")
	_, err = f.open(a.Dir, 2)
	wantError(t, err, engine.ErrInvalid, "not shard 2/2")

	must(t, os.CopyFS(twin, os.DirFS(a.Dir)))
	a = f.startIn(a.Dir, 1)
	f.startIn(twin, 1)
	<-a.Stopped()
	wantError(t, a.Err(), nil, "a copy of this node's directory")

	own := t.TempDir()
	db, err := engine.Open(own, engine.Options{Create: true})
	must(t, err)
	_, err = db.Write(t.Context(), engine.Add{Tag: "t", Create: true})
	must(t, err)
	must(t, db.Close())
	_, err = f.open(own, 1)
	wantError(t, err, engine.ErrInvalid, "a database of its own")

	f.options.Shards = 3
	_, err = f.open(t.TempDir(), 1)
	wantError(t, err, nil, "has 2 shards, not 3")

	lazy := clustertest.StartServer(t, "2m", "authorization {user: throng, password: sesame}")
	_, err = cluster.Connect(t.Context(), cluster.Options{URL: lazy.URL(), Shard: 1, Shards: 1})
	wantError(t, err, nil, "Authorization Violation")
	_, err = cluster.Connect(t.Context(), cluster.Options{URL: "nats://throng:sesame@" + lazy.Address, Monitors: []string{lazy.Monitor}, Shard: 1, Shards: 1})
	wantError(t, err, nil, "set sync_interval: always")
	_, err = cluster.Connect(t.Context(), cluster.Options{URL: f.nats.URL(), Shard: 1, Shards: 2})
	wantError(t, err, nil, "give --nats-monitor")
	twice := []string{f.nats.Monitor, strings.TrimPrefix(f.nats.Monitor, "http://")}
	_, err = cluster.Connect(t.Context(), cluster.Options{URL: f.nats.URL(), Monitors: twice, Shard: 1, Shards: 2})
	wantError(t, err, nil, "twice")
}
