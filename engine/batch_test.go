package engine

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// TestABatchOverSharedTagsCountsAsEachAlone has enough expressions on few enough
// tags for most to run as one program, beside some that cannot.
func TestABatchOverSharedTagsCountsAsEachAlone(t *testing.T) {
	const users = 5 << 19
	rng := rand.New(rand.NewPCG(5, 5))
	db, err := Open(t.TempDir(), Options{Create: true})
	must(t, err)
	defer func() { must(t, db.Close()) }()

	im, gaps := db.NewImport(), []int{2, 3, 5, 20, 30, 500, 900, 50_000}
	for i, gap := range gaps {
		data := make([]byte, users/8)
		for at := i << 16; at < users; at += 1 + rng.IntN(2*gap-1) {
			data[at/8] |= 0x80 >> (at % 8)
		}
		must(t, im.AddRedis(t.Context(), fmt.Sprint("t", i), 0, data))
	}
	_, err = im.Commit(t.Context(), CommitOptions{})
	must(t, err)
	write(t, db, Add{Tag: "t3", IDs: []string{"7", "9000000", "someone"}}, Remove{"t0", []string{"0", "1", "2"}})

	var parts []string
	for i := range gaps {
		parts = append(parts, fmt.Sprint("t", i))
	}
	for range 120 {
		part := func() string { return parts[rng.IntN(1+rng.IntN(len(parts)))] }
		parts = append(parts, fmt.Sprintf("(%s %s %s)", part(), []string{"&", "|", "^", "& !", "| !"}[rng.IntN(5)], part()))
	}
	counts, err := db.Current().CountAll(t.Context(), parts, "")
	must(t, err)
	for i, text := range parts {
		if want, err := db.Count(t.Context(), text); err != nil || counts[i].Count != want {
			t.Fatalf("%s counts %d in the batch, and %d alone (%v)", text, counts[i].Count, want, err)
		}
	}
}
