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
