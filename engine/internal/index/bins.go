package index

import (
	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
)

// A chunk's entries are cut into an even number of bins. Half i is the set of the
// users in half of those bins, from bin i on. Any run of bins is then one operation
// on two halves, however many digits the keys have and however they are spread.

const (
	binUsers = 1 << 15
	// scanEntries is how many entries can be looked up in the time that two halves are scanned.
	scanEntries = 1 << 14
)

// halvesFor returns how many halves a chunk of that many users has.
func halvesFor(users int) int { return (users+2*binUsers-1)/(2*binUsers) + 1 }

// start returns the rank at which a bin begins.
func (c *Chunk) start(bin int) int { return min(bin*binUsers, len(c.entries)) }

func (c *Chunk) makeHalves() {
	c.halves = make([]Set, halvesFor(len(c.entries)))
	width := len(c.halves) - 1
	c.halves[0].flip(c.entries[:c.start(width)])
	for i := range width {
		c.halves[i+1] = c.halves[i]
		c.halves[i+1].flip(c.entries[c.start(i):c.start(i+1)])
		c.halves[i+1].flip(c.entries[c.start(i+width):c.start(i+width+1)])
	}
}

// Slice is the users of a chunk whose keys lie in a stretch.
type Slice struct {
	chunk     *Chunk
	from, to  int // ranks
	low, high int // the bins that come nearest to those, if scanning them pays
}

// Between returns the users whose key is at least low, and less than end.
func (c *Chunk) Between(low, end uint64) Slice {
	nearest := func(rank int) int {
		bin := rank / binUsers
		return bin + kernel.OneIf[int](c.start(bin+1)-rank < rank-c.start(bin))
	}
	listed := Slice{chunk: c, from: c.rank(low), to: c.rank(end)}
	binned := listed
	if binned.low, binned.high = nearest(listed.from), nearest(listed.to); binned.Work() < listed.Work() {
		return binned
	}
	return listed
}

// Len returns how many users it has.
func (s Slice) Len() int { return s.to - s.from }

// Work returns how many entries can be looked up in the time that Among takes.
func (s Slice) Work() int {
	if s.low == s.high {
		return s.Len()
	}
	low, high := s.chunk.start(s.low), s.chunk.start(s.high)
	return scanEntries + max(low-s.from, s.from-low) + max(high-s.to, s.to-high)
}

// Among returns how many of its users a set holds.
func (s Slice) Among(set *Set) int {
	c := s.chunk
	held := func(from, to int) int {
		if to < from {
			return -(*kernel.Chunk)(set).Count(c.entries[to:from])
		}
		return (*kernel.Chunk)(set).Count(c.entries[from:to])
	}
	if s.low == s.high {
		return held(s.from, s.to)
	}
	// The scan comes last, since it pushes the set out of the cache.
	return held(s.from, c.start(s.low)) + held(c.start(s.high), s.to) + c.inBins(set, s.low, s.high)
}

// inBins counts a set's users in the bins from low on, and below high.
func (c *Chunk) inBins(set *Set, low, high int) (count int) {
	width := len(c.halves) - 1
	x, op, y := low, kernel.And, high-width
	switch {
	case high <= width:
		op, y = kernel.AndNot, high
	case low >= width:
		x, op = low-width, kernel.NotAnd
	case high-low > width:
		op = kernel.Or
	}
	for i := range set {
		steps := [...]kernel.Step{kernel.StoredStep(kernel.Load, &c.halves[x][i]), kernel.StoredStep(op, &c.halves[y][i]), kernel.DenseStep(kernel.And, &set[i])}
		count += kernel.Run(steps[:], kernel.BlockTiles)
	}
	return count
}

// Set is some users of a chunk.
type Set kernel.Chunk

// Remove takes out the user at a position, and reports whether it held them.
func (s *Set) Remove(position uint64) (held bool) {
	block, offset := &s[bitmap.Key(position)%bitmap.ChunkBlocks], uint16(position)
	if held = block.Has(offset); held {
		block.Flip(offset)
	}
	return held
}

func (s *Set) flip(entries []uint32) {
	for _, e := range entries {
		s[e>>16%bitmap.ChunkBlocks].Flip(uint16(e))
	}
}
