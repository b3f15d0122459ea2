package engine

import (
	"context"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/object"
)

// A batch of IDs stays under these bytes when sent as strings, each of which
// costs up to idOverhead more than its text.
const (
	maxBatchBytes = 3 << 20
	idOverhead    = 3
	integerBytes  = 10 + idOverhead
)

// batch collects IDs in order, up to a number of them and to maxBatchBytes.
type batch struct {
	IDs
	room, bytes int
}

// add takes IDs from the start of offsets, and returns those that did not fit.
func (b *batch) add(c *catalog.Catalog, key uint32, offsets []uint16) []uint16 {
	base := bitmap.Position(key, 0)
	n := min(len(offsets), b.room-b.Len())
	if base < catalog.FirstText {
		n = min(n, (maxBatchBytes-b.bytes)/integerBytes)
		at := len(b.Integers)
		b.Integers, b.bytes = slices.Grow(b.Integers, n)[:at+n], b.bytes+n*integerBytes
		added := b.Integers[at:]
		for i, offset := range offsets[:len(added)] {
			added[i] = uint32(base) | uint32(offset)
		}
		return offsets[n:]
	}
	for i, offset := range offsets[:n] {
		id := c.ID(base | uint64(offset))
		if b.bytes += len(id) + idOverhead; b.bytes > maxBatchBytes {
			return offsets[i:]
		}
		b.Texts = append(b.Texts, id)
	}
	return offsets[n:]
}

// offsets yields the segment's positions from one on, a block at a time.
func (s *Segment) offsets(ctx context.Context, from uint64, yield func(key uint32, offsets []uint16) bool) error {
	var buffer []uint16
	scratch := new(kernel.Dense)
	return s.blocks(ctx, bitmap.Key(from), func(key uint32, b *bitmap.Block) bool {
		buffer = b.AppendOffsets(buffer[:0], scratch)
		skip := 0
		if key == bitmap.Key(from) {
			skip, _ = slices.BinarySearch(buffer, uint16(from))
		}
		return skip == len(buffer) || yield(key, buffer[skip:])
	})
}

// Each yields all IDs in order: integers ascending, then the others as first
// submitted. A batch is valid only during the call, and fits in a 4 MiB message
// even as strings.
func (s *Segment) Each(ctx context.Context, yield func(IDs) error) (err error) {
	defer object.Catch(&err)
	b := batch{room: 1 << 16}
	stopped := s.offsets(ctx, 0, func(key uint32, offsets []uint16) bool {
		for err == nil {
			if offsets = b.add(s.version.catalog, key, offsets); len(offsets) == 0 {
				return true
			}
			err = yield(b.IDs)
			b.Integers, b.Texts, b.bytes = b.Integers[:0], b.Texts[:0], 0
		}
		return false
	})
	if stopped != nil {
		return stopped
	}
	if err == nil && b.Len() > 0 {
		err = yield(b.IDs)
	}
	return err
}

// RequireIntegers fails with ErrTextIDs if the segment holds a text ID.
func (s *Segment) RequireIntegers(ctx context.Context) (err error) {
	defer object.Catch(&err)
	var example string
	err = s.offsets(ctx, catalog.FirstText, func(key uint32, offsets []uint16) bool {
		example = s.version.catalog.ID(bitmap.Position(key, offsets[0]))
		return false
	})
	if example != "" {
		return errorf(ErrTextIDs, "the result holds IDs that are not plain integers below 2^32, such as %q", example)
	}
	return err
}
