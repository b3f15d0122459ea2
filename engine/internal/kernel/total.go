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

// adder is a carry-save adder of whole blocks. They wait in pairs for a third,
// so an input costs one full adder on average.
type adder struct {
	// The blocks come first, which keeps them aligned.
	seconds [totalDigits]Dense
	third   Dense
	sums    [totalDigits]*Dense
	waiting [totalDigits][2]*Dense
	size    int
}

var adders = sync.Pool{New: func() any { return new(adder) }}

func totalByAdders(loads []Step, digits []*Dense, tiles int) {
	a := adders.Get().(*adder)
	defer adders.Put(a)
	copy(a.sums[:], digits)
	a.size = min(tiles*TileBytes, BlockBytes)
	for _, load := range loads {
		x := (*Dense)(load.operand)
		if load.code&1 == 1 {
			x = a.room(0)
			steps := [...]Step{load, DenseStep(Store, x)}
			perform(steps[:], a.size)
		}
		a.add(0, x)
	}
	for d, digit := range digits {
		if a.waiting[d][1] != nil {
			a.add(d, Blank)
		}
		if a.waiting[d][0] != digit {
			copy(digit[:a.size], a.waiting[d][0][:])
		}
		a.sums[d], a.waiting[d][0] = nil, nil
	}
}

// room returns a block in which the next input to a digit can be made.
func (a *adder) room(d int) *Dense {
	switch {
	case a.waiting[d][0] == nil:
		return a.sums[d]
	case a.waiting[d][1] == nil:
		return &a.seconds[d]
	}
	return &a.third
}

func (a *adder) add(d int, x *Dense) {
	for ; a.waiting[d][1] != nil; d++ {
		carry := a.room(d + 1)
		fullAdd(a.sums[d], carry, a.waiting[d][0], a.waiting[d][1], x, a.size)
		a.waiting[d], x = [2]*Dense{a.sums[d]}, carry
	}
	a.waiting[d][OneIf[int](a.waiting[d][0] != nil)] = x
}

// fullAddInSteps may put the sum in place of a, and the carry in place of c.
func fullAddInSteps(sum, carry, a, b, c *Dense, size int) {
	// With t = b^c, the sum is t^a. The carry is a where t is set, and otherwise b.
	steps := [...]Step{
		DenseStep(Load, b), DenseStep(Xor, c), DenseStep(Store, carry), DenseStep(Xor, a), DenseStep(Store, sum),
		DenseStep(Xor, b), DenseStep(NotAnd, carry), DenseStep(Xor, b), DenseStep(Store, carry),
	}
	perform(steps[:], size)
}
