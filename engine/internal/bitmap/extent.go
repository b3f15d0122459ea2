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
	wasFolded   bool   // base was made from an overlay, in this process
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
	// Mostly no block before it is missing.
	if row := int(key - e.first); !e.thin && y.key(row) == key {
		y.block(row, b)
	} else {
		y.find(key, b)
	}
}

// edit is a position times two, plus one if it is added and not removed.
type edit uint64

func newEdit(position uint64, adds bool) edit { return edit(position<<1 | kernel.OneIf[uint64](adds)) }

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
	return isEditOf(e.edits, e.editsBelow(position), position)
}

func isEditOf(edits []edit, at int, position uint64) bool {
	return at < len(edits) && edits[at].position() == position
}

func (e *extent) editsBelow(position uint64) int {
	return editsBelow(e.edits, position, e.first, e.last)
}

// editsBelow returns how many edits come before a position. It searches outward
// from a guess, since a long overlay is seldom in the cache.
func editsBelow(edits []edit, position uint64, first, last uint32) int {
	wanted, low, high := newEdit(position, false), 0, len(edits)
	if len(edits) > 16 {
		// How far the edit at the first guess is off makes for a better one.
		density := editDensity(len(edits), first, last)
		at := min(max(editsBetween(Position(first, 0), position, density), 0), len(edits)-1)
		low = min(max(at+editsBetween(edits[at].position(), position, density)-8, 0), len(edits)-16)
		high = low + 16
	}
	for step := 16; low > 0 && edits[low-1] >= wanted; step *= 2 {
		low, high = max(low-step, 0), low
	}
	for step := 16; high < len(edits) && edits[high] < wanted; step *= 2 {
		low, high = high, min(high+step, len(edits))
	}
	for high-low > 16 {
		if middle := (low + high) / 2; edits[middle] < wanted {
			low = middle + 1
		} else {
			high = middle
		}
	}
	// Counting has no branch to mispredict.
	for _, e := range edits[low:high] {
		low += int((e - wanted) >> 63)
	}
	return low
}

// editDensity returns the edits for each position, if n are spread evenly over the
// blocks from first to last.
func editDensity(n int, first, last uint32) float64 {
	return float64(n) / float64(int64(Position(last-first+1, 0)))
}

func editsBetween(from, to uint64, density float64) int {
	return int(float64(int64(to-from)) * density)
}

// prefetchEdits lets the wait for the overlay pass together with that for the block.
func (e *extent) prefetchEdits(position uint64) {
	at := editsBetween(Position(e.first, 0), position, editDensity(len(e.edits), e.first, e.last))
	if at >= 16 && at+16 <= len(e.edits) {
		kernel.PrefetchValue((*[32]edit)(e.edits[at-16:]))
	}
}
