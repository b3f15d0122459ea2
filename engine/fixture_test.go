package engine

import (
	"errors"
	"strings"
	"testing"

	"github.com/throngdb/throng/engine/value"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantError checks an error's kind, unless that is nil, and a part of its message.
func wantError(t testing.TB, err, kind error, message string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) || !strings.Contains(err.Error(), message) {
		t.Errorf("got the error %v, want %q of the kind %v", err, message, kind)
	}
}

func openIn(t testing.TB, dir string, memory int64) *DB {
	t.Helper()
	db, err := Open(dir, Options{Create: true, Memory: memory})
	must(t, err)
	t.Cleanup(func() {
		if err := db.Close(); !errors.Is(err, ErrClosed) {
			must(t, err)
		}
	})
	return db
}

// openWith returns a new database that holds the changes.
func openWith(t testing.TB, changes ...Change) *DB {
	t.Helper()
	db := openIn(t, t.TempDir(), 0)
	write(t, db, changes...)
	return db
}

// halt stops a database as a crash would: without a checkpoint.
func halt(t testing.TB, db *DB) {
	db.stop()
	must(t, db.store.Close())
}

func write(t testing.TB, db *DB, changes ...Change) {
	t.Helper()
	_, err := db.Write(t.Context(), changes...)
	must(t, err)
}

func refuse(t testing.TB, db *DB, kind error, message string, changes ...Change) {
	t.Helper()
	before := db.Current()
	_, err := db.Write(t.Context(), changes...)
	if wantError(t, err, kind, message); db.Current() != before {
		t.Errorf("the refused write %.200v made a version", changes)
	}
}

func tagged(tag string, ids ...string) Add { return Add{Tag: tag, IDs: ids, Create: true} }

func given(id, attribute, text string) Set {
	return Set{ID: id, Attribute: attribute, Value: text, Create: true}
}

func timeOf(text string) value.Time {
	t, _ := value.ParseTime(text)
	return t
}

func did(id, event, when string) Record {
	return Record{Event: event, ID: id, Time: timeOf(when), Create: true}
}

// every returns n integer IDs that are step apart.
func every(step, n uint32) (ids IDs) {
	for i := range n {
		ids.Integers = append(ids.Integers, i*step)
	}
	return ids
}

func segmentOf(t testing.TB, v *Version, expression string) *Segment {
	t.Helper()
	s, err := v.Segment(Query{Expression: expression})
	must(t, err)
	return s
}

// wantIDs checks who matches, given as a list with spaces.
func wantIDs(t testing.TB, db *DB, expression, want string) {
	t.Helper()
	page, err := db.Page(t.Context(), Query{Expression: expression}, 0, "")
	must(t, err)
	if got := strings.Join(page.IDs, " "); got != want {
		t.Errorf("%s holds %q, want %q", expression, got, want)
	}
}

func wantCount(t testing.TB, v *Version, expression string, want uint64) {
	t.Helper()
	got, err := segmentOf(t, v, expression).Count(t.Context())
	if err != nil || got != want {
		t.Errorf("%.200s counts %d (%v), want %d", expression, got, err, want)
	}
}
