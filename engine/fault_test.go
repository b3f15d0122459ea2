package engine

import (
	"bytes"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/throngdb/throng/store/simdisk"
)

func openOn(t testing.TB, disk *simdisk.Disk, opts Options) *DB {
	t.Helper()
	opts.Create, opts.disk = true, disk.Mount()
	db, err := Open("/db", opts)
	must(t, err)
	t.Cleanup(func() { _ = db.Close() }) // many tests have closed it
	return db
}

func TestAFailedSyncPublishesNothingAndStopsWrites(t *testing.T) {
	disk := simdisk.New()
	db := openOn(t, disk, Options{})
	write(t, db, tagged("a", "1"))
	disk.Arm(simdisk.WriteError, 1) // the write succeeds, and its sync does not
	for range 2 {
		refuse(t, db, ErrFailed, "writes have stopped until a restart: input/output error", tagged("a", "2"))
	}
	wantError(t, db.Writable(), ErrFailed, "")
	wantIDs(t, db, "a", "1")
	must(t, db.Close())
	write(t, openOn(t, disk, Options{}), tagged("a", "3"))
}

func TestADiskWithoutAnySpaceCanStillBeRead(t *testing.T) {
	disk := simdisk.New()
	db := openOn(t, disk, Options{})
	write(t, db, tagged("a", "1"))
	must(t, db.Close())
	disk.Arm(simdisk.Full, 0)
	db = openOn(t, disk, Options{})
	wantIDs(t, db, "a", "1")
	must(t, db.Current().Backup(t.Context(), new(bytes.Buffer)))
	refuse(t, db, ErrFailed, "no space left", Drop{"a"})
	must(t, db.Close())
}

func TestBelowTheReserveOnlyGrowthIsRefused(t *testing.T) {
	disk := simdisk.New()
	db := openOn(t, disk, Options{})
	write(t, db, tagged("a", "1", "2"), tagged("b", "3"))
	backup := backupOf(t, db)
	disk.SetFree(100 << 20)
	refuse(t, db, ErrNoSpace, "100 MiB is free, and 512 MiB is kept", tagged("a", "4"))
	refuse(t, db, ErrNoSpace, "", Drop{"b"}, tagged("a", "4"))
	wantError(t, load(t, db, CommitOptions{}, events(visits(every(1, 3), "2026-01-01"))), ErrNoSpace, "")
	_, err := db.Restore(t.Context(), bytes.NewReader(backup), true)
	wantError(t, err, ErrNoSpace, "")
	write(t, db, Remove{"a", []string{"1"}}, Drop{"b"})
	must(t, db.Close())

	db = openOn(t, disk, Options{})
	wantIDs(t, db, "a", "2")
	disk.SetFree(1 << 30)
	write(t, db, tagged("a", "4"))
}

// noise returns IDs whose bitmap takes a megabyte and does not compress.
func noise() (ids IDs) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 500_000 {
		ids.Integers = append(ids.Integers, rng.Uint32())
	}
	return ids
}

func storeFiles(t *testing.T, dir, pattern string) (paths []string, size int64) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "store", pattern))
	must(t, err)
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			size += info.Size()
		}
	}
	return paths, size
}

