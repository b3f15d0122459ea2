package engine

import (
	"cmp"
	"context"
	"slices"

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
	err = s.draw(ctx, seed, func(_ uint32, _ []uint16, lots []uint64) {
		for _, lot := range lots {
			bins[lot>>binShift]++
		}
	})
	if err != nil {
		return nil, err
	}
	var cut uint64
	for ; bins[cut] < size; cut++ {
		size -= bins[cut]
	}

	type ticket struct{ position, lot uint64 }
	var atCut []ticket
	below := bitmap.NewBuilder(Auto)
	err = s.draw(ctx, seed, func(key uint32, offsets []uint16, lots []uint64) {
		for i, lot := range lots {
			if bin := lot >> binShift; bin < cut {
				below.AddPosition(bitmap.Position(key, offsets[i]))
			} else if bin == cut {
				atCut = append(atCut, ticket{bitmap.Position(key, offsets[i]), lot})
			}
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

// draw gives each user a lot. It is made quite unlike a bucket, so a sample says
// nothing about any bucket.
func (s *Segment) draw(ctx context.Context, seed string, yield func(key uint32, offsets []uint16, lots []uint64)) error {
	start := xxhash.Sum64String(seed)
	var lots []uint64
	return s.offsets(ctx, 0, func(key uint32, offsets []uint16) bool {
		lots = slices.Grow(lots[:0], len(offsets))[:len(offsets)]
		for i, offset := range offsets {
			id := bitmap.Position(key, offset)
			if id >= catalog.FirstText {
				id = xxhash.Sum64String(s.version.catalog.ID(id))
			}
			lots[i] = splitMix(start, id)
		}
		yield(key, offsets, lots)
		return true
	})
}

// splitMix returns the n-th number of the SplitMix64 generator.
func splitMix(seed, n uint64) uint64 {
	x := seed + n*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
