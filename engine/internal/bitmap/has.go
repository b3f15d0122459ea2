package bitmap

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/kernel"
)

// Has reports whether the bitmap holds a position.
func (b *Bitmap) Has(position uint64) bool {
	var block Block
	base, late := b.parts()
	home := base.extentAt(Key(position))
	if home != nil {
		home.prefetchEdits(position)
		home.storedBlock(Key(position), &block)
	}
	return (home != nil && block.Has(uint16(position)) != home.flips(position)) != base.flips(late, position)
}

// HasEach reports which of the positions the bitmap holds.
func (b *Bitmap) HasEach(positions []uint64) []bool {
	return b.AppendHas(make([]bool, 0, len(positions)), positions)
}

// AppendHas appends whether the bitmap holds each position. It looks for many of
// them at a time, so that they wait for memory together and not in turn.
func (b *Bitmap) AppendHas(has []bool, positions []uint64) []bool {
	const together = 64
	var homes [together]*extent
	var blocks [together]Block
	base, late := b.parts()
	for part := range slices.Chunk(positions, together) {
		for i, position := range part {
			if homes[i] = base.extentAt(Key(position)); homes[i] != nil && (i == 0 || homes[i] != homes[i-1]) {
				homes[i].prefetchTable()
			}
		}
		for i, position := range part {
			if home := homes[i]; home != nil {
				home.prefetchEdits(position)
				home.storedBlock(Key(position), &blocks[i])
				blocks[i].prefetchOne(uint16(position))
			}
		}
		for i, position := range part {
			home := homes[i]
			has = append(has, (home != nil && blocks[i].Has(uint16(position)) != home.flips(position)) != base.flips(late, position))
		}
	}
	return has
}

// flips reports whether some late edits to b have one of a position.
func (b *Bitmap) flips(late []edit, position uint64) bool {
	return len(late) > 0 && isEditOf(late, b.editsBelow(late, position), position)
}

// Has reports whether the block holds an offset.
func (b *Block) Has(offset uint16) bool {
	if len(b.edits) == 0 && b.form == Packed {
		return kernel.Packed(b.data).Has(offset)
	}
	offsets, hits := [1]uint16{offset}, [1]byte{}
	b.Probe(offsets[:], hits[:])
	return hits[0] == 1
}
