package load

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/throngdb/throng/server/files"
)

var roaringJob = Job{Format: files.Roaring, Tags: []string{"t"}}

func serialize(t *testing.T, bitmap interface{ ToBytes() ([]byte, error) }) string {
	data, err := bitmap.ToBytes()
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestRoaringForms(t *testing.T) {
	for want, data := range map[string]string{
		"1:t 4294967295:t":                        serialize(t, roaring.BitmapOf(1, 1<<32-1)),
		"18446744073709551615:t 4294967296:t 7:t": serialize(t, roaring64.BitmapOf(7, 1<<32, 1<<64-1)),
		"": serialize(t, roaring.New()),
	} {
		if got, _, err := staged(t, roaringJob, data); err != nil || strings.Join(got, " ") != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
		for n := range len(data) + 1 {
			damaged := (data + "x")[:n+n/len(data)] // cut short, or one byte too long
			if _, _, err := staged(t, roaringJob, damaged); err == nil || !strings.Contains(err.Error(), "standard input: this is not a whole") {
				t.Errorf("%d of %d bytes gave %v", len(damaged), len(data), err)
			}
		}
	}
}

func TestBucketCountLikeACookie(t *testing.T) {
	bitmap := roaring64.New()
	for upper := range uint64(12346) {
		bitmap.Add(upper << 32)
	}
	if got, _, err := staged(t, roaringJob, serialize(t, bitmap)); err != nil || len(got) != 12346 {
		t.Errorf("got %d users, %v", len(got), err)
	}
}

func TestLargeRoaringGoesInPieces(t *testing.T) {
	bitmap := roaring.New()
	for i := range uint32(messageBytes / 2) {
		bitmap.Add(i * 8191)
	}
	bitmap.AddRange(1<<32-70000, 1<<32)
	var want []string
	for n := range roaring.Values(bitmap) {
		want = append(want, fmt.Sprint(n, ":t"))
	}
	slices.Sort(want)
	if got, _, err := staged(t, roaringJob, serialize(t, bitmap)); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %d of %d users, %v", len(got), len(want), err)
	}
}
