package engine

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/throngdb/throng/engine/keys"
	"github.com/throngdb/throng/store/simdisk"
)

func countBits(t *testing.T, db *DB) (count uint64) {
	t.Helper()
	must(t, db.ViewKeys(func(tx *keys.Tx) { count = tx.Key([]byte("tag:bits")).Count() }))
	return count
}

func TestCrashesKeepWhatWasCommittedHere(t *testing.T) {
	t.Parallel()
	for cut := range 30 {
		disk := simdisk.New()
		db, err := Open("/db", Options{Create: true, disk: disk.Mount()})
		must(t, err)
		disk.Arm(simdisk.PowerCut, cut)
		done := uint64(0)
		for db.UpdateKeysHere(func(tx *keys.Tx) { tx.Key([]byte("tag:bits")).SetBit(done, true) }, func() {
			if countBits(t, db) != done {
				t.Error("a write shows before it is synced")
			}
		}) == nil {
			done++
		}
		if got := countBits(t, db); got != done {
			t.Errorf("%d writes show after %d succeeded", got, done)
		}
		after := disk.AfterPowerCut(rand.New(rand.NewPCG(uint64(cut), 0)))
		_ = db.Close() // it has failed
		db, err = Open("/db", Options{disk: after.Mount()})
		must(t, err)
		if got := countBits(t, db); got != done && got != done+1 {
			t.Errorf("%d writes are left of %d", got, done)
		}
		must(t, db.Close())
	}
}

func TestCommittingHereDoesNotWaitForALongWrite(t *testing.T) {
	t.Parallel()
	db := openIn(t, t.TempDir(), 0)
	must(t, db.UpdateKeys(func(*keys.Tx) {
		if err := db.UpdateKeysHere(func(*keys.Tx) { t.Error("it ran out of turn") }, nil); !errors.Is(err, errBusy) {
			t.Errorf("got %v", err)
		}
	}))
}
