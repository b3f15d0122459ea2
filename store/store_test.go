package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(dir, true)
	must(t, err)
	t.Cleanup(func() { _ = s.Close() }) // most tests have closed it
	return s
}

func allocate(size int) []byte { return make([]byte, size) }

func TestOpenNeedsADatabaseOfItsOwn(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "db")
	if _, err := Open(dir, false); !errors.Is(err, ErrNoDatabase) {
		t.Errorf("opening nothing gave %v", err)
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("opening nothing made a directory")
	}
	s := open(t, dir)
	if _, err := Open(dir, false); !errors.Is(err, ErrLocked) {
		t.Errorf("opening twice gave %v", err)
	}
	must(t, s.Close())
	if _, err := s.Object(1, allocate); !errors.Is(err, ErrClosed) || !errors.Is(s.Append(1, nil, nil), ErrClosed) {
		t.Errorf("a closed store gave %v", err)
	}
}

func TestAnotherFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	must(t, s.db.Set([]byte{formatKey}, []byte{FormatVersion + 1}, pebble.Sync), s.Close())
	for range 2 { // the first refusal must release the lock
		if _, err := Open(dir, true); err == nil || !strings.Contains(err.Error(), fmt.Sprint("format version ", FormatVersion+1)) {
			t.Errorf("got %v", err)
		}
	}
}

func TestARestartKeepsTheCheckpointAndTheLogAfterIt(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	must(t, s.Append(255, [][]byte{[]byte("x"), []byte("y"), []byte("z")}, nil),
		s.PutObject(1, []byte("released")), s.PutObject(2, []byte("needed")), s.PutObject(3, []byte("loose")),
		s.Checkpoint(Checkpoint{Position: 1, Records: map[string][]byte{"a": {1}, "b": {2}}, Needed: []uint64{1}}),
		s.Checkpoint(Checkpoint{Position: 255, Records: map[string][]byte{"a": nil, "c": {3}}, Needed: []uint64{2}, Released: []uint64{1}}),
		s.Close())

	s = open(t, dir)
	var got []string
	must(t, s.Records(func(name string, value []byte) error {
		got = append(got, fmt.Sprintf("%s%d", name, value))
		return nil
	}), s.Replay(func(position uint64, entry []byte) error {
		got = append(got, fmt.Sprint(position, string(entry)))
		return nil
	}))
	for id := range uint64(4) {
		if data, err := s.Object(id, allocate); !errors.Is(err, ErrDamaged) {
			got = append(got, string(data))
		}
	}
	if got, want := strings.Join(got, " "), "b[2] c[3] 256y 257z needed"; got != want {
		t.Errorf("the store holds %q, want %q", got, want)
	}
}
