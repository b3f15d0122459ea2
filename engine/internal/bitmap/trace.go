package bitmap

import (
	"bytes"
	"slices"
	"sort"

	"github.com/throngdb/throng/engine/internal/kernel"
)

// Trace is to one chunk what an Imprint is to a bitmap. A small chunk's trace
// holds a copy of it, because a small extent is rebuilt after very few writes.
type Trace struct {
	mark
	blocks []Block // nil if they are too large
}

// traceBytes is the most that a trace copies.
const traceBytes = kernel.BlockBytes

// Trace returns the trace of a chunk.
func (b *Bitmap) Trace(chunk uint32) Trace {
	t, size := Trace{b.markAt(chunk), make([]Block, ChunkBlocks)}, 0
	for i := range t.blocks {
		block := &t.blocks[i]
		b.Block(chunk*ChunkBlocks+uint32(i), block)
		if size += block.size(); size > traceBytes {
			return Trace{mark: t.mark}
		}
		block.data = slices.Clone(block.data[:block.size()])
	}
	return t
}

// Size returns about how many bytes the trace takes.
func (t *Trace) Size() int {
	size := 64 + 8*len(t.edits)
	for _, block := range t.blocks {
		size += 64 + len(block.data)
	}
	return size
}

func (b *Bitmap) markAt(chunk uint32) mark {
	at := sort.Search(len(b.extents()), func(i int) bool { return b.extents()[i].last/ChunkBlocks >= chunk })
	if at == len(b.extents()) || b.extents()[at].first/ChunkBlocks > chunk {
		return mark{}
	}
	e := b.extents()[at]
	return mark{e.origin, e.edits[editsBefore(e.edits, chunk*ChunkBlocks):editsBefore(e.edits, (chunk+1)*ChunkBlocks)]}
}

// AppendFlipped appends the positions of a chunk that just one of the bitmap and
// an old trace holds. It gives up if it cannot tell, or if a block has more than limit.
func (b *Bitmap) AppendFlipped(positions []uint64, chunk uint32, old *Trace, limit int) (_ []uint64, ok bool) {
	if now := b.markAt(chunk); now.origin == old.origin {
		return appendFlipped(positions, now.edits, old.edits), true
	}
	var now Block
	var c *combiner
	for i := range old.blocks {
		key, was := chunk*ChunkBlocks+uint32(i), &old.blocks[i]
		if b.Block(key, &now); now.form == was.form && bytes.Equal(now.data[:now.size()], was.data) {
			positions = appendFlipped(positions, now.edits, was.edits)
			continue
		}
		if c == nil {
			c = new(combiner)
		}
		flipped := c.combine(kernel.Xor, &now, was)
		if flipped.Count() > limit {
			return nil, false
		}
		for _, offset := range flipped.AppendOffsets(nil, &c.y) {
			positions = append(positions, Position(key, offset))
		}
	}
	return positions, old.blocks != nil
}
