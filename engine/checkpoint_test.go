package engine

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"
)

// storedSince counts the objects in the store that came after one ID, up to another.
func storedSince(t *testing.T, db *DB, after, last uint64) (n int) {
	t.Helper()
	for id := after + 1; id <= last; id++ {
		if _, err := db.store.Object(id, func(size int) []byte { return make([]byte, size) }); err == nil {
			n++
		} else if !errors.Is(err, ErrDamaged) {
			t.Fatal(err)
		}
	}
	return n
}

// sweep has the collector find orphans, and a checkpoint delete them.
func sweep(t *testing.T, db *DB) {
	runtime.GC()
	time.Sleep(time.Millisecond) // cleanups run on a goroutine of their own
	commit(t, db.NewImport(), CommitOptions{})
}

func wantSwept(t *testing.T, db *DB, after, last uint64) {
	t.Helper()
	for tries := 0; storedSince(t, db, after, last) > 0; tries++ {
		if tries == 500 {
			t.Fatalf("%d objects are never deleted", storedSince(t, db, after, last))
		}
		sweep(t, db)
	}
}

func TestReplacedDataLastsAsLongAsItsVersion(t *testing.T) {
	db := openIn(t, t.TempDir(), 1) // nothing stays in memory
	replace := func(ids IDs) {
		im := db.NewImport()
		must(t, im.Add(t.Context(), ids, "t"))
		commit(t, im, CommitOptions{Replace: true, AllowShrink: true})
	}
	replace(every(3, 1000))
	old, last := db.Current(), db.checkpoints.pool.LastID()
	replace(every(2, 1000))
	for range 3 {
		sweep(t, db)
	}
	wantCount(t, old, "t AND users(2, 3, 9)", 2)
	wantSwept(t, db, 0, last)
	wantIDs(t, db, "t AND users(2, 3, 9)", "2")
}

func TestAbandonedStagingIsDeleted(t *testing.T) {
	dir := t.TempDir()
	db := openIn(t, dir, 1)
	write(t, db, given("1", "age", "41"))
	sweep(t, db)
	abandon := func() (after, last uint64) {
		after = db.checkpoints.pool.LastID()
		wantError(t, load(t, db, CommitOptions{}, table(every(1, 1), Column{Name: "age", Kind: TextAttribute, Texts: []string{"old"}})), ErrConflict, "")
		if last = db.checkpoints.pool.LastID(); storedSince(t, db, after, last) == 0 {
			t.Fatal("the import stored nothing")
		}
		return after, last
	}
	after, last := abandon()
	wantSwept(t, db, after, last)

	after, last = abandon()
	write(t, db, tagged("synced"))
	halt(t, db)
	if db = openIn(t, dir, 1); storedSince(t, db, after, last) > 0 {
		t.Error("the staged objects outlived a crash")
	}
	wantIDs(t, db, "age = 41", "1")
}

func TestALongLogIsTrimmed(t *testing.T) {
	dir := t.TempDir()
	db := openIn(t, dir, 0)
	const writes, each = 20, checkpointBytes / 16 / 256
	for i := range writes {
		write(t, db, tagged("t", slices.Repeat([]string{fmt.Sprintf("%0256d", i)}, each)...))
	}
	db.checkpoints.mu.Lock() // waits for the one in the background
	position := db.checkpoints.position
	db.checkpoints.mu.Unlock()
	halt(t, db)
	if position == 0 || position == writes {
		t.Errorf("the checkpoint is at write %d of %d", position, writes)
	}
	wantCount(t, openIn(t, dir, 0).Current(), "t", writes)
}

func TestMissingDataIsAnError(t *testing.T) {
	dir := t.TempDir()
	db := openIn(t, dir, 0)
	write(t, db, tagged("a", "1", "2"), tagged("b", "2", "3"))
	must(t, db.Close())
	db = openIn(t, dir, 0)
	must(t, db.store.DeleteObjects([]uint64{1, 2, 3}))
	_, err := db.Count(t.Context(), "a AND b")
	wantError(t, err, ErrDamaged, "is missing")
	refuse(t, db, ErrDamaged, "is missing", tagged("a", "4"))
}
