package engine

import (
	"bytes"
	"fmt"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/throngdb/throng/engine/internal/kernel"
)

// TestWholeChunksAgreeWithBigIntegers covers what the model's few users cannot:
// chunks with 16 blocks of one form, which take paths of their own.
func TestWholeChunksAgreeWithBigIntegers(t *testing.T) {
	const users = 3<<20 + 70_000
	rng := rand.New(rand.NewPCG(7, 7))
	db, err := Open(t.TempDir(), Options{Create: true, Workers: 3})
	must(t, err)
	defer func() { must(t, db.Close()) }()

	var tags []*big.Int
	im := db.NewImport()
	for i, gap := range []int{2, 3, 7, 20, 25, 60, 100, 400, 500, 600, 5000, 9000} {
		data := make([]byte, users/8)
		for at := rng.IntN(gap); at < users; at += 1 + rng.IntN(2*gap-1) {
			data[at/8] |= 0x80 >> (at % 8)
		}
		must(t, im.AddRedis(t.Context(), fmt.Sprint("t", i), 0, data))
		tags = append(tags, new(big.Int).SetBytes(data))
	}
	_, err = im.Commit(t.Context(), CommitOptions{})
	must(t, err)

	var expression func(depth int) (string, *big.Int)
	expression = func(depth int) (string, *big.Int) {
		if depth == 0 || rng.IntN(3) == 0 {
			i := rng.IntN(len(tags))
			return fmt.Sprint("t", i), tags[i]
		}
		op := rng.IntN(5)
		text, first := expression(depth - 1)
		texts, result := []string{text}, new(big.Int).Set(first)
		for range 1 + rng.IntN(3) {
			text, x := expression(depth - 1)
			texts = append(texts, text)
			[]func(x, y *big.Int) *big.Int{result.And, result.And, result.AndNot, result.Or, result.Xor}[op](result, x)
		}
		return "(" + strings.Join(texts, []string{" & ", " & ", " & !", " | ", " ^ "}[op]) + ")", result
	}

	defer func(set string) { must(t, kernel.Use(set)) }(kernel.InstructionSet())
	for round := range 240 {
		must(t, kernel.Use(kernel.Supported()[round%len(kernel.Supported())]))
		text, want := expression(1 + round%4/2)
		ones := 0
		for _, word := range want.Bits() {
			ones += bits.OnesCount(uint(word))
		}
		s, err := db.Current().Segment(Query{Expression: text})
		must(t, err)
		count, err := s.Count(t.Context())
		must(t, err)
		var got bytes.Buffer
		must(t, s.WriteRedis(t.Context(), &got))
		if count != uint64(ones) || !bytes.Equal(got.Bytes(), bytes.TrimRight(want.FillBytes(make([]byte, users/8)), "\x00")) {
			t.Fatalf("%s on %s: counted %d, want %d, or the bytes differ", text, kernel.InstructionSet(), count, ones)
		}
	}
}
