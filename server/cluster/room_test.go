package cluster_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/server/cluster/clustertest"
)

// importNoise sends about 3 MB that does not compress, and adds little data if it is repeated.
func importNoise(ctx context.Context, n *clustertest.Node) error {
	random, ids := rand.New(rand.NewPCG(1, 1)), engine.IDs{}
	for range 700_000 {
		ids.Integers = append(ids.Integers, random.Uint32N(2*chunk))
	}
	im := n.DB.NewImport()
	defer im.Close()
	if err := im.Add(ctx, ids, "noise"); err != nil {
		return err
	}
	_, err := im.Commit(ctx, engine.CommitOptions{})
	return err
}

func TestAFullNATSRefusesAWriteAndIsTrimmed(t *testing.T) {
	f := newFixtureWith(t, "accounts {A {jetstream {max_file: 12MB}, users: [{user: a}]}}\nno_auth_user: a")
	a, _ := f.start(1), f.start(2)
	var err error
	for i := 0; err == nil && i < 20; i++ {
		err = importNoise(t.Context(), a)
	}
	wantError(t, err, engine.ErrNoSpace, "max_file_store")
	eventually(func() bool {
		err = importNoise(t.Context(), a)
		return !errors.Is(err, engine.ErrNoSpace)
	})
	must(t, err)
}

func TestAShardThatIsShortOfDiskAppliesTheLogAndStopsGrowth(t *testing.T) {
	f := newFixture(t)
	a, b := f.start(1), f.start(2)
	must(t, importNoise(t.Context(), a))
	want, err := a.DB.Count(t.Context(), "noise")
	must(t, err)
	b.Close()

	f.options.Shard = 2
	clustertest.Start(t, t.TempDir(), f.options, engine.Options{Memory: 64 << 10, DiskReserve: 1 << 60})
	f.wantCount(a, "noise", want)
	eventually(func() bool { return a.Room() != nil })
	wantError(t, importNoise(t.Context(), a), engine.ErrNoSpace, "of shard 2/2")
	_, err = a.DB.Write(t.Context(), engine.Drop{Name: "noise"})
	must(t, err)
}
