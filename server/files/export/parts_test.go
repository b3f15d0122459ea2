package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/table"
)

func writeIDs(ctx context.Context, job Job, ids *throngv1.Ids) (*Summary, error) {
	return writeMessage(ctx, job, &throngv1.ExportResponse{Ids: ids})
}

func writeMessage(ctx context.Context, job Job, message *throngv1.ExportResponse) (*Summary, error) {
	if err := job.Check(); err != nil {
		return nil, err
	}
	out := newFileSet(job)
	defer out.discard()
	if err := out.write(message); err != nil {
		return nil, err
	}
	return out.summary, out.commit(ctx)
}

func readIDs(t *testing.T, path string) (ids []string) {
	in, err := files.Source{Path: path}.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	options := table.Options{Need: []string{"id"}}
	if in.Format == files.Text {
		options = table.Options{Header: []string{"id"}, Delimiter: table.None, Raw: true}
	}
	r, err := table.NewReader(in, options)
	for err == nil {
		var cells [][]byte
		if cells, err = r.Next(); err == nil {
			ids = append(ids, string(cells[0]))
		}
	}
	if !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	return ids
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	ids := &throngv1.Ids{
		Integers: []uint32{0, 9999, 10000, 10001, 99999, 100000, 1<<32 - 1},
		Texts:    []string{"007", "+4915112345", "=x", "'=x", "@a", "a,b", "a;=b", `"q"`, `back\slash`, "Ann Lee", "会员"},
	}
	for range 70000 {
		ids.Integers = append(ids.Integers, random.Uint32()>>random.IntN(20))
	}
	slices.Sort(ids.Integers)
	want := append(strings.Fields(strings.Trim(fmt.Sprint(ids.Integers), "[]")), ids.Texts...)
	for _, name := range []string{"a.csv", "a.CSV.gz", "a.txt", "a.jsonl.zst", "a.parquet"} {
		for maxRows, parts := range map[uint64]int{0: 1, 35004: 3} {
			summary, err := writeIDs(t.Context(), Job{Path: filepath.Join(t.TempDir(), name), MaxRows: maxRows}, ids)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, path := range summary.Files {
				got = append(got, readIDs(t, path)...)
			}
			if len(summary.Files) != parts || !slices.Equal(got, want) {
				t.Errorf("%q hold %d other IDs", summary.Files, len(got))
			}
		}
	}
}

var twoIDs = &throngv1.Ids{Integers: []uint32{1, 2}}

func TestCancelLeavesTheOldFile(t *testing.T) {
	dir := t.TempDir()
	old := filepath.Join(dir, "a.part0001.csv")
	if err := os.WriteFile(old, []byte("id\n9\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := writeIDs(ctx, Job{Path: filepath.Join(dir, "a.csv"), MaxRows: 1}, twoIDs); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if left, _ := os.ReadDir(dir); len(left) != 1 || !slices.Equal(readIDs(t, old), []string{"9"}) {
		t.Errorf("left %v", left)
	}
}

func TestFIFOIsWrittenInPlace(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	written := make(chan error)
	go func() {
		_, err := writeIDs(t.Context(), Job{Path: path}, twoIDs)
		written <- err
	}()
	got := readIDs(t, path)
	if err := <-written; err != nil || !slices.Equal(got, []string{"1", "2"}) || !isStream(path) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestWriteErrorIsReported(t *testing.T) {
	r, w := io.Pipe()
	r.CloseWithError(syscall.ENOSPC)
	if _, err := writeIDs(t.Context(), Job{Path: "-", Stdout: w}, twoIDs); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkCSV(b *testing.B) {
	ids := &throngv1.Ids{}
	for i := range uint32(1_000_000) {
		ids.Integers = append(ids.Integers, 50_000_000+7*i)
	}
	for b.Loop() {
		if _, err := writeIDs(b.Context(), Job{Path: "-", Stdout: io.Discard}, ids); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(ids.Integers)), "ns/ID")
}
