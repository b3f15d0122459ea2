package bitmap

import (
	"bytes"
	"math/rand/v2"
	"slices"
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

func TestLateFlipsShowInEveryVersion(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	model := make([]byte, 2<<20)
	for i := range len(model) * 3 / 4 { // the rest starts empty
		model[i] = byte(r.Uint32())
	}
	b, waited := FromBytes(0, model), 0
	var recent []uint64
	for round := range 600 {
		var flips Flips
		var positions []uint64
		for range 1 + r.IntN(12) {
			at := r.Uint64N(8 * uint64(len(model)))
			if len(recent) > 0 && r.IntN(4) == 0 {
				at = recent[r.IntN(len(recent))]
			}
			if !slices.Contains(positions, at) {
				model[at/8] ^= 0x80 >> (at % 8)
				flips.Add(at, model[at/8]&(0x80>>(at%8)) != 0)
				positions = append(positions, at)
			}
		}
		before := b
		if b, recent = b.Flipped(flips), append(recent[max(0, len(recent)-100):], positions...); b.late != nil {
			waited++
		}
		for _, at := range recent {
			want := model[at/8]&(0x80>>(at%8)) != 0
			if b.Has(at) != want || before.Has(at) != (want != slices.Contains(positions, at)) {
				t.Fatalf("round %d: position %d is wrong", round, at)
			}
		}
		if r.IntN(40) == 0 {
			if err := b.Check(); err != nil || b.Count() != FromBytes(0, model).Count() || !bytes.Equal(b.AppendBytes(nil, 0, uint64(len(model))), model) {
				t.Fatalf("round %d: the bitmap differs from its bytes (%v)", round, err)
			}
		}
	}
	if waited < 100 {
		t.Errorf("only %d versions had late flips", waited)
	}
}

func TestLargeBatchesWaitBesideLongOverlays(t *testing.T) {
	const span = 1 << 26
	r, b, model, waited := rand.New(rand.NewPCG(3, 0)), Empty, make([]byte, span/8), 0
	for round := range 500 {
		positions := make([]uint64, 1+r.IntN(3000))
		for i := range positions {
			positions[i] = r.Uint64N(span)
		}
		for i, has := range b.HasEach(positions) {
			if at := positions[i]; has != (model[at/8]&(0x80>>(at%8)) != 0) {
				t.Fatalf("round %d: position %d is wrong", round, at)
			}
		}
		for _, at := range positions {
			model[at/8] |= 0x80 >> (at % 8)
		}
		if b = b.Including(positions); b.late != nil && len(b.late.edits) > 2048 {
			waited++
		}
	}
	if err := b.Check(); err != nil || waited == 0 || b.Count() != FromBytes(0, model).Count() || !bytes.Equal(b.AppendBytes(nil, 0, span/8), model) {
		t.Errorf("the bitmap differs from its bytes (%v), or none of its versions (%d) waited long", err, waited)
	}
}
