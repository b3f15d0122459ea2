package engine

import (
	"fmt"
	"slices"
	"testing"

	"github.com/cespare/xxhash/v2"
)

func TestRememberedBucketsFollowNewUsersAndRestores(t *testing.T) {
	users := func(prefix string, from, end int) (ids []string) {
		for n := from; n < end; n++ {
			ids = append(ids, fmt.Sprint(prefix, n))
		}
		return ids
	}
	// check returns how many users had to be hashed.
	check := func(db *DB, expression, salt string, passes func(bucket uint64) bool, ids []string) uint64 {
		t.Helper()
		want := len(slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !passes(xxhash.Sum64String(salt+":"+id) % 10_000) }))
		got, err := segmentOf(t, db.Current(), expression).Explain(t.Context())
		if must(t, err); got.Count != uint64(want) {
			t.Errorf("%s counted %d, want %d", expression, got.Count, want)
		}
		return got.Checked
	}
	low, high := func(b uint64) bool { return b < 3000 }, func(b uint64) bool { return b >= 3000 }
	some, all := users("a", 0, 10_000), users("a", 0, 30_000)
	db := openWith(t, tagged("some", some...), tagged("more", all[:20_000]...))
	hashed := []uint64{
		check(db, "some AND bucket('x') < 30", "x", low, some),
		check(db, "some AND NOT bucket('x') < 30", "x", high, some),
		check(db, "bucket('x') < 30", "x", low, all[:20_000]),
		check(db, "some AND bucket('y') < 30", "y", low, some),
		check(db, "some AND bucket('y') >= 30", "y", high, some),
	}
	write(t, db, tagged("more", all...))
	if hashed = append(hashed, check(db, "bucket('x') < 30", "x", low, all)); hashed[0]+hashed[1]+hashed[2] != 20_000 || hashed[5] != 10_000 {
		t.Errorf("each user should be hashed once for a condition, but the counts hashed %v", hashed)
	}

	others := users("b", 0, 10_000) // who take the same positions
	restoreInto(t, db, backupOf(t, openWith(t, tagged("some", others...))))
	check(db, "bucket('x') < 30", "x", low, others)
}
