package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/object"
)

// Bits is a stretch of integer IDs, a bit for each, in Redis's order.
type Bits struct {
	// First is the ID of the first byte's highest bit. It is a multiple of 8.
	First uint32
	Data  []byte
}

const maxBitsBytes = 16 * kernel.BlockBytes

// EachCompact is Each, except that integer IDs come as bits wherever those are
// the smaller. The calls of both functions together are in the order of Each.
func (s *Segment) EachCompact(ctx context.Context, yieldIDs func(IDs) error, yieldBits func(Bits) error) (err error) {
	defer object.Catch(&err)
	// At most one of these holds anything.
	listed, bits := batch{room: 1 << 16}, Bits{}
	flush := func() {
		if listed.Len() > 0 {
			err = yieldIDs(listed.IDs)
		} else if len(bits.Data) > 0 {
			err = yieldBits(bits)
		}
		listed.Integers, listed.Texts, listed.bytes, bits.Data = listed.Integers[:0], listed.Texts[:0], 0, bits.Data[:0]
	}
	var offsets []uint16
	dense := new(kernel.Dense)
	stopped := s.blocks(ctx, 0, func(key uint32, b *bitmap.Block) bool {
		if first := bitmap.Position(key, 0); first < catalog.FirstText && 4*b.Count() > kernel.BlockBytes {
			if n := len(bits.Data); n == 0 || n == maxBitsBytes || uint64(bits.First)+8*uint64(n) != first {
				flush()
				bits.First = uint32(first)
			}
			b.CopyTo(dense)
			bits.Data = append(slices.Grow(bits.Data, maxBitsBytes-len(bits.Data)), dense[:]...)
			return err == nil
		}
		if len(bits.Data) > 0 {
			flush()
		}
		offsets = b.AppendOffsets(offsets[:0], dense)
		for rest := offsets; len(rest) > 0 && err == nil; {
			if rest = listed.add(s.version.catalog, key, rest); len(rest) > 0 {
				flush()
			}
		}
		return err == nil
	})
	if stopped == nil && err == nil {
		flush()
	}
	return cmp.Or(stopped, err)
}
