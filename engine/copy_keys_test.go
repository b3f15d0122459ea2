package engine

import (
	"slices"
	"testing"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/keys"
)

func openWithErased(t *testing.T, ids ...string) *DB {
	db, err := Open(t.TempDir(), Options{Create: true})
	if err == nil {
		t.Cleanup(func() { _ = db.Close() })
		_, err = db.applier.submit(t.Context(), &job{apply: func(c *catalog.Catalog) error {
			c.Erased = c.Erased.With(ids)
			return nil
		}})
	}
	if err != nil {
		t.Fatal(err)
	}
	return db
}

func TestACopyVerifiesWithoutItsErasedUsers(t *testing.T) {
	db, data, draft := openWithErased(t, "0"), []byte{0xc0, 0}, new(keys.Draft)
	if err := draft.Append(data); err != nil {
		t.Fatal(err)
	}
	state := KeyState{Digest: draft.Finish()}
	copies := []KeyCopy{{Name: []byte("tag:small"), State: state, Bytes: data}, {Name: []byte("tag:large"), State: state, Draft: draft}}
	for _, want := range []CopyOutcome{CopyWritten, CopySame} {
		if got, err := db.CopyKeys(t.Context(), copies, CopyOptions{}); err != nil || !slices.EqualFunc(got, []CopyOutcome{want, want}, hasOutcome) {
			t.Fatalf("got %v (%v), want %v", got, err, want)
		}
	}
	if known := db.Current().catalog.Known; known.Count() != 1 || !known.Has(1) {
		t.Errorf("%d users are known, want only user 1", known.Count())
	}
}

func TestIngestSkipsErasedUsers(t *testing.T) {
	db := openWithErased(t, "ann")
	tag := func(id string) Entry { return Entry{Changes: []Change{Add{"a", []string{id}, true}}} }
	got, refusals, err := db.Ingest(t.Context(), Stretch{Reader: Reader{Stream: "s", Group: "g"}, Position: "2", Entries: []Entry{tag("ann"), tag("bob")}})
	if want := (Bookmark{Position: "2", Applied: 1, Erased: 1}); got != want || refusals != nil || err != nil || db.Current().catalog.Known.Count() != 1 {
		t.Errorf("got %+v (%v, %v), want %+v and one known user", got, refusals, err, want)
	}
}

func hasOutcome(c Copied, want CopyOutcome) bool { return c.Outcome == want }
