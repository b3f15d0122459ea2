//go:build unix

package kernel

import (
	"bytes"
	"math/bits"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// fenced copies data to just before a page that faults when it is touched.
func fenced[T byte | uint16](t *testing.T, data []T) []T {
	size, page := len(data)*int(unsafe.Sizeof(data[0])), os.Getpagesize()
	fence := (size/page + 1) * page
	memory, err := unix.Mmap(-1, 0, fence+page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(memory) })
	if err := unix.Mprotect(memory[fence:], unix.PROT_NONE); err != nil {
		t.Fatal(err)
	}
	return append(unsafe.Slice((*T)(unsafe.Pointer(&memory[fence-size])), len(data))[:0], data...)
}

func TestKernelsStayWithinTheirOperands(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		for range 30 {
			block, offsets := randomBlock(rng)
			d, out := (*Dense)(fenced(t, block[:])), (*Dense)(fenced(t, Full[:]))
			p := fenced(t, AppendPacked(fenced(t, make([]byte, PackedSize(BlockBytes)))[:0], d))
			listed := d.AppendOffsets(fenced(t, make([]uint16, len(offsets)+extractSlack))[:0], len(offsets))
			if !slices.Equal(listed, offsets) {
				t.Fatalf("extracted %d offsets, want %d", len(listed), len(offsets))
			}
			listed = fenced(t, listed)
			Prefetch(d[:], listed, 3)
			PrefetchAll(p)
			if left := Run([]Step{PackedStep(Load, p), StoredStep(Xor, d), DenseStep(Store, out)}, BlockTiles); left != 0 {
				t.Fatalf("the packed form differs at %d offsets", left)
			}
			if out.Scatter(listed); *out != *d {
				t.Fatalf("scattering %d offsets gave another block", len(offsets))
			}
		}
	})
}

func TestSuspectsAreTheNeedleAndAllButASCII(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		random := func(n int, from string) (text []byte) {
			for range n {
				text = append(text, from[rng.IntN(len(from))])
			}
			return text
		}
		for range 300 {
			needle, text := random(1+rng.IntN(12), "ab"), fenced(t, random(rng.IntN(400), "aaabbbAB\xe1"))
			marks := NewNeedle(string(needle)).Suspects(nil, text)
			for at := range 32 * len(marks) {
				marked, rest := marks[at/32]>>(at%32)&1 == 1, text[min(at, len(text)):]
				due := len(rest) > 0 && (rest[0] > 0x7f || bytes.EqualFold(rest[:min(len(rest), len(needle))], needle))
				exact := len(rest) == 0 || len(needle) <= searchBytes && len(rest) >= 32+len(needle)
				if marked != due && (due || exact) {
					t.Fatalf("%q in %q: place %d is marked: %v", needle, text, at, marked)
				}
			}
		}
	})
}

// Shuffles work on 16 bytes, so this tries every way for 16 bytes to be in use,
// in blocks that lie end to end.
func TestAdvancingOverEveryMask(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		dense := make([]byte, 16<<16)
		for i, mask := range rng.Perm(1 << 16) {
			for ; mask != 0; mask &= mask - 1 {
				dense[16*i+bits.TrailingZeros(uint(mask))] = byte(1 + rng.IntN(255))
			}
		}
		var packed []byte
		for block := range slices.Chunk(dense, BlockBytes) {
			packed = AppendPacked(packed, (*Dense)(block))
		}
		var got Dense
		steps := []Step{PackedStep(Load, fenced(t, packed))}
		for range 10 { // enough to be run in groups
			steps = append(steps, PackedStep(And, packed))
		}
		steps = append(steps, DenseStep(Store, &got))
		for at := 0; at < len(dense); at += BlockBytes {
			if at > 0 {
				Advance(steps)
			}
			if want := (*Dense)(dense[at:]); Run(steps, BlockTiles) != onesIn(want[:]) || got != *want {
				t.Fatalf("block %d unpacks to other bytes, or is miscounted", at/BlockBytes)
			}
		}
	})
}
