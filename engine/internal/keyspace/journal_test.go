package keyspace

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

// Versions share arrays, so each is checked after others have been made from it,
// dropped and merged.
func TestEveryJournalKeepsItsCells(t *testing.T) {
	type version struct {
		*journal
		model map[int]string
	}
	const keys = 1500
	place := func(n int) (uint64, []byte) { return 7<<shardShift | uint64(n/2)<<40, fmt.Append(nil, n) }
	r, waited := rand.New(rand.NewPCG(1, 0)), 0
	versions := []version{{journalOf(new(Table)), map[int]string{}}}
	for round := range 3000 {
		head := versions[len(versions)-1]
		model, changes := maps.Clone(head.model), map[int]Cell{}
		for range []int{1, 1, 5, 5, 20, 20, 20, 400}[r.IntN(8)] {
			n := r.IntN([]int{6, keys}[r.IntN(2)])
			_, had := head.model[n]
			c := Cell{Data: fmt.Appendf(nil, "%*d", r.IntN(150), round), New: !had, Gone: had && r.IntN(3) == 0}
			c.Rank, c.Key = place(n)
			if changes[n], model[n] = c, string(c.Data); c.Gone {
				delete(model, n)
			}
		}
		next := version{head.with(slices.Collect(maps.Values(changes))), model}
		if next.state.Load().line != nil {
			waited++
		}
		if versions = append(versions[max(0, len(versions)-5):], next); r.IntN(8) == 0 {
			n := len(versions)
			versions[n-2], versions[n-1] = next, head // rolled back
		}
		v := versions[r.IntN(len(versions))]
		if r.IntN(10) == 0 {
			if err := v.Verify(); err != nil || v.table() != v.state.Load().table {
				t.Fatalf("round %d: the merged table is wrong (%v)", round, err)
			}
		}
		for range 100 {
			n := r.IntN([]int{6, keys}[r.IntN(2)])
			want, has := v.model[n]
			if c, ok := v.find(place(n)); ok != has || ok && string(c.Data) != want || v.count != len(v.model) {
				t.Fatalf("round %d: cell %d of %d is %q (%v), want %q of %d", round, n, v.count, c.Data, ok, want, len(v.model))
			}
		}
	}
	if waited < 1000 {
		t.Errorf("only %d versions had changes waiting", waited)
	}
}
