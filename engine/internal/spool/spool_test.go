package spool

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/store"
)

func TestRowsComeBackInOrderAndInSmallPieces(t *testing.T) {
	s, err := store.Open(t.TempDir(), true)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	random := rand.New(rand.NewPCG(1, 2))
	for name, c := range map[string]struct {
		rows, width int
		key         func(row int) uint64
	}{
		"none":      {0, 2, nil},
		"ascending": {20_000, 2, func(row int) uint64 { return uint64(row) * 7 }},
		"scattered": {20_000, 3, func(int) uint64 { return random.Uint64N(5)<<53 | random.Uint64N(200_000) }},
		"one key":   {40_000, 2, func(int) uint64 { return 9 }},
		"one block": {3 * bufferWords / 1000, 1000, func(int) uint64 { return random.Uint64N(5000) }},
	} {
		// A row is its key, its number, and a large word at the end if there is room.
		spool, keys := New(object.NewPool(s, 1<<27, 0).NewOverflow(), c.width), make([]uint64, c.rows)
		for row := range keys {
			words := spool.Extend(1)
			keys[row] = c.key(row)
			words[c.width-1] = ^uint64(row)
			words[0], words[1] = keys[row], uint64(row)
			if c.width < 10 && row%7000 == 6999 {
				spool.seal()
			}
		}
		var last []uint64
		seen := 0
		for piece := range spool.Blocks() {
			if piece[0]>>16 != piece[len(piece)-c.width]>>16 || last != nil && last[0] == piece[0] || len(piece) > 3*bufferWords/2 {
				t.Fatalf("%s: a piece of %d words spans blocks, splits a key or is too large", name, len(piece))
			}
			for row := range slices.Chunk(piece, c.width) {
				if slices.Compare(last, row[:2]) >= 0 || row[0] != keys[row[1]] || c.width > 2 && row[c.width-1] != ^row[1] {
					t.Fatalf("%s: the row %v is damaged, or wrong after %v", name, row[:2], last)
				}
				last, seen = append(last[:0], row[:2]...), seen+1
			}
		}
		if seen != c.rows {
			t.Errorf("%s: %d of %d rows came back", name, seen, c.rows)
		}
	}
}
