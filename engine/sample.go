package engine

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
)

// Sample returns exactly size of the segment's users, or all if it has fewer.
//
// They are those whose IDs hash lowest with the seed, so load order plays no
// part, and a larger sample holds every smaller one. One pass counts the hashes
// by their top bits, and a second need only sort those in the bin at the cut.
func (s *Segment) Sample(ctx context.Context, size uint64, seed string) (_ *Segment, err error) {
	const binShift = 48
	defer object.Catch(&err)
	if count, err := s.Count(ctx); err != nil || count <= size {
		return s, err
	}
	bins := make([]uint64, 1<<(64-binShift))
	if err := s.draw(ctx, seed, func(_, lot uint64) { bins[lot>>binShift]++ }); err != nil {
		return nil, err
	}
	var cut uint64
	for ; bins[cut] < size; cut++ {
		size -= bins[cut]
	}

	type ticket struct{ position, lot uint64 }
	var atCut []ticket
	below := bitmap.NewBuilder(Auto)
	err = s.draw(ctx, seed, func(position, lot uint64) {
		if bin := lot >> binShift; bin < cut {
			below.AddPosition(position)
		} else if bin == cut {
			atCut = append(atCut, ticket{position, lot})
		}
	})
	if err != nil {
		return nil, err
	}
	c := s.version.catalog
	slices.SortFunc(atCut, func(a, b ticket) int {
		if a.lot == b.lot {
			return cmp.Compare(c.ID(a.position), c.ID(b.position))
		}
		return cmp.Compare(a.lot, b.lot)
	})
	rest := make([]uint64, size)
	for i := range rest {
		rest[i] = atCut[i].position
	}
	slices.Sort(rest)
	return s.portion(below.Bitmap().With(rest)), nil
}

// draw gives each user a lot. No ID or salt holds the zero byte after the seed,
// so a sample says nothing about any bucket.
func (s *Segment) draw(ctx context.Context, seed string, yield func(position, lot uint64)) error {
	text := append([]byte(seed), 0)
	return s.offsets(ctx, 0, func(key uint32, offsets []uint16) bool {
		for _, offset := range offsets {
			position := bitmap.Position(key, offset)
			if text = text[:len(seed)+1]; position < catalog.FirstText {
				text = strconv.AppendUint(text, position, 10)
			} else {
				text = append(text, s.version.catalog.ID(position)...)
			}
			yield(position, xxhash.Sum64(text))
		}
		return true
	})
}
