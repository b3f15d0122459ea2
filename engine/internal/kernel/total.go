package kernel

import (
	"slices"
	"sync"
)

const (
	totalDigits = 6
	// MaxAddends is how many blocks Total takes at once.
	MaxAddends = 1<<totalDigits - 2
)

// Total stores, for the first tiles, the binary digits of how many of the loads
// have each offset. There must be just as many digits as len(loads) has.
func Total(loads []Step, digits []*Dense, tiles int) { total(loads, digits, tiles) }

// Toggle adds one at each offset to a digit, and appends the offsets that carry.
func (d *Dense) Toggle(carries, offsets []uint16) []uint16 {
	n := len(carries)
	carries = slices.Grow(carries, len(offsets))[:n+len(offsets)]
	for _, offset := range offsets {
		old, mask := d[offset>>3], "\x80\x40\x20\x10\x08\x04\x02\x01"[offset&7] // quicker than a shift
		d[offset>>3], carries[n] = old^mask, offset
		n += (int(old&mask) + 255) >> 8
	}
	return carries[:n]
}

// adder writes the steps of carry-save adders. Carries wait in pairs before they
// move up, so an input costs one full adder on average.
type adder struct {
	steps   []Step
	sums    []*Dense
	holds   [totalDigits]int // how many of a digit's sum and other are in use
	others  [totalDigits]Dense
	scratch Dense
}

var adders = sync.Pool{New: func() any { return new(adder) }}

func totalInSteps(loads []Step, digits []*Dense, tiles int) {
	a := adders.Get().(*adder)
	defer adders.Put(a)
	a.steps, a.sums, a.holds = a.steps[:0], append(a.sums[:0], digits...), [totalDigits]int{}
	for _, load := range loads {
		a.steps = append(a.steps, load)
		a.add(0)
	}
	for d := range digits {
		if a.holds[d] == 2 {
			a.step(Load, Blank)
			a.add(d)
		}
	}
	Run(a.steps, tiles)
	clear(a.steps)
}

func (a *adder) step(op Op, d *Dense) { a.steps = append(a.steps, DenseStep(op, d)) }

// add adds the accumulator to a digit.
func (a *adder) add(d int) {
	for ; a.holds[d] == 2; d++ {
		// With x the accumulator, o the other block and s the sum, and t = x^o,
		// the new sum is t^s and the carry is (t & (s^o)) ^ o.
		sum, other := a.sums[d], &a.others[d]
		a.step(Xor, other)
		a.step(Store, &a.scratch)
		a.step(Xor, sum)
		a.step(Store, sum)
		a.step(Xor, other)
		a.step(NotAnd, &a.scratch) // t &^ (t^s^o), which is t & (s^o)
		a.step(Xor, other)
		a.holds[d] = 1
	}
	a.step(Store, [...]*Dense{a.sums[d], &a.others[d]}[a.holds[d]])
	a.holds[d]++
}
