package export

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func exportFour(t *testing.T, maxRows uint64) error {
	_, err := writeIDs(t.Context(), Job{Path: "a.csv", MaxRows: maxRows}, &throngv1.Ids{Integers: []uint32{1, 2, 3, 4}})
	return err
}

func listing(t *testing.T) (names []string) {
	entries, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestEarlierFilesAreRemoved(t *testing.T) {
	t.Chdir(t.TempDir())
	others := []string{"a.b.part0003.csv", "a.csv.gz", "a.part0000.csv", "a.part00003.csv", "a.part0003.txt", "a.part3.csv", "aa.part0003.csv"}
	for _, name := range others {
		if err := os.WriteFile(name, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// A reader has taken a part, which leaves a gap.
	if err := errors.Join(exportFour(t, 1), os.Remove("a.part0003.csv")); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		maxRows uint64
		want    []string
	}{
		{2, []string{"a.part0001.csv", "a.part0002.csv"}},
		{0, []string{"a.csv"}},
		{4, []string{"a.part0001.csv"}},
	} {
		err, want := exportFour(t, step.maxRows), slices.Sorted(slices.Values(append(step.want, others...)))
		if got := listing(t); err != nil || !slices.Equal(got, want) {
			t.Errorf("--max-rows %d left %q, %v", step.maxRows, got, err)
		}
	}
}

func TestOthersFilesStopAnExport(t *testing.T) {
	write := func(path string) error { return os.WriteFile(path, []byte("id\n99\n"), 0o600) }
	for name, c := range map[string]struct {
		path    string
		make    func(path string) error
		maxRows uint64
	}{
		"a whole file":   {"a.csv", write, 2},
		"a further part": {"a.part0009.csv", write, 2},
		"an edited part": {"a.part0004.csv", write, 0},
		"a renamed part": {"a.csv", func(path string) error { return os.Rename("a.part0004.csv", path) }, 2},
		"a link":         {"a.csv", func(path string) error { return os.Symlink("a.part0001.csv", path) }, 2},
		"a directory":    {"a.part0005.csv", func(path string) error { return os.Mkdir(path, 0o700) }, 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := errors.Join(exportFour(t, 1), c.make(c.path)); err != nil {
				t.Fatal(err)
			}
			before := listing(t)
			if err := exportFour(t, c.maxRows); err == nil || !strings.HasPrefix(err.Error(), c.path+" would pass") {
				t.Errorf("got %v", err)
			}
			if after := listing(t); !slices.Equal(after, before) || !slices.Equal(readIDs(t, "a.part0001.csv"), []string{"1"}) {
				t.Errorf("%q became %q, or the first part changed", before, after)
			}
		})
	}
}
