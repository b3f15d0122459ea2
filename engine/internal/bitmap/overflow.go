package bitmap

import "github.com/throngdb/throng/engine/internal/object"

// AddSpilling is Add, and gives the overflow any extent that this completes.
func (b *Builder) AddSpilling(key uint32, block *Block, to *object.Overflow) {
	complete := len(b.extents)
	b.Add(key, block)
	for _, e := range b.extents[complete:] {
		to.Take(e.base)
	}
}
