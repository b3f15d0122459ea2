package engine

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/throngdb/throng/engine/value"
)

// TestRangesOverCrowdedChunks covers counts that leave a number's low digits to
// probes, which the model's few users hardly reach.
func TestRangesOverCrowdedChunks(t *testing.T) {
	const users = 1<<20 + 200_000
	rng := rand.New(rand.NewPCG(9, 9))
	draws := []func() int64{
		func() int64 { return rng.Int64N(100_000) },
		func() int64 { return rng.Int64N(1 << rng.IntN(31)) },
		// These digits go together, so the planner expects far too few in doubt.
		func() int64 { return 0xaaa00*rng.Int64N(2) + 0x155500*rng.Int64N(2) + rng.Int64N(256) },
	}
	db := openIn(t, t.TempDir(), 0)
	im, ids, halves, thirds := db.NewImport(), make([]uint32, users), []uint32{}, []uint32{}
	for i := range ids {
		if ids[i] = uint32(i); i%2 == 0 {
			halves = append(halves, uint32(i))
		}
		if i%3 == 0 && i>>16%5 != 0 {
			thirds = append(thirds, uint32(i))
		}
	}
	columns := make([]Column, len(draws))
	for c, draw := range draws {
		columns[c] = Column{Name: fmt.Sprint("x", c), Kind: NumberAttribute, Numbers: make([]value.Number, users)}
		for i := range users {
			columns[c].Numbers[i].Mantissa = draw()
		}
	}
	must(t, im.AddTable(t.Context(), IDs{Integers: ids}, columns, nil))
	must(t, im.Add(t.Context(), IDs{Integers: halves}, "half"))
	must(t, im.Add(t.Context(), IDs{Integers: thirds}, "third"))
	_, err := im.Commit(t.Context(), CommitOptions{})
	must(t, err)

	withRim := 0
	for round := range 150 {
		if round == 100 { // from here on, the first chunk has edits and a user without values
			write(t, db, Add{Tag: "half", IDs: []string{"2000000"}}, Set{ID: "5", Attribute: "x0", Value: "77"})
			columns[0].Numbers[5].Mantissa = 77
		}
		c := rng.IntN(len(draws))
		a, b := draws[c](), draws[c]()
		a, b = min(a, b), max(a, b)
		form, other := rng.IntN(5), rng.IntN(4)
		text := fmt.Sprintf([]string{"x%d BETWEEN %d AND %d", "x%d NOT BETWEEN %d AND %d", "x%d < %[3]d", "x%d >= %[2]d", "x%d != %[2]d"}[form], c, a, b) +
			[]string{"", " AND half", " AND NOT third", " AND (half XOR third)"}[other]
		var want uint64
		for i, n := range columns[c].Numbers {
			x, half, third := n.Mantissa, i%2 == 0, i%3 == 0 && i>>16%5 != 0
			if [...]bool{a <= x && x <= b, x < a || b < x, x < b, x >= a, x != a}[form] && [...]bool{true, half, !third, half != third}[other] {
				want++
			}
		}
		s, err := db.Current().Segment(Query{Expression: text})
		must(t, err)
		if s.plan.Rim != nil {
			withRim++
		}
		if got, err := s.Count(t.Context()); err != nil || got != want {
			t.Fatalf("%s: counted %d, want %d (%v)", text, got, want, err)
		}
	}
	if withRim < 50 {
		t.Errorf("only %d of the counts had a rim", withRim)
	}
}
