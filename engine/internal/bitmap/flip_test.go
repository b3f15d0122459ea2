package bitmap

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestFlipsAgreeWithBytes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	model := make([]byte, 700_000) // several extents
	for i := range model[:400_000] {
		model[i] = byte(r.Uint32())
	}
	b := FromBytes(0, model)
	for round := range 60 {
		var flips Flips
		flipped := map[uint64]bool{}
		for range []int{1, 100, 5000}[round%3] {
			// A narrow range flips the same bits back.
			if at := uint64(len(model))*8 - 1 - r.Uint64N([]uint64{50, 5_600_000}[r.IntN(2)]); !flipped[at] {
				flipped[at] = true
				model[at/8] ^= 0x80 >> (at % 8)
				flips.Add(at, model[at/8]&(0x80>>(at%8)) != 0)
			}
		}
		b = b.Flipped(flips)
		want := FromBytes(0, model)
		if err := b.Check(); err != nil || b.Count() != want.Count() || b.End() != want.End() || !bytes.Equal(b.AppendBytes(nil, 0, uint64(len(model))), model) {
			t.Fatalf("round %d: the bitmap differs from its bytes (%v)", round, err)
		}
	}
}
