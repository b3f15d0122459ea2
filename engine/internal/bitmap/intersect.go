package bitmap

import (
	"sync"

	"github.com/throngdb/throng/engine/internal/kernel"
)

// IntersectionCount returns how many positions two bitmaps share. It goes
// container by container and plans nothing, which suits small bitmaps.
func IntersectionCount(a, b *Bitmap) (count uint64) {
	for x, y := a.extents(), b.extents(); len(x) > 0 && len(y) > 0; {
		count += x[0].intersectionCount(y[0])
		if x[0].last <= y[0].last {
			x = x[1:]
		} else {
			y = y[1:]
		}
	}
	return count
}

// Pair is two bitmaps whose intersection is to be counted often. Counting small
// ones takes little more than the cache misses on the way to their data, so it
// keeps their extents at hand.
type Pair struct {
	A, B *Bitmap
	x, y extent // if each has just one
}

// pairBytes bounds the smaller of a pair. Past it, a plan's choice of kernels
// and its second core gain more than they cost.
const pairBytes = 32 << 10

// NewPair pairs two bitmaps, or returns the zero Pair if neither is small.
func NewPair(a, b *Bitmap) Pair {
	if min(a.size, b.size) > pairBytes {
		return Pair{}
	}
	p := Pair{A: a, B: b}
	if len(a.extents()) == 1 && len(b.extents()) == 1 {
		p.x, p.y = *a.extents()[0], *b.extents()[0]
	}
	return p
}

// IntersectionCount returns how many positions the two share.
func (p *Pair) IntersectionCount() uint64 {
	if p.x.base == nil {
		return IntersectionCount(p.A, p.B)
	}
	return p.x.intersectionCount(&p.y)
}

// Apart reports whether it shows without loading them that the two share nothing.
func (p *Pair) Apart() bool { return p.x.base != nil && p.x.apart(&p.y) }

func (e *extent) apart(other *extent) bool {
	return e.residues&other.residues == 0 || e.first > other.last || other.first > e.last
}

func (e *extent) intersectionCount(other *extent) uint64 {
	if e.apart(other) {
		return 0
	}
	var x, y body
	e.load(&x)
	other.load(&y)
	count := 0
	var a, b Block
	// Thin sets seldom have a block in common, which takes no branches to find.
	meet := x.high == y.high && (!e.thin && !other.thin || shareAKey(x.keys, y.keys))
	for i, j := 0, 0; meet && i < len(x.keys) && j < len(y.keys); {
		switch keyX, keyY := x.keys[i], y.keys[j]; {
		case keyX < keyY:
			i += kernel.Seek(x.keys[i:], keyY)
		case keyY < keyX:
			j += kernel.Seek(y.keys[j:], keyX)
		default:
			i, j = x.block(i, &a), y.block(j, &b)
			count += intersectBlocks(&a, &b)
		}
	}
	// An edit matters where the other side has the position: the edits of e
	// against the other's base, then the other's edits against the edited e.
	for _, edit := range e.edits {
		if y.has(edit.position()) {
			count += edit.sign()
		}
	}
	for _, edit := range other.edits {
		if x.has(edit.position()) != e.flips(edit.position()) {
			count += edit.sign()
		}
	}
	return uint64(count)
}

func shareAKey(a, b []uint16) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	return kernel.Match(a, false, b, nil) > 0
}

var scratchBlocks = sync.Pool{New: func() any { return new(kernel.Dense) }}

// intersectBlocks counts the offsets that two blocks without edits share.
func intersectBlocks(a, b *Block) (count int) {
	if a.form > b.form || a.form == b.form && a.count > b.count {
		a, b = b, a
	}
	switch {
	case a.form == Array && !b.expandsFor(a.array()):
		return b.countOffsets(a.array())
	case a.form == Runs && b.form == Runs:
		return kernel.Overlap(a.runs(), b.runs())
	case a.form >= Packed:
		load, _ := a.Step(kernel.Load)
		and, _ := b.Step(kernel.And)
		steps := [...]kernel.Step{load, and}
		return kernel.Run(steps[:], kernel.BlockTiles)
	case b.form < Dense:
		d := scratchBlocks.Get().(*kernel.Dense)
		defer scratchBlocks.Put(d)
		b.CopyTo(d)
		unpacked := DenseBlock(d, int(b.count))
		return intersectBlocks(a, &unpacked)
	}
	for runs := a.runs(); len(runs) >= 2; runs = runs[2:] {
		count += b.dense().CountRange(runs[0], runs[1])
	}
	return count
}

// countOffsets returns how many of the sorted offsets the block holds.
func (b *Block) countOffsets(offsets []uint16) (count int) {
	switch b.form {
	case Array:
		return kernel.Match(b.array(), false, offsets, nil)
	case Runs:
		return kernel.Match(b.runs(), true, offsets, nil)
	case Packed:
		for _, offset := range offsets {
			count += kernel.OneIf[int](kernel.Packed(b.data).Has(offset))
		}
	default:
		for _, offset := range offsets {
			count += kernel.OneIf[int](b.dense().Has(offset))
		}
	}
	return count
}
