package engine

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/throngdb/throng/engine/value"
)

var regenerate = flag.Bool("regenerate", false, "rewrite the fixture of the current format version, which must be unreleased")

func fixtureDir(version int) string { return fmt.Sprint("testdata/format", version) }

// fixtureClock keeps the fixture's keys and lifetimes from running out.
var fixtureClock = clockAt("2026-01-10").now

// TestEveryFormatIsReadWhole opens what earlier builds wrote. If it fails after
// a release, the change needs a new FormatVersion and a way to read the old one.
func TestEveryFormatIsReadWhole(t *testing.T) {
	if *regenerate {
		writeFixture(t, fixtureDir(FormatVersion))
	}
	for version := 1; version <= FormatVersion; version++ {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS(filepath.Join(fixtureDir(version), "db"))))
		db, err := Open(dir, Options{now: fixtureClock})
		must(t, err)
		wantEveryKind(t, db)
		must(t, db.Close())

		file, err := os.ReadFile(filepath.Join(fixtureDir(version), "backup"))
		must(t, err)
		db, err = Open(t.TempDir(), Options{Create: true, now: fixtureClock})
		must(t, err)
		restoreInto(t, db, file)
		wantEveryKind(t, db)
		must(t, db.Close())
	}
}

func writeFixture(t *testing.T, dir string) {
	must(t, os.RemoveAll(dir))
	opts := Options{Create: true, now: fixtureClock}
	db, err := Open(filepath.Join(dir, "db"), opts)
	must(t, err)
	storeEveryKind(t, db)
	must(t, db.Close())
	db, err = Open(filepath.Join(dir, "db"), opts)
	must(t, err)
	_, err = db.WriteOnce(t.Context(), Once{Key: "logged"}, everyChange()...)
	must(t, err)
	writeEveryKey(t, db, "replayed")
	must(t, os.WriteFile(filepath.Join(dir, "backup"), backupOf(t, db), 0o600))
	halt(t, db) // leaves that write in the log
}

// storeEveryKind makes every kind of record and every form of block.
func storeEveryKind(t testing.TB, db *DB) {
	write(t, db, SetTimeZone{"Europe/Berlin"})
	im := db.NewImport()
	var texts IDs
	for n := range 1100 { // more than a page of the dictionary
		texts.Texts = append(texts.Texts, "u"+strconv.Itoa(n))
	}
	must(t, im.Add(t.Context(), texts, "texts"))
	must(t, im.Add(t.Context(), every(1, 1000), "runs"))
	must(t, im.Add(t.Context(), every(50, 1300), "packed"))
	must(t, im.Add(t.Context(), every(100_000, 5), "thin", "both", "dropped"))
	must(t, im.Add(t.Context(), every(10_000, 12), "array"))
	must(t, im.AddEvents(t.Context(), visits(every(1, 3), "2026-01-02")))
	commit(t, im, CommitOptions{Once: Once{Key: "imported"}})
	write(t, db, tagged("dense", "7"), Pin{"dense", Dense}, tagged("dense", "8"), Pin{"both", Both}, Remove{"both", []string{"200000", "300000", "400000"}},
		given("1", "plan", "Gold"), given("1", "age", "-41.5"), given("1", "born", "1984-02-29"), given("1", "home", "x"), given("1", "home", ""),
		Set{ID: "1", Attribute: "home", Value: "52.52,13.405", Kind: LocationAttribute},
		Save{"golden", "plan = 'gold'"}, Expire{"texts", fixtureClock().Add(time.Hour)}, Retain{"visit", 30})
	delta, err := db.Changes(t.Context(), FeedQuery{Expression: "@golden", Feed: "ads", Tracked: []string{"plan"}})
	must(t, err)
	must(t, db.ConfirmChanges(t.Context(), "ads", delta.Version))
	writeEveryKey(t, db, "stored")
	storeErasures(t, db)
}

// storeErasures leaves both kinds of mark, blanked texts and a farewell.
func storeErasures(t testing.TB, db *DB) {
	write(t, db, tagged("leaving", "erased", "4000000000"), given("erased", "plan", "own"))
	exportChanges(t, db, FeedQuery{Expression: "leaving", Feed: "crm"})
	erase(t, db, "erased", "4000000000")
}

func wantErasures(t *testing.T, db *DB) {
	t.Helper()
	wantIDs(t, db, "leaving OR users('erased', 4000000000)", "")
	wantChanges(t, db, FeedQuery{Expression: "leaving", Feed: "crm"}, "-4000000000 -erased")
	if done := erase(t, db, "erased", "4000000000"); done.Before != 2 {
		t.Errorf("only %d IDs are still erased", done.Before)
	}
}

// everyChange has one of each kind that the log can hold.
func everyChange() []Change {
	buy := did("u1", "buy", "2026-01-05 18:30")
	buy.Amount, _ = value.ParseNumber("29.90")
	return []Change{
		SetTimeZone{"Europe/Berlin"}, tagged("logged", "1", "2", "new"), Remove{"logged", []string{"2"}}, Pin{"logged", Roaring},
		Drop{"dropped"}, given("2", "plan", "free"), buy, did("3", "buy", "2025-01-01"), Save{"buyers", "buy"},
		Expire{"logged", fixtureClock().Add(time.Hour)}, Retain{"buy", 90}, sweepAt(fixtureClock().Unix()),
		given("erased", "plan", "lost"), did("4000000000", "buy", "2026-01-05"),
	}
}

func wantEveryKind(t *testing.T, db *DB) {
	t.Helper()
	wantSound(t, db)
	wantEveryKey(t, db, "stored")
	wantEveryKey(t, db, "replayed")
	defer wantErasures(t, db)
	v := db.Current()
	for expression, want := range map[string]uint64{"texts": 1100, "runs": 1000, "packed": 1300, "runs AND packed": 20, "array": 12, "thin": 5, "thin AND array": 2} {
		wantCount(t, v, expression, want)
	}
	for expression, want := range map[string]string{
		"texts AND users('u0', 'u1099')": "u0 u1099", "dense": "7 8", "both": "0 100000", "logged": "1 new",
		"@golden AND age = -41.5 AND born = '1984-02-29' AND near(home, 52.52, 13.405, 1 m)": "1",
		"plan = 'free'": "2", "visit ON 2026-01-02": "0 1 2", "@buyers": "u1", "sum(buy) = 29.9": "u1",
	} {
		wantIDs(t, db, expression, want)
	}
	wantMistake(t, db, "dropped", 1, "unknown name")
	expires := fixtureClock().Add(time.Hour).UnixMilli()
	got := fmt.Sprint(v.TimeZone(), slices.Collect(v.Lifetimes("")))
	if want := fmt.Sprintf("Europe/Berlin[{buy 0 90} {logged %d 0} {texts %[1]d 0} {visit 0 30}]", expires); got != want {
		t.Errorf("the settings are %s, want %s", got, want)
	}
	if feeds := slices.Collect(v.Feeds("")); len(feeds) != 2 || feeds[0].Users != 1 || !feeds[0].Confirmed {
		t.Errorf("the feeds are %+v", feeds)
	}
	for _, key := range []string{"imported", "logged"} {
		_, err := db.WriteOnce(t.Context(), Once{Key: key}, tagged("other"))
		wantError(t, err, ErrKeyReused, "")
	}
}
