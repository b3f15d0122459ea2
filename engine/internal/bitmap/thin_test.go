package bitmap

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/throngdb/throng/engine/internal/kernel"
)

type naiveSet map[uint64]bool

func (s naiveSet) sorted() []uint64 { return slices.Sorted(maps.Keys(s)) }

// scattered draws ascending positions on both sides of 2^32, a few of them in runs.
func scattered(r *rand.Rand, n int) []uint64 {
	s := naiveSet{}
	for range n {
		first := 1<<32 - 60<<20 + r.Uint64N(1500)<<16 + []uint64{0, 1, 77, 65_533}[r.IntN(4)]
		for i := range []uint64{1, 1, 1, 1, 1, 1, 2, 6}[r.IntN(8)] {
			s[first+i] = true
		}
	}
	return s.sorted()
}

func positionsOf(b *Bitmap) (positions []uint64) {
	for key, offsets := range b.Offsets() {
		for _, offset := range offsets {
			positions = append(positions, Position(key, offset))
		}
	}
	return positions
}

// positionsByChunk is positionsOf by way of a cursor's lists.
func positionsByChunk(b *Bitmap) (positions []uint64) {
	var c Cursor
	for c.Reset(b); c.Next != NoChunk; {
		var lists [ChunkBlocks][]uint16
		chunk := c.Next
		c.Seek(chunk)
		c.AppendOffsets(&lists, new(kernel.Dense))
		for i, offsets := range lists {
			for _, offset := range offsets {
				positions = append(positions, Position(chunk*ChunkBlocks+uint32(i), offset))
			}
		}
	}
	return positions
}

// editedSet returns a thin or fuller bitmap with overlays, and what it must hold.
func editedSet(r *rand.Rand) (*Bitmap, naiveSet) {
	b, want := Empty, naiveSet{}
	for round, n := range []int{[]int{3, 400, 1500, 9000}[r.IntN(4)], 1, 2, 1, 2, 1, 2} {
		positions := scattered(r, n)
		if round%3 == 2 {
			positions = append(want.sorted()[:min(1, len(want))], positions...)
			slices.Sort(positions)
			b = b.Without(positions)
		} else {
			b = b.With(positions)
		}
		for _, position := range positions {
			if want[position] = true; round%3 == 2 {
				delete(want, position)
			}
		}
	}
	return b, want
}

func TestThinSetsAgreeWithMaps(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	for round := range 60 {
		a, inA := editedSet(r)
		b, inB := editedSet(r)
		if err := a.Check(); err != nil || !slices.Equal(positionsOf(a), inA.sorted()) || !slices.Equal(positionsByChunk(a), inA.sorted()) {
			t.Fatalf("round %d: the bitmap differs from its map (%v)", round, err)
		}
		var shared uint64
		asked := inB.sorted()
		for i, has := range a.HasEach(asked) {
			if shared += uint64(kernel.OneIf[byte](inA[asked[i]])); has != inA[asked[i]] || has != a.Has(asked[i]) {
				t.Fatalf("round %d: has %d is %v", round, asked[i], has)
			}
		}
		if got := IntersectionCount(a, b); got != shared || a.Difference(b).Count() != a.Count()-shared {
			t.Fatalf("round %d: the two share %d, want %d", round, got, shared)
		}
	}
}

func TestPileIsTheUnionOfTheChunksItVisits(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 0))
	for round := range 20 {
		var bitmaps []*Bitmap
		union := naiveSet{}
		for range 1 + r.IntN(4) {
			b, in := editedSet(r)
			bitmaps = append(bitmaps, b)
			maps.Copy(union, in)
		}
		var got []uint64
		for p, chunk := NewPile(bitmaps), uint32(0); chunk < NoChunk; {
			next := p.Seek(chunk)
			for i := range ChunkBlocks {
				if d := p.Block(i); d != nil {
					for _, offset := range d.AppendOffsets(nil, d.Count()) {
						got = append(got, Position(chunk*ChunkBlocks+uint32(i), offset))
					}
				}
			}
			if chunk = next; r.IntN(20) == 0 { // as if another worker took some
				chunk += r.Uint32N(30)
				maps.DeleteFunc(union, func(at uint64, _ bool) bool { return at>>20 >= uint64(next) && at>>20 < uint64(chunk) })
			}
		}
		if !slices.Equal(got, union.sorted()) {
			t.Fatalf("round %d: the pile has %d positions, want %d, or they differ", round, len(got), len(union))
		}
	}
}

func TestScatteredPositionsTakeFourBytesEach(t *testing.T) {
	b := FromSorted(AutoLayout, scattered(rand.New(rand.NewPCG(4, 0)), 500))
	if b.Size() != 4*b.Count() {
		t.Errorf("%d positions take %d bytes", b.Count(), b.Size())
	}
}
