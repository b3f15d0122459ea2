package index

import (
	"math/rand/v2"
	"testing"

	"github.com/throngdb/throng/engine/internal/sliced"
)

func TestSlicesHoldTheUsersOfTheirKeys(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, users := range []int{1, binUsers, 2 * binUsers, 5*binUsers + 77, 1 << placeBits} {
		const limit = 1 << 20
		draw := func() uint64 { return rng.Uint64N(1 + rng.Uint64N(limit)) }
		var set Set
		var all, held [limit + 1]int // how many keys are less than each
		table, stride := sliced.NewBuilder(1), 1<<placeBits/users
		for i := range users {
			key, place := draw(), i*stride
			table.Add(uint64(place), key)
			if all[key+1]++; rng.IntN(3) == 0 {
				set.flip([]uint32{uint32(place)})
				held[key+1]++
			}
		}
		for key := range limit {
			all[key+1], held[key+1] = all[key+1]+all[key], held[key+1]+held[key]
		}
		built := table.Table()
		chunk, _ := sortChunk(&Source{Users: built.Users, Key: built.Fields[0]}, 0, nil)
		for range 300 {
			bounds := [...]uint64{0, limit, draw(), draw(), draw(), draw()}
			a, b := bounds[rng.IntN(len(bounds))], bounds[rng.IntN(len(bounds))]
			low, end := min(a, b), max(a, b)
			s := chunk.Between(low, end)
			if got, want := [2]int{s.Len(), s.Among(&set)}, [2]int{all[end] - all[low], held[end] - held[low]}; got != want {
				t.Fatalf("of %d users, keys from %d to %d have %v in all and in the set, want %v", users, low, end, got, want)
			}
			if s.Work() > scanEntries+binUsers {
				t.Fatalf("keys from %d to %d take %d of work", low, end, s.Work())
			}
		}
	}
}
