package engine

import (
	"cmp"
	"context"
	"encoding/binary"
	"math/bits"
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

// FillLines appends a line for each of the first IDs: before (up to 8 bytes), the
// ID in decimal, and after (up to 4). It takes as many as are sure to fit in the
// capacity of text, and at least a byte's worth, and returns the rest.
func (b Bits) FillLines(text []byte, before, after string) (_ []byte, rest Bits) {
	n := min(len(b.Data), max(1, (cap(text)-len(text)-kernel.LinesSlack)/(8*kernel.MaxLine)))
	return kernel.AppendLines(text, b.First, b.Data[:n], before, after), Bits{b.First + 8*uint32(n), b.Data[n:]}
}

// Count returns how many IDs there are.
func (b Bits) Count() (n int) {
	data := b.Data
	for ; len(data) >= 8; data = data[8:] {
		n += bits.OnesCount64(binary.LittleEndian.Uint64(data))
	}
	for _, last := range data {
		n += bits.OnesCount8(last)
	}
	return n
}

// List returns the IDs in order.
func (b Bits) List() []uint32 {
	ids := make([]uint32, 0, b.Count())
	for i, these := range b.Data {
		for these = bits.Reverse8(these); these != 0; these &= these - 1 {
			ids = append(ids, b.First+uint32(8*i+bits.TrailingZeros8(these)))
		}
	}
	return ids
}

// With the rest of its message, this much fits a buffer of 128 KiB.
const maxBitsBytes = 15 * kernel.BlockBytes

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
	stopped := s.glance(ctx, func(key uint32, b *bitmap.Block) bool {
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
