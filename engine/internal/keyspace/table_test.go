package keyspace

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTableAgreesWithAMap(t *testing.T) {
	r, table, model := rand.New(rand.NewPCG(1, 0)), new(Table), map[int]Cell{}
	for round := range 300 {
		changes := map[int]Cell{}
		for range []int{1, 10, 800}[r.IntN(3)] {
			n := r.IntN(3000) // many share a rank, across pages too
			c := Cell{Rank: uint64(n / 500), Key: fmt.Appendf(nil, "%04d", n), Data: make([]byte, r.IntN(99)), Expiry: r.Int64N(2) * r.Int64N(99)}
			c.Gone = r.IntN(100) < []int{10, 50, 100}[round/50%3]
			if changes[n], model[n] = c, c; c.Gone {
				delete(model, n)
			}
		}
		table = table.With(slices.Collect(maps.Values(changes)))
		for n, c := range changes {
			if got, ok := table.Find(c.Rank, c.Key); ok == c.Gone || ok && (len(got.Data) != len(c.Data) || got.Expiry != c.Expiry) {
				t.Fatalf("round %d: cell %d is %v (%v), want %v", round, n, got, ok, c)
			}
		}
		skip := r.IntN(len(model) + 1)
		same := func(c Cell, n int) bool { return string(c.Key) == string(model[n].Key) }
		if err := table.Verify(); err != nil || !slices.EqualFunc(slices.Collect(table.After(skip)), slices.Sorted(maps.Keys(model))[skip:], same) {
			t.Fatalf("round %d: the table differs from its model (%v)", round, err)
		}
	}
}
