package kernel

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestLinesAreTheBitsInDecimal(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		for _, first := range []uint32{0, 9992, 99_000, 99_990_000, 999_999_992, 1<<32 - 8*3000} {
			for _, around := range [][2]string{{"", ""}, {"", "\n"}, {`{"id":"`, "\"}\n"}, {"12345678", "abcd"}} {
				for _, percent := range []int{0, 1, 15, 100} {
					data, want := make([]byte, []int{rng.IntN(12), rng.IntN(3000), 3000}[rng.IntN(3)]), []byte("kept")
					for i := range uint32(8 * len(data)) {
						if rng.IntN(100) < percent {
							data[i/8] |= 0x80 >> (i % 8)
							want = fmt.Appendf(want, "%s%d%s", around[0], first+i, around[1])
						}
					}
					room := 4 + 8*len(data)*MaxLine + LinesSlack
					memory := append([]byte("kept"), make([]byte, room+64)...)
					got := AppendLines(memory[:4:room], first, data, around[0], around[1])
					if !bytes.Equal(got, want) || &got[0] != &memory[0] || len(bytes.TrimRight(memory, "\x00")) > len(want)+LinesSlack {
						t.Fatalf("%d%% of %d bytes from %d on, within %q: wrong lines, or beyond their room", percent, len(data), first, around)
					}
				}
			}
		}
	})
}
