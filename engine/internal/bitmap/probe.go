package bitmap

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/kernel"
)

// Prefetch starts loading what Probe will read.
func (b *Block) Prefetch(offsets []uint16) {
	switch b.form {
	case Packed:
		kernel.Prefetch(b.data, offsets, 6)
	case Dense, DenseArray:
		kernel.Prefetch(b.data, offsets, 3)
	default:
		kernel.PrefetchAll(b.data[:min(len(b.data), 512)])
	}
}

func (b *Block) prefetchOne(offset uint16) {
	if b.Prefetch([]uint16{offset}); b.form == Packed {
		kernel.Packed(b.data).PrefetchRanks()
	}
}

// ExpandAbove is how many probes a packed block takes before it is first expanded.
const ExpandAbove = 32

func (b *Block) expandsFor(offsets []uint16) bool {
	return len(offsets) > ExpandAbove && (b.form == Packed || b.form < Packed && b.count > 0 && !kernel.MatchesQuickly())
}

// Probe sets hits[i] to 1 if the block holds the i-th of the sorted offsets,
// and to 0 if not.
func (b *Block) Probe(offsets []uint16, hits []byte) {
	hits = hits[:len(offsets)]
	if b.expandsFor(offsets) {
		d := scratchBlocks.Get().(*kernel.Dense)
		defer scratchBlocks.Put(d)
		b.CopyTo(d)
		expanded := DenseBlock(d, b.Count())
		expanded.Probe(offsets, hits)
		return
	}
	switch b.form {
	case Dense, DenseArray:
		d := b.dense()
		for i, offset := range offsets {
			hits[i] = d[offset>>3] >> (7 - offset&7) & 1
		}
	case Packed:
		for i, offset := range offsets {
			hits[i] = kernel.OneIf[byte](kernel.Packed(b.data).Has(offset))
		}
	case Array:
		kernel.Match(b.array(), false, offsets, hits)
	default:
		kernel.Match(b.runs(), true, offsets, hits)
	}
	for _, e := range b.edits {
		if at, found := slices.BinarySearch(offsets, e.offset()); found {
			hits[at] ^= 1
		}
	}
}
