package bitmap

import "github.com/throngdb/throng/engine/internal/kernel"

// AsDense returns the block's own bytes if they are all of it in dense form,
// and otherwise nil. They must not be written to.
func (b *Block) AsDense() *kernel.Dense {
	if b.form < Dense || len(b.edits) > 0 {
		return nil
	}
	return b.dense()
}

// Has reports whether the bitmap holds a position.
func (b *Bitmap) Has(position uint64) bool {
	var block Block
	b.Block(Key(position), &block)
	return block.Has(uint16(position))
}
