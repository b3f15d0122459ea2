package export

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// randomBits returns a message with that share of its bits set, and their IDs.
func randomBits(first uint32, bytes, percent int) (m *throngv1.ExportResponse, ids []string) {
	random := rand.New(rand.NewPCG(uint64(first), 1))
	m = &throngv1.ExportResponse{FirstBit: first, Bits: make([]byte, bytes)}
	for i := range uint32(8 * bytes) {
		if random.IntN(100) < percent {
			m.Bits[i/8] |= 0x80 >> (i % 8)
			ids = append(ids, fmt.Sprint(first+i))
		}
	}
	return m, ids
}

func TestBitsAreWrittenAsTheirIDs(t *testing.T) {
	const bytes = 5003
	for _, first := range []uint32{0, 9992, 65536, 99_990_000, 999_999_992, 1<<32 - 8*bytes} {
		for name, percent := range map[string]int{"a.csv": 15, "a.txt": 1, "a.jsonl": 100} {
			message, want := randomBits(first, bytes, percent)
			summary, err := writeMessage(t.Context(), Job{Path: filepath.Join(t.TempDir(), name)}, message)
			if err != nil {
				t.Fatal(err)
			}
			if got := readIDs(t, summary.Files[0]); !slices.Equal(got, want) || summary.Rows != uint64(len(want)) {
				t.Errorf("from %d on, %s has %d IDs and counts %d, which are not the %d wanted", first, name, len(got), summary.Rows, len(want))
			}
		}
	}
}

// The file is long enough for every block to be used again, and the parts end
// in the middle of a message.
func TestLongFilesAndPartsOfBits(t *testing.T) {
	message, want := randomBits(900_000_000, 160<<10, 90)
	for maxRows, parts := range map[uint64]int{0: 1, 500_000: 3} {
		summary, err := writeMessage(t.Context(), Job{Path: filepath.Join(t.TempDir(), "a.txt"), MaxRows: maxRows}, message)
		if err != nil {
			t.Fatal(err)
		}
		var got []byte
		for _, path := range summary.Files {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, text...)
		}
		if len(summary.Files) != parts || string(got) != strings.Join(want, "\n")+"\n" || summary.Users != uint64(len(want)) {
			t.Errorf("%q hold other IDs, or %d is not their number", summary.Files, summary.Users)
		}
	}
}

func BenchmarkBits(b *testing.B) {
	message, ids := randomBits(50_000_000, 4<<20, 15)
	for b.Loop() {
		if _, err := writeMessage(b.Context(), Job{Path: "-", Stdout: io.Discard}, message); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(ids)), "ns/ID")
}

func TestDigitCount(t *testing.T) {
	edges := leastWith[:]
	for shift := range 32 {
		edges = append(edges, 1<<shift)
	}
	for _, edge := range edges {
		for _, id := range []uint32{edge - 1, edge} {
			if got := digitCount(id); got != len(strconv.Itoa(int(id))) {
				t.Errorf("%d has %d digits", id, got)
			}
		}
	}
}
