package kernel

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cespare/xxhash/v2"
)

func TestCountProducts(t *testing.T) {
	defer func(set int32) { active.Store(set) }(active.Load())
	var blocks [ProductDigits + 1]*Dense
	for i := range blocks {
		blocks[i] = new(Dense)
		_, _ = rand.NewChaCha8([32]byte{byte(i)}).Read(blocks[i][:]) // it cannot fail
	}
	var want ProductCounts
	for offset := range BlockBits {
		number := 0
		for i, block := range blocks {
			if block.Has(uint16(offset)) {
				number |= 1 << i
			}
		}
		for i := range want {
			if wanted := i | 1<<ProductDigits; number&wanted == wanted {
				want[i]++
			}
		}
	}
	for set := range bestSet() + 1 {
		active.Store(set)
		var got ProductCounts
		if CountProducts(blocks[4], (*[ProductDigits]*Dense)(blocks[:]), &got); got != want {
			t.Errorf("%s counted %v, want %v", setNames[set], got, want)
		}
	}
}

// randomLoads returns blocks, and a step that loads each in one of its forms.
func randomLoads(rng *rand.Rand, n int) (blocks []*Dense, loads []Step) {
	for range n {
		d := new(Dense)
		for at := range rng.IntN(3) * BlockBytes / 2 {
			d[at] = byte(rng.Uint32()&rng.Uint32() | rng.Uint32()&uint32(n%2*0xff))
		}
		load := DenseStep(Load, d)
		if rng.IntN(2) == 0 {
			load = PackedStep(Load, AppendPacked(nil, d))
		}
		blocks, loads = append(blocks, d), append(loads, load)
	}
	return blocks, loads
}

func TestCountPairs(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		for _, rows := range []int{1, 2, 7, MaxRows} {
			columns := 1 + rng.IntN(9)
			blocks, loads := randomLoads(rng, rows+columns)
			operands, want := make([]Operand, len(loads)), make([]int, rows*columns)
			for i, load := range loads {
				if operands[i] = (Operand{Load: load, Place: i * columns}); i < rows {
					continue
				}
				o := &operands[i]
				o.Place, o.First = i-rows, rng.IntN(rows)
				o.End = o.First + 1 + rng.IntN(rows-o.First)
				for row := o.First; row < o.End; row++ {
					for at, b := range blocks[row] {
						want[row*columns+o.Place] += bits.OnesCount8(b & blocks[i][at])
					}
				}
			}
			counts := make([]Lanes, len(want))
			CountPairs(operands, rows, counts)
			for i := range counts {
				if got := counts[i].Sum(); got != uint64(want[i]) {
					t.Fatalf("%d by %d: pair %d shares %d, want %d", rows, columns, i, got, want[i])
				}
			}
		}
	})
}

func numberAt(digits []*Dense, offset uint16) (number uint64) {
	for d, digit := range digits {
		if digit.Has(offset) {
			number |= 1 << d
		}
	}
	return number
}

func TestTotal(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range []int{1, 2, 3, 4, 7, 16, 33, MaxAddends - 1, MaxAddends} {
			blocks, loads := randomLoads(rng, n)
			for i := range blocks {
				blocks[i][0], loads[i] = 0xff, DenseStep(Load, blocks[i])
				if i%3 == 0 {
					loads[i] = PackedStep(Load, AppendPacked(nil, blocks[i]))
				}
			}
			digits, _ := randomLoads(rng, bits.Len(uint(n)))
			Total(loads, digits, BlockTiles)
			for offset := 0; offset < BlockBits; offset += 7 {
				if got, want := numberAt(digits, uint16(offset)), bits.OnesCount64(numberAt(blocks, uint16(offset))); got != uint64(want) {
					t.Fatalf("%d blocks total %d at %d, want %d", n, got, offset, want)
				}
			}
		}
	})
}

func TestNumbersOfUsers(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		for range 25 {
			users, offsets := randomBlock(rng)
			digits, _ := randomLoads(rng, rng.IntN(ByteDigits+1))
			numbers := Transpose(nil, users, len(offsets), digits)
			if !slices.Equal(Pick(nil, offsets, digits), numbers) {
				t.Fatal("picking and transposing disagree")
			}
			var got, want [256]uint64
			var odd Dense
			passes := slices.Repeat([]byte{0xff}, len(offsets)+ThinSlack)[:len(offsets)]
			for i, offset := range offsets {
				if number := numberAt(digits, offset); uint64(numbers[i]) != number {
					t.Fatalf("the number at %d is %d, want %d", offset, numbers[i], number)
				}
				want[numbers[i]]++
				if passes[i] = numbers[i] % 2; passes[i] == 1 {
					odd.Flip(offset)
				}
			}
			wide := slices.Repeat([]uint64{5}, len(offsets))
			AddBytes(wide, numbers, 40)
			for i, number := range wide {
				if number != uint64(numbers[i])<<40|5 {
					t.Fatalf("adding the byte %#x gave %#x", numbers[i], number)
				}
			}
			if Histogram(&got, numbers); got != want {
				t.Fatalf("the histogram is %v, want %v", got, want)
			}
			if users.Thin(offsets, passes); *users != odd {
				t.Fatalf("thinning %d users kept the wrong ones", len(offsets))
			}
		}
	})
}

func TestHashEndings(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		for length := range 100 {
			prefix, first := make([]byte, length), uint16(rng.IntN(BlockBits-Buckets))
			_, _ = rand.NewChaCha8([32]byte{byte(length)}).Read(prefix) // it cannot fail
			var offsets []uint16
			for ending := length % 9; ending < Buckets; ending += 1 + rng.IntN(1+length%3*20) {
				offsets = append(offsets, first+uint16(ending))
			}
			buckets := make([]uint16, len(offsets))
			HashEndings(buckets, fmt.Appendf(nil, "%s????", prefix), offsets, -first)
			for i, offset := range offsets {
				text := fmt.Sprintf("%s%04d", prefix, offset-first)
				if want := xxhash.Sum64String(text) % Buckets; uint64(buckets[i]) != want {
					t.Fatalf("%q is in bucket %d, want %d", text, buckets[i], want)
				}
			}
		}
	})
}

func TestChunkCountsItsPlaces(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		var chunk Chunk
		for i := range chunk {
			block, _ := randomBlock(rng)
			chunk[i] = *block
		}
		var places []uint32
		for want := 0; len(places) < 500; {
			if got := chunk.Count(places); got != want {
				t.Fatalf("%d of %d places are held, want %d", got, len(places), want)
			}
			place := rng.Uint32()
			places, want = append(places, place), want+OneIf[int](chunk[place>>16%16].Has(uint16(place)))
		}
	})
}
