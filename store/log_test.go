package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func appendTexts(t *testing.T, s *Store, first uint64, texts ...string) {
	t.Helper()
	for i, text := range texts {
		must(t, s.Append(first+uint64(i), [][]byte{[]byte(text)}, func() {}))
	}
}

func wantLog(t *testing.T, s *Store, files int, want string) {
	t.Helper()
	got := ""
	must(t, s.Replay(func(position uint64, entry []byte) error {
		got += fmt.Sprintf("%d:%s ", position, entry)
		return nil
	}))
	if paths, _ := s.filesLike(logPrefix + "*"); got != want || len(paths) != files {
		t.Errorf("the log is %q in %d files, want %q in %d", got, len(paths), want, files)
	}
}

// spoil changes a text in the first file of the log.
func spoil(t *testing.T, dir, text string) {
	paths, _ := filepath.Glob(filepath.Join(dataPath(dir), logPrefix+"*"))
	data, err := os.ReadFile(paths[0])
	must(t, err, os.WriteFile(paths[0], bytes.Replace(data, []byte(text), bytes.ToUpper([]byte(text)), 1), 0o600))
}

func TestALogFileGoesOnceACheckpointHasAllOfIt(t *testing.T) {
	s := open(t, t.TempDir())
	appendTexts(t, s, 1, "one", "two")
	must(t, s.Checkpoint(Checkpoint{Position: 1}))
	appendTexts(t, s, 3, "three")
	wantLog(t, s, 2, "2:two 3:three ")
	must(t, s.Checkpoint(Checkpoint{Position: 2}))
	wantLog(t, s, 1, "3:three ")
	must(t, s.Checkpoint(Checkpoint{Position: 3}))
	wantLog(t, s, 0, "")
}

func TestOnlyTheLastAppendMayBeTorn(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	appendTexts(t, s, 1, "one", "two", "three")
	must(t, s.Close())

	spoil(t, dir, "three")
	s = open(t, dir)
	appendTexts(t, s, 3, "again")
	must(t, s.Close())
	s = open(t, dir)
	wantLog(t, s, 2, "1:one 2:two 3:again ")
	must(t, s.Close())

	spoil(t, dir, "one")
	if _, err := Open(dir, false); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestAFileWhoseFirstAppendWasTornIsBegunAgain(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	appendTexts(t, s, 1, "torn")
	must(t, s.Close())
	spoil(t, dir, "torn")

	s = open(t, dir)
	if err := s.Recovered(0); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v", err)
	}
	wantLog(t, s, 1, "") // what is refused is also kept
	must(t, s.Close(), os.Remove(witnessPath(dir)))

	s = open(t, dir)
	must(t, s.Recovered(0))
	appendTexts(t, s, 1, "one", "two")
	must(t, s.Checkpoint(Checkpoint{Position: 1}), s.Close())
	wantLog(t, open(t, dir), 1, "2:two ")
}

func twoGroups() []byte {
	file := appendGroup(nil, 0, 1, [][]byte{[]byte("a"), nil})
	return appendGroup(file, int64(len(file)), 3, [][]byte{[]byte("b")})
}

func TestAnyWrongBitBeforeTheLastGroupIsDamage(t *testing.T) {
	for bit := range 8 * len(groupAt(twoGroups(), 0)) {
		file := twoGroups()
		file[bit/8] ^= 1 << (bit % 8)
		if err := readGroups(file, func(uint64, []byte) error { return nil }); !errors.Is(err, ErrDamaged) {
			t.Errorf("with bit %d wrong, got %v", bit, err)
		}
	}
}

// Bytes are tried as they are and, to get past the checksum, as a group's entries.
func FuzzReadGroups(f *testing.F) {
	f.Add(twoGroups())
	f.Add([]byte("\x01\x00\x00\x00x\x09\x00\x00\x00y"))
	f.Fuzz(func(t *testing.T, data []byte) {
		sealed := append(make([]byte, groupHeader), data...)
		seal(sealed, 0, 1)
		for _, file := range [][]byte{data, sealed} {
			read := 0
			err := readGroups(file, func(_ uint64, entry []byte) error {
				read += 4 + len(entry)
				return nil
			})
			if read > len(file) || err != nil && !errors.Is(err, ErrDamaged) {
				t.Errorf("read %d of %d bytes: %v", read, len(file), err)
			}
		}
	})
}

func TestACopyOfALogFileIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	appendTexts(t, s, 1, "one")
	path := s.log.files[0].path
	must(t, s.Close(), os.Link(path, path+".bak"))
	s = open(t, dir)
	wantLog(t, s, 2, "1:one ")
	must(t, s.Checkpoint(Checkpoint{Position: 1}))
	wantLog(t, s, 1, "")
}
