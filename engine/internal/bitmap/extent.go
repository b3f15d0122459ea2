package bitmap

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/object"
)

// extent holds one or more consecutive chunks.
type extent struct {
	first, last uint32 // no block outside these keys has a position
	rows        uint32 // in base's table
	high        uint16 // the upper half of every key in base
	thin        bool   // base has a row for each position, and not for each block
	forms       uint8  // bit f says that base has a block of Form f
	count       uint64 // edits included
	residues    uint64 // has bit key%64 for every block with a position
	base        *object.Object
	origin      uint64 // tells base from every other
	edits       []edit // sorted; each one differs from base
}

// storedBlock points b at the block with a key, without its edits.
func (e *extent) storedBlock(key uint32, b *Block) {
	var y body
	e.load(&y)
	y.find(key, b)
}

// edit is a position times two, plus one if it is added and not removed.
type edit uint64

func newEdit(position uint64, adds bool) edit { return edit(position<<1 | uint64(oneIf(adds))) }

func (e edit) position() uint64 { return uint64(e >> 1) }
func (e edit) key() uint32      { return Key(e.position()) }
func (e edit) offset() uint16   { return uint16(e >> 1) }
func (e edit) adds() bool       { return e&1 == 1 }
func (e edit) sign() int        { return int(e&1)*2 - 1 }

// net returns by how much edits change a count.
func net(edits []edit) (n int) {
	for _, e := range edits {
		n += e.sign()
	}
	return n
}

// editsBefore returns how many of the edits are in blocks before key.
func editsBefore(edits []edit, key uint32) int {
	n, _ := slices.BinarySearch(edits, newEdit(Position(key, 0), false))
	return n
}

// flips reports whether the overlay has an edit of a position.
func (e *extent) flips(position uint64) bool {
	at := e.editsBelow(position)
	return at < len(e.edits) && e.edits[at].position() == position
}

// editsBelow returns how many edits come before a position. It searches outward
// from a guess, since a long overlay is seldom in the cache.
func (e *extent) editsBelow(position uint64) int {
	wanted, low := newEdit(position, false), e.guessEdit(position)
	high := low
	for step := 16; low > 0 && e.edits[low-1] >= wanted; step *= 2 {
		low, high = max(low-step, 0), low
	}
	for step := 16; high < len(e.edits) && e.edits[high] < wanted; step *= 2 {
		low, high = high, min(high+step, len(e.edits))
	}
	at, _ := slices.BinarySearch(e.edits[low:high], wanted)
	return low + at
}

// guessEdit returns where a position would be if the edits were spread evenly.
func (e *extent) guessEdit(position uint64) int {
	share := float64(int64(position-Position(e.first, 0))) / float64(int64(Position(e.last-e.first+1, 0)))
	return min(max(int(share*float64(len(e.edits))), 0), len(e.edits))
}

func (e *extent) prefetchEdits(position uint64) {
	at := e.guessEdit(position)
	for i := max(at-16, 0); i < min(at+24, len(e.edits)); i += 8 {
		kernel.PrefetchValue(&e.edits[i])
	}
}
