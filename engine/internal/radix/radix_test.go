package radix

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSortAgreesWithAComparisonSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 511, 512, 5000} {
		for _, varying := range []uint64{0, 1, 1 << 63, 1<<63 | 1, 0x7ff, 0xfff << 20, 1<<33 - 1, 1<<64 - 1} {
			for _, ignored := range []int{0, 32} {
				keys := make([]uint64, n)
				for i := range keys {
					if keys[i] = random.Uint64() & varying; ignored > 0 {
						keys[i] = keys[i]>>ignored<<ignored | uint64(i)
					}
				}
				want := slices.Sorted(slices.Values(keys))
				if Sort(keys, ignored); !slices.Equal(keys, want) {
					t.Errorf("%d keys that vary in %#x, with %d bits ignored, are out of order", n, varying, ignored)
				}
			}
		}
	}
}
