package engine

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/dictionary"
	"github.com/throngdb/throng/store/simdisk"
)

func backupOf(t testing.TB, db *DB) []byte {
	t.Helper()
	var file bytes.Buffer
	must(t, db.Current().Backup(t.Context(), &file))
	return file.Bytes()
}

func restoreInto(t testing.TB, db *DB, file []byte) {
	t.Helper()
	_, err := db.Restore(t.Context(), bytes.NewReader(file), true)
	must(t, err)
}

// writerFunc lets a test act in the middle of a backup.
type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func TestABackupUnderWritesHoldsOneVersion(t *testing.T) {
	db := openOn(t, simdisk.New(), Options{Memory: 1})
	im := db.NewImport()
	must(t, im.Add(t.Context(), noise(), "a", "b"))
	commit(t, im, CommitOptions{})
	users := db.Current().KnownUsers()
	var file bytes.Buffer
	must(t, db.Current().Backup(t.Context(), writerFunc(func(data []byte) (int, error) {
		write(t, db, Drop{"b"}, tagged("b", "late"))
		sweep(t, db)
		return file.Write(data)
	})))
	restoreInto(t, db, file.Bytes())
	wantCount(t, db.Current(), "a AND b", users)
	wantCount(t, db.Current(), "all()", users)
}

func TestABadBackupChangesNothing(t *testing.T) {
	good := backupOf(t, openWith(t, tagged("a", "1", "ann")))
	db := openOn(t, simdisk.New(), Options{})
	write(t, db, tagged("kept", "2"))
	before := db.Current()
	try := func(file []byte) {
		t.Helper()
		_, err := db.Restore(t.Context(), bytes.NewReader(file), true)
		wantError(t, err, ErrBadBackup, "")
	}
	for at := range good {
		flipped := slices.Clone(good)
		flipped[at] ^= 1 << (at % 8)
		try(flipped)
		try(good[:at])
	}
	try(append(slices.Clone(good), 0))
	_, err := db.Restore(t.Context(), bytes.NewReader(good), false)
	if wantError(t, err, ErrNotEmpty, ""); db.Current() != before {
		t.Error("a refused restore made a version")
	}
}

func TestARestoreEndsWhatBeganBeforeIt(t *testing.T) {
	db, q := openWith(t, tagged("a", "1", "2", "3")), Query{Expression: "a"}
	file, token := backupOf(t, db), firstToken(t, db, q)
	im := db.NewImport()
	must(t, im.Add(t.Context(), IDs{Texts: []string{"ann"}}, "a"))
	other := openWith(t)
	for _, into := range []*DB{db, other} {
		restoreInto(t, into, file)
		_, err := into.Page(t.Context(), q, 1, token)
		if wantError(t, err, ErrInvalid, "before a restore"); into.Current().Number() != 2 {
			t.Errorf("the version is %d", into.Current().Number())
		}
	}
	_, err := im.Commit(t.Context(), CommitOptions{})
	wantError(t, err, ErrConflict, "restored during the import")
}

func TestCheckAndRestoreNoticeNonsense(t *testing.T) {
	only := func(position uint64) *bitmap.Bitmap { return bitmap.FromSorted(Auto, []uint64{position}) }
	change := func(c *catalog.Catalog, name string) (*catalog.Attribute, *catalog.Event) {
		e := *c.Names.Exact(name)
		if c.Names.Put(&e); e.Kind == Event {
			e.Event = new(*e.Event)
		} else {
			e.Attribute = new(*e.Attribute)
		}
		return e.Attribute, e.Event
	}
	for want, spoil := range map[string]func(*catalog.Catalog){
		`"t" (a tag): 1 of its users are not known`: func(c *catalog.Catalog) { c.Names.Put(&catalog.Entry{Name: "t", Kind: Tag, Tag: only(9)}) },
		"a user has no ID":                          func(c *catalog.Catalog) { c.IDs = new(dictionary.Dictionary) },
		"belongs to no tag or event":                func(c *catalog.Catalog) { c.Lifetimes.Put(&catalog.Lifetime{Name: "gone", Days: 1}) },
		"have only part of a value":                 func(c *catalog.Catalog) { a, _ := change(c, "age"); a.Users = only(2) },
		"not in its dictionary":                     func(c *catalog.Catalog) { a, _ := change(c, "plan"); a.Texts = new(dictionary.Dictionary) },
		"had it on no day":                          func(c *catalog.Catalog) { _, e := change(c, "buy"); e.Days = nil },
		"missing from those who ever had it":        func(c *catalog.Catalog) { _, e := change(c, "buy"); e.Ever = only(2) },
	} {
		db := openOn(t, simdisk.New(), Options{})
		write(t, db, tagged("t", "2", "ann"), given("1", "age", "41"), given("1", "plan", "gold"), did("1", "buy", "2026-01-01"))
		wantSound(t, db)
		_, err := db.applier.submit(t.Context(), &job{apply: func(c *catalog.Catalog) error { spoil(c); return nil }})
		must(t, err)
		if checked, err := db.Check(t.Context()); err != nil || len(checked.Problems) != 1 || !strings.Contains(checked.Problems[0], want) {
			t.Errorf("the check found %q (%v), want %q", checked.Problems, err, want)
		}
		_, err = db.Restore(t.Context(), bytes.NewReader(backupOf(t, db)), true)
		wantError(t, err, ErrBadBackup, want)
	}
}

func TestCheckReadsTheDiskEvenForWhatIsLoaded(t *testing.T) {
	db := openWith(t, tagged("a", "1"))
	must(t, db.checkpoints.save(db.Current()))
	must(t, db.store.DeleteObjects([]uint64{1, 2}))
	wantIDs(t, db, "a", "1")
	if checked, err := db.Check(t.Context()); err != nil || len(checked.Problems) != 2 {
		t.Errorf("the check found %q, %v", checked.Problems, err)
	}
}
