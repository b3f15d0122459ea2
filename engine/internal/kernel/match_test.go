package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

// sortedOffsets ends where reading on would fault.
func sortedOffsets(t *testing.T, rng *rand.Rand, span int) []uint16 {
	low, sizes := (BlockBits-span)*rng.IntN(2), []int{0, 1, 2, 31, 32, 33, 63, 64, 65, 128, 129, rng.IntN(900)}
	var offsets []uint16
	for range sizes[rng.IntN(len(sizes))] {
		offsets = append(offsets, uint16(low+rng.IntN(span)))
	}
	slices.Sort(offsets)
	if offsets = slices.Compact(offsets); len(offsets) == 0 {
		return nil
	}
	raw := fenced(t, unsafe.Slice((*byte)(unsafe.Pointer(&offsets[0])), 2*len(offsets)))
	return unsafe.Slice((*uint16)(unsafe.Pointer(&raw[0])), len(offsets))
}

// asRuns pairs up offsets, and makes some of the runs a single offset.
func asRuns(rng *rand.Rand, sorted []uint16) []uint16 {
	sorted = sorted[len(sorted)%2:]
	for i := 1; i < len(sorted); i += 2 {
		if rng.IntN(3) == 0 {
			sorted[i] = sorted[i-1]
		}
	}
	return sorted
}

func TestOverlapIsTheIntersection(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		for range 600 {
			var runs [2][]uint16
			var filled [2]Dense
			span := []int{100, 2000, BlockBits}[rng.IntN(3)]
			for i := range runs {
				if runs[i] = asRuns(rng, sortedOffsets(t, rng, span)); len(runs[i]) == 0 {
					runs[i] = []uint16{0, BlockBits - 1}
				}
				filled[i].Fill(runs[i])
			}
			want := Run([]Step{DenseStep(Load, &filled[0]), DenseStep(And, &filled[1])}, BlockTiles)
			if got := Overlap(runs[0], runs[1]); got != want {
				t.Fatalf("%v share %d offsets, not %d", runs, want, got)
			}
		}
	})
}

func TestMatchAndSieve(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		for range 600 {
			span, isRuns := []int{100, 2000, BlockBits}[rng.IntN(3)], rng.IntN(2) == 0
			sorted, offsets := sortedOffsets(t, rng, span), sortedOffsets(t, rng, span)
			var d Dense
			if isRuns {
				sorted = asRuns(rng, sorted)
				d.Fill(sorted)
			} else {
				d.Scatter(sorted)
			}
			hits := slices.Repeat([]byte{7}, len(offsets)+1)
			count := Match(sorted, isRuns, offsets, hits)
			for _, wanted := range []bool{true, false} {
				want := slices.DeleteFunc(slices.Clone(offsets), func(offset uint16) bool { return d.Has(offset) != wanted })
				got := append(slices.Clone(offsets), 9)
				kept := Sieve(got, got[:len(offsets)], hits, wanted)
				if !slices.Equal(got[:kept], want) || got[len(offsets)] != 9 || hits[len(offsets)] != 7 {
					t.Fatalf("%v in %v (runs: %v): kept %v, want %v", offsets, sorted, isRuns, got[:kept], want)
				}
				if wanted && (count != kept || Match(sorted, isRuns, offsets, nil) != kept) {
					t.Fatalf("counted %d of %d", count, kept)
				}
			}
		}
	})
}
