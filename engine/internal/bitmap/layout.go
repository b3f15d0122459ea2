package bitmap

import "github.com/throngdb/throng/engine/internal/kernel"

// Layout is the rule by which a bitmap's blocks get their forms.
type Layout uint8

// The layouts.
const (
	AutoLayout    Layout = iota // whichever form scans fastest for its size
	DenseLayout                 // always Dense
	RoaringLayout               // roaring's rule: the smallest container
	BothLayout                  // Dense, and also an Array where roaring would have one
)

func (l Layout) String() string { return [...]string{"auto", "dense", "roaring", "both"}[l] }

const (
	// roaringArrayLimit is where an array becomes as large as a dense block.
	roaringArrayLimit = kernel.BlockBytes / 2
	// Above this (0.8%), expanding a packed block beats scattering an array,
	// and it is at most half as large again.
	autoArrayLimit = 512
	// Above this (8%), the bytes saved no longer pay for slower probes.
	packedLimit = kernel.BlockBytes / 2
	// Past this many runs, filling them in costs more than a scan.
	autoRunLimit = autoArrayLimit
)

// arrayLimit is the highest count at which a block can become an Array.
func (l Layout) arrayLimit() int {
	switch {
	case l == DenseLayout || l == BothLayout:
		return 0
	case l == AutoLayout && kernel.Vectorized():
		return autoArrayLimit
	}
	return roaringArrayLimit
}

// form chooses for a block. UsedBytes matters only above the array limit.
func (l Layout) form(s kernel.Shape) Form {
	runsAreSmallest := 2+4*s.Runs < min(2*s.Count, kernel.BlockBytes)
	switch {
	case l == BothLayout && s.Count <= roaringArrayLimit:
		return DenseArray
	case l == DenseLayout || l == BothLayout:
		return Dense
	case runsAreSmallest && (l == RoaringLayout || s.Runs <= autoRunLimit):
		return Runs
	case s.Count <= l.arrayLimit():
		return Array
	case l == AutoLayout && kernel.Vectorized() && s.UsedBytes <= packedLimit:
		return Packed
	}
	return Dense
}
