package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestUnite(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		var blocks []*Dense
		var times [BlockBits]int
		for range 14 {
			d := new(Dense)
			for _, offset := range rng.Perm(BlockBits)[:rng.IntN(BlockBits/4)] {
				d.Flip(uint16(offset))
				times[offset]++
			}
			blocks = append(blocks, d)
			twice := *Full
			union := Unite(blocks, &twice)
			for offset, n := range times {
				if union -= min(n, 1); twice.Has(uint16(offset)) != (n >= 2) {
					t.Fatalf("offset %d is in %d of %d blocks", offset, n, len(blocks))
				}
			}
			if union != 0 {
				t.Fatalf("the union of %d blocks is off by %d", len(blocks), union)
			}
		}
	})
}
