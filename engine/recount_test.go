package engine

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/throngdb/throng/engine/value"
)

// TestRememberedCountsFollowWrites compares each count with Explain's, which
// never reuses one.
func TestRememberedCountsFollowWrites(t *testing.T) {
	const users = 3 << 20
	rng := rand.New(rand.NewPCG(11, 11))
	db, err := Open(t.TempDir(), Options{Create: true, ResultCache: 64 << 10})
	must(t, err)
	defer func() { must(t, db.Close()) }()

	im := db.NewImport()
	for i, gap := range []int{2, 3, 20, 500, 50_000} {
		data := make([]byte, users/8)
		for at := rng.IntN(gap); at < users; at += 1 + rng.IntN(2*gap-1) {
			data[at/8] |= 0x80 >> (at % 8)
		}
		must(t, im.AddRedis(t.Context(), fmt.Sprint("t", i), 0, data))
	}
	ids, x := make([]uint32, 200_000), Column{Name: "x", Kind: NumberAttribute}
	for i := range ids {
		ids[i], x.Numbers = uint32(i), append(x.Numbers, value.Number{Mantissa: rng.Int64N(100)})
	}
	must(t, im.AddTable(t.Context(), IDs{Integers: ids}, []Column{x}, nil))
	_, err = im.Commit(t.Context(), CommitOptions{})
	must(t, err)

	// Most writes go to a few users, so that they undo and overlap each other.
	user := func() string {
		return fmt.Sprint([]int{rng.IntN(20), 1<<20 - 5 + rng.IntN(10), rng.IntN(users + 100)}[rng.IntN(3)])
	}
	expressions := []string{
		"t0 AND t1", "NOT (t0 OR t1)", "t0 XOR t1 XOR t3", "(t0 OR t4) AND t1 AND NOT t2", "atleast(2, 't*')",
		"x > 40 AND (t0 XOR t1)", "t0 AND t1 AND bucket('a') < 1", "(t0 OR t1) AND NOT @kept",
	}
	write(t, db, Save{"kept", "t2"})
	var earlier *Version
	for round := range 120 {
		for range rng.IntN(6) {
			tag := fmt.Sprint("t", rng.IntN(5))
			write(t, db, []Change{
				Add{Tag: tag, IDs: []string{user(), user()}}, Remove{tag, []string{user(), user()}},
				Add{Tag: "t0", IDs: []string{user()}}, Remove{"t1", []string{user()}},
				Set{ID: user(), Attribute: "x", Value: fmt.Sprint(rng.IntN(100))},
			}[rng.IntN(5)])
		}
		v := db.Current()
		switch round % 10 {
		case 3:
			write(t, db, Save{"kept", []string{"t2", "t3", "t2 OR t4"}[rng.IntN(3)]})
			earlier = v
		case 6:
			v = earlier
		}
		for _, text := range expressions {
			s, err := v.Segment(Query{Expression: text})
			must(t, err)
			got, err := s.Count(t.Context())
			must(t, err)
			fresh, err := s.Explain(t.Context())
			must(t, err)
			if got != fresh.Count {
				t.Fatalf("round %d, %s: remembered %d, counted %d", round, text, got, fresh.Count)
			}
		}
	}
}
