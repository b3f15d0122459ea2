package kernel

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

// onEverySet runs a seeded test on each instruction set of this processor.
func onEverySet(t *testing.T, test func(*testing.T, *rand.Rand)) {
	defer active.Store(active.Load())
	for _, name := range Supported() {
		if err := Use(name); err != nil {
			t.Fatal(err)
		}
		t.Run(name, func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

func randomBlock(rng *rand.Rand) (*Dense, []uint16) {
	share := []float64{0, 0.00003, 0.001, 0.05, 0.5, 0.97, 1}[rng.IntN(7)]
	var d Dense
	var offsets []uint16
	for i := range BlockBits {
		if rng.Float64() < share {
			d[i/8] |= 0x80 >> (i % 8)
			offsets = append(offsets, uint16(i))
		}
	}
	return &d, offsets
}

func TestProgramsMatchBytewiseEvaluation(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		for range 80 {
			var steps []Step
			var want, got Dense
			for i := range 1 + rng.IntN(6)*[...]int{1, 1, 8}[rng.IntN(3)] {
				op := Op(rng.IntN(int(Store)))
				if i == 0 {
					op = Load
				}
				x, _ := randomBlock(rng)
				forms := [...]Step{DenseStep(op, x), StoredStep(op, x), StoredStep(op, x), PackedStep(op, AppendPacked(nil, x))}
				steps = append(steps, forms[rng.IntN(len(forms))])
				for j, a := range want {
					want[j] = [...]byte{x[j], a & x[j], a | x[j], a ^ x[j], a &^ x[j], x[j] &^ a}[op]
				}
			}
			tiles := 1 + rng.IntN(8)
			clear(want[tiles*TileBytes:])
			count := Run(append(steps, DenseStep(Store, &got)), tiles)
			if got != want || count != onesIn(want[:]) {
				t.Fatalf("counted %d, want %d; same bytes: %v", count, onesIn(want[:]), got == want)
			}
		}
	})
}

func TestPatchedProgramsMatchEditedOperands(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		var patch Patch
		for range 60 {
			var steps, plain []Step
			var got, want [2]Dense
			for i := range 2 + rng.IntN(12) {
				op, scratch := Op(rng.IntN(int(Store)+1)*min(i, 1)), rng.IntN(len(got))
				if op == Store || rng.IntN(4) == 0 {
					steps, plain = append(steps, DenseStep(op, &got[scratch])), append(plain, DenseStep(op, &want[scratch]))
					continue
				}
				x, _ := randomBlock(rng)
				edited := *x
				for range min(rng.IntN(9), patch.Room()) {
					offset := uint16(rng.IntN(20) * 1024 * rng.IntN(4)) // many meet, or look alike
					patch.Flip(i, offset)
					edited.Flip(offset)
				}
				forms := [...]Step{StoredStep(op, x), PackedStep(op, AppendPacked(nil, x))}
				steps, plain = append(steps, forms[rng.IntN(2)]), append(plain, DenseStep(op, &edited))
			}
			if count, wanted := patch.Run(steps, BlockTiles), Run(plain, BlockTiles); count != wanted || got != want {
				t.Fatalf("counted %d, want %d; same blocks stored: %v", count, wanted, got == want)
			}
		}
	})
}

func TestFormsHoldTheSameOffsets(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		for range 30 {
			d, offsets := randomBlock(rng)
			if got := d.AppendOffsets([]uint16{9}, len(offsets)); !slices.Equal(got[1:], offsets) {
				t.Fatalf("extracted %d offsets, want %d", len(got)-1, len(offsets))
			}
			var scattered Dense
			cut := rng.IntN(len(offsets) + 1)
			scattered.Scatter(offsets[:cut], nil, offsets[cut:])
			if scattered != *d {
				t.Fatalf("scattering %d offsets gave another block", len(offsets))
			}
			var runs []uint16
			for i, offset := range offsets {
				if i == 0 || offsets[i-1]+1 != offset {
					runs = append(runs, offset, offset)
				}
				runs[len(runs)-1] = offset
			}
			var filled Dense
			if filled.Fill(runs); filled != *d {
				t.Fatalf("filling %d runs gave another block", len(runs)/2)
			}
			p := Packed(AppendPacked(nil, d))
			want := Shape{Count: len(offsets), Runs: len(runs) / 2, UsedBytes: BlockBytes - bytes.Count(d[:], []byte{0})}
			if d.Shape() != want || d.Count() != want.Count || p.Size() != len(p) {
				t.Fatalf("shape %+v, want %+v; packed size %d of %d", d.Shape(), want, p.Size(), len(p))
			}
			for i := range BlockBits {
				if p.Has(uint16(i)) != d.Has(uint16(i)) {
					t.Fatalf("the packed form disagrees at %d", i)
				}
			}
		}
	})
}

func TestRanges(t *testing.T) {
	edges := []uint16{0, 1, 7, 8, 9, 63, 64, 65, 1000, 65527, 65528, 65535}
	for i, first := range edges {
		for _, last := range edges[i:] {
			var d Dense
			d.Fill([]uint16{first, last})
			want := int(last-first) + 1
			if !d.Has(first) || !d.Has(last) || d.Shape().Runs != 1 || d.Count() != want || Full.CountRange(first, last) != want {
				t.Errorf("%d to %d: filled %+v, counted %d", first, last, d.Shape(), Full.CountRange(first, last))
			}
		}
	}
}

func TestTallyCountsEachProgram(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		blocks := make([]Staggered, 5)
		for i := range blocks {
			d, _ := randomBlock(rng)
			blocks[i].Dense = *d
		}
		var steps []Step
		want := map[int]uint64{}
		for range 40 {
			program := []Step{DenseStep(Load, &blocks[rng.IntN(5)].Dense)}
			for range rng.IntN(4) {
				program = append(program, DenseStep(Op(rng.IntN(int(Store))), &blocks[rng.IntN(5)].Dense))
			}
			steps = append(append(steps, program...), TallyStep())
			want[len(steps)-1] = 2 * uint64(Run(program, BlockTiles))
		}
		Tally(steps)
		Tally(steps)
		for at, count := range want {
			if got := steps[at].Tallied(); got != count {
				t.Fatalf("step %d tallied %d, want %d", at, got, count)
			}
		}
	})
}
