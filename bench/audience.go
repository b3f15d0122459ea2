package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
)

// An audience is the data that every contender loads.
type audience struct {
	known *roaring.Bitmap // holds every tag
	tags  []tag
}

type tag struct {
	name  string
	users *roaring.Bitmap
}

// newAudience returns the users from 0 to users-1, with no tags.
func newAudience(users int) *audience {
	known := roaring.New()
	known.AddRange(0, uint64(users))
	return &audience{known: known}
}

func (a *audience) add(name string, users *roaring.Bitmap) {
	a.tags = append(a.tags, tag{name, users})
}

// index returns a tag's place in the audience, or -1.
func (a *audience) index(name string) int {
	return slices.IndexFunc(a.tags, func(t tag) bool { return t.name == name })
}

// partWidth returns how many IDs each of so many parts must span to cover the
// audience, in whole cache lines of bits.
func (a *audience) partWidth(parts int) uint64 {
	const line = 512
	return (uint64(a.known.Maximum())/uint64(parts)/line + 1) * line
}

// split cuts the ID range into parts, and returns a copy of each tag for each.
func (a *audience) split(parts int) [][]*roaring.Bitmap {
	width := a.partWidth(parts)
	split := make([][]*roaring.Bitmap, parts)
	for part := range split {
		span := roaring.New()
		span.AddRange(uint64(part)*width, min(uint64(part+1)*width, 1<<32))
		for _, t := range a.tags {
			users := roaring.And(t.users, span)
			users.RunOptimize()
			// A clone has no spare capacity, and its containers lie together.
			split[part] = append(split[part], users.Clone())
		}
	}
	return split
}

// dense returns a tag as a plain bitset, padded to a whole number of parts.
func (a *audience) dense(t tag, parts int) []uint64 {
	words := make([]uint64, uint64(parts)*a.partWidth(parts)/64)
	t.users.WriteDenseTo(words)
	return words
}

// uniform picks each of the users with the same chance. It draws the gaps
// between picks, so its cost follows the size of the result.
func uniform(random *rand.Rand, users int, chance float64) *roaring.Bitmap {
	words := make([]uint64, (users+63)/64)
	scale := -1 / math.Log1p(-chance)
	for id := int(random.ExpFloat64() * scale); id < users; id += 1 + int(random.ExpFloat64()*scale) {
		words[id/64] |= 1 << (id % 64)
	}
	return roaring.FromDense(words, true)
}

// numbered returns the names from prefix+first to prefix+last.
func numbered(prefix string, first, last int) []string {
	var names []string
	for i := first; i <= last; i++ {
		names = append(names, fmt.Sprint(prefix, i))
	}
	return names
}