func TestADropOnAFullDiskGivesItsSpaceBack(t *testing.T) {
	dir := t.TempDir()
	db := openIn(t, dir, 0)
	im := db.NewImport()
	must(t, im.Add(t.Context(), noise(), "large"))
	commit(t, im, CommitOptions{})
	write(t, db, Pin{"large", Roaring}, tagged("large", "1"))
	must(t, db.Close())
	_, before := storeFiles(t, dir, "*.sst")

	db, err := Open(dir, Options{DiskReserve: 1 << 62})
	must(t, err)
	defer db.Close()
	write(t, db, Drop{"large"})
	for tries, last := 0, uint64(0); ; tries++ {
		last = db.reclaim(last)
		if _, now := storeFiles(t, dir, "*.sst"); now < before*3/4 { // the users stay known
			return
		} else if tries == 1000 {
			t.Fatalf("the tables take %d bytes, and took %d before the drop", now, before)
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// Whichever byte of whichever file is wrong, the answers are right or refused.
func TestDamagedBytesAreNeverServed(t *testing.T) {
	source := t.TempDir()
	db := openIn(t, source, 0)
	want, w := firstFacts(t, db), workload{Rand: rand.New(rand.NewPCG(*firstSeed, 0))}
	for i := range 8 {
		if i == 4 { // so that there are tables as well as a log
			must(t, db.Close())
			db = openIn(t, source, 0)
		}
		s := w.write(want)
		must(t, s.run(t.Context(), db))
		s.effect(want)
	}
	halt(t, db)
	paths, _ := storeFiles(t, source, "*")
	refused := 0
	for _, path := range paths {
		data, err := os.ReadFile(path)
		must(t, err)
		if name := filepath.Base(path); len(data) == 0 || name[0] == 'O' { // Pebble's note of its options
			continue
		}
		for range 4 * *seeds {
			dir, at, bit := t.TempDir(), w.IntN(len(data)), byte(1)<<w.IntN(8)
			must(t, os.CopyFS(dir, os.DirFS(source)))
			data[at] ^= bit
			must(t, os.WriteFile(filepath.Join(dir, "store", filepath.Base(path)), data, 0o600))
			data[at] ^= bit
			if got, err := observeIn(t, dir); err != nil {
				if refused++; strings.Contains(err.Error(), "detail carrier") {
					t.Errorf("the error has Pebble's placeholder: %v", err)
				}
			} else if wrong := differences(got, want); wrong != "" {
				t.Fatalf("with byte %d of %s changed:\n%s", at, path, wrong)
			}
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}

func TestALogThatLostItsEndIsNoticed(t *testing.T) {
	dir := t.TempDir()
	db := openIn(t, dir, 0)
	write(t, db, tagged("unsubscribed", "1"))
	logs, _ := storeFiles(t, dir, "writes-*")
	before, err := os.ReadFile(logs[0])
	must(t, err)
	write(t, db, tagged("unsubscribed", "2"))
	halt(t, db)
	after, err := os.ReadFile(logs[0])
	must(t, err)
	second := 0 // where that write starts, which may be over zeros
	for second < len(before) && before[second] == after[second] {
		second++
	}
	must(t, os.Truncate(logs[0], int64(second+5)))
	_, err = Open(dir, Options{})
	wantError(t, err, ErrDamaged, "ends at write 1, but 2 were acknowledged")
	must(t, os.Remove(filepath.Join(dir, "store", "acknowledged")))
	wantIDs(t, openIn(t, dir, 0), "unsubscribed", "1")
}

func observeIn(t *testing.T, dir string) (facts, error) {
	db, err := Open(dir, Options{})
	if err != nil {
		return nil, err
	}
	defer db.Close()
	got, err := observe(t.Context(), db)
	if checked, _ := db.Check(t.Context()); err != nil && (!errors.Is(err, ErrDamaged) || len(checked.Problems) == 0) {
		t.Errorf("a query gave %v, and the check %q", err, checked.Problems)
	}
	return got, err
}

func TestFilesArePrivate(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "db")
	db := openIn(t, dir, 0)
	write(t, db, tagged("a", "1"))
	must(t, db.Close())
	must(t, openIn(t, dir, 0).Close())
	must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestOnlyAnUnusedDatabaseIsDiscarded(t *testing.T) {
	parent := t.TempDir()
	dir := filepath.Join(parent, "new", "db")
	db := openIn(t, dir, 0)
	refuse(t, db, ErrInvalid, "", tagged("a", ""))
	must(t, db.Discard())
	if left, err := os.ReadDir(parent); err != nil || len(left) > 0 {
		t.Errorf("%v is left (%v)", left, err)
	}
	must(t, openIn(t, dir, 0).Close())
	must(t, openIn(t, dir, 0).Discard())
	db, err := Open(dir, Options{})
	must(t, err)
	must(t, db.Close())
}
