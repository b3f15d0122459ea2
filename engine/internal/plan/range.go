package plan

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/index"
)

// Range is a way to count an AND that has a range among its terms, in the chunks
// where the attribute is indexed. None of its digits is then read.
type Range struct {
	index.Source
	// Present is the leaf of the source's users.
	Present *Node
	// Others is the users who pass the other terms.
	Others *Node
	// Alone is set if that is everybody.
	Alone bool
	// Edges ascend. They say where each stretch of keys begins, and where it ends.
	Edges []uint64
	// Negated is set if the range is everybody who has no key in the stretches.
	Negated bool
}

const (
	// entryBytes is how much a scan reads in the time that it takes to look up an index's entry.
	entryBytes = 16
	// binnedBytes is about what a wide stretch costs, likewise, for each user in the index.
	binnedBytes = 0.3
	// Where a term leaves less than this share, the executor probes the others.
	probedShare = 1.0 / 64
)

// conjuncts returns the terms whose intersection t is.
func conjuncts(t Term) []Term {
	switch {
	case t.Op == And && !t.Excluded:
		return t.Terms
	case t.Op == Or && t.Excluded:
		return complements(t.Terms)
	}
	return []Term{t}
}

// indexed returns the way to count t that spares the most reading, or nil.
func (a *algebra) indexed(t Term) *Range {
	terms := conjuncts(t)
	// A filter would have to test those whom the range keeps from it.
	if len(terms) > maxFlattened || slices.ContainsFunc(terms, func(t Term) bool { return t.Op == Filter }) {
		return nil
	}
	var best bounded
	var rest []Term
	most := 0.0
	for _, b := range a.ranges {
		own := conjuncts(b.users)
		others := slices.DeleteFunc(slices.Clone(terms), func(t Term) bool { return slices.Contains(own, t) })
		if len(others)+len(own) != len(terms) {
			continue
		}
		if spared := b.spared(others, a.known.Count()); spared > most {
			best, rest, most = b, others, spared
		}
	}
	if most == 0 {
		return nil
	}
	return &Range{best.Source, a.leaf(best.Users, best.Name), a.positive(a.and(rest...)), len(rest) == 0, best.edges, best.negated}
}

// spared estimates how many bytes of scanning the index spares. It is none unless
// that is a third of the digits' scan.
func (b bounded) spared(others []Term, known uint64) float64 {
	scan, passing := b.scanned(), 1.0
	if len(others) == 0 {
		return scan
	}
	limit := scan * 2 / 3
	for _, t := range others {
		passing *= t.Passes()
		if b.users.Passes() < probedShare {
			if t.Op != Leaf {
				return 0
			}
			limit -= float64(t.Bitmap.Size())
		}
	}
	listed := b.users.Passes()
	if b.negated {
		listed = 1 - listed
	}
	cost := min(entryBytes*listed*float64(known), binnedBytes*float64(len(b.edges)/2)*float64(b.Users.Count()))
	if passing < probedShare || cost >= limit {
		return 0
	}
	return scan - cost
}

// scanned returns the size of the digits that tell which side of each edge a key is on.
func (b bounded) scanned() (bytes float64) {
	var used uint64
	for _, edge := range b.edges {
		used |= edge
	}
	for d, digit := range b.Key {
		if used<<(63-d) != 0 {
			bytes += float64(digit.Size())
		}
	}
	return bytes
}
