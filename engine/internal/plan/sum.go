package plan

import (
	"math/big"
	"math/bits"
	"strconv"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/sliced"
)

// Addends are bitmaps that each give their users a power of two. Without Shifts
// they are to be united instead, which leaves a single digit.
type Addends struct {
	Bitmaps []*bitmap.Bitmap
	Shifts  []int
}

// maxRolledDigits lets a rolled-up total be read as one machine word.
const maxRolledDigits = 64

// addField adds a stored field times a factor.
func (s *Addends) addField(f sliced.Field, factor uint64) {
	for d, digit := range f {
		for left := factor; left != 0; left &= left - 1 {
			s.Bitmaps, s.Shifts = append(s.Bitmaps, digit), append(s.Shifts, d+bits.TrailingZeros64(left))
		}
	}
}

// Digits returns how many binary digits hold any total.
func (s Addends) Digits() int { return max(1, digitsOfSum(s.Shifts)) }

func digitsOfSum(shifts []int) int {
	var most, term big.Int
	for _, shift := range shifts {
		most.Add(&most, term.Lsh(term.SetInt64(1), uint(shift)))
	}
	return most.BitLen()
}

// Plan has a root for each of the total's Digits, from the lowest up.
func (s Addends) Plan() *Shared {
	j := &Joint{algebra: newAlgebra(bitmap.Empty, false)}
	digits := make([]Term, s.Digits())
	if s.Shifts == nil {
		digits[0] = j.algebra.or(j.Digits(s.Bitmaps)...)
	} else {
		var all sum
		all.addStored(j.algebra, s, "")
		total := j.algebra.total(all)
		for d := range digits {
			digits[d] = total.digit(d)
		}
	}
	p := j.Sets(digits...)
	for _, b := range s.Bitmaps {
		p.EndChunk = max(p.EndChunk, b.EndChunk())
	}
	return p
}

// sum collects sets to be added up, each with a weight that is a power of two.
type sum struct {
	terms  []Term
	shifts []int
}

func (s *sum) add(t Term, shift int) {
	s.terms, s.shifts = append(s.terms, t), append(s.shifts, shift)
}

func (s *sum) addStored(a *algebra, addends Addends, label string) {
	for i, b := range addends.Bitmaps {
		s.add(a.stored(b, label+"["+strconv.Itoa(addends.Shifts[i])+"]"), addends.Shifts[i])
	}
}

// total returns the number that a sum gives each user.
func (a *algebra) total(s sum) number {
	node := &Node{Op: Sum}
	for i, t := range s.terms {
		if t != a.nobody {
			node.Terms, node.Shifts = append(node.Terms, Term{Node: a.positive(t)}), append(node.Shifts, s.shifts[i])
			node.Share = min(1, node.Share+t.Passes())
		}
	}
	node.Bit = digitsOfSum(node.Shifts)
	a.add(node)
	// Each digit takes a block of memory in every worker.
	a.size += 64 * node.Bit
	n := number{a, make([]Term, node.Bit)}
	for d := range n.digits {
		n.digits[d].Node = a.add(&Node{Op: Digit, Terms: []Term{{Node: node}}, Bit: d, Share: node.Share / 2, Summed: true})
	}
	return n
}
