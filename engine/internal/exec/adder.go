package exec

import (
	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

var zeros kernel.Dense

// digit returns the block that will hold a Digit. The first call for its Sum in
// a pass adds the steps that compute all the digits, and spoils the accumulator.
func (w *worker) digit(n *plan.Node) *kernel.Dense {
	sum := n.Terms[0].Node
	s := &w.states[sum.Index]
	if s.digits == nil {
		s.digits, w.held = w.addUp(sum), append(w.held, s)
	}
	if s.digits[n.Bit] == nil {
		return &zeros
	}
	return s.digits[n.Bit]
}

// Up to this many users, a block is quicker to add one user at a time.
const addedSingly = 96

func (w *worker) addUp(sum *plan.Node) []*kernel.Dense {
	w.use(AdderKernel)
	a := adder{program: &w.program, columns: make([]column, sum.Bit)}
	var others []input
	var b bitmap.Block
	for _, t := range w.states[sum.Index].live {
		if t.mask&w.pass.mask == 0 {
			continue
		}
		if w.pass.candidates == nil && w.ready(t.Node) {
			if w.block(t.Node, w.pass.block, &b); b.Scatters() && b.Count() <= addedSingly {
				w.tested = b.AppendOffsets(w.tested[:0], &w.result)
				a.addSingly(w.tested, sum.Shifts[t.number])
				continue
			}
		}
		others = append(others, t)
	}
	for _, t := range others {
		w.apply(kernel.Load, t.Node)
		a.add(sum.Shifts[t.number])
	}
	return a.finish()
}

// adder adds up bitmaps with carry-save adders. Carries wait in pairs before
// they move up, so an input costs one full adder on average, however many digits
// the sum has.
type adder struct {
	*program
	columns []column
	spare   *kernel.Dense
}

// column holds up to two blocks of one weight.
type column struct {
	sum, other *kernel.Dense
	hasOther   bool
}

func (a *adder) step(op kernel.Op, d *kernel.Dense) { a.program.add(kernel.DenseStep(op, d)) }

// addSingly adds 2^shift at each offset, at once. It must come before any add.
func (a *adder) addSingly(offsets []uint16, shift int) {
	for _, offset := range offsets {
		for d, carry := shift, true; carry; d++ {
			c := &a.columns[d]
			if c.sum == nil {
				c.sum = a.borrow()
				clear(c.sum[:])
			}
			carry = c.sum.Has(offset)
			c.sum.Flip(offset)
		}
	}
}

// add adds the accumulator with the weight 2^shift.
func (a *adder) add(shift int) {
	for ; shift < len(a.columns); shift++ {
		switch c := &a.columns[shift]; {
		case c.sum == nil:
			c.sum = a.save()
			return
		case c.other == nil:
			c.other, c.hasOther = a.save(), true
			return
		case !c.hasOther:
			a.step(kernel.Store, c.other)
			c.hasOther = true
			return
		default:
			a.fullAdd(c)
		}
	}
}

// fullAdd leaves the sum of the accumulator and both of c's blocks in c, and
// the carry in the accumulator.
func (a *adder) fullAdd(c *column) {
	if a.spare == nil {
		a.spare = a.borrow()
	}
	// With x the accumulator, s and o the two blocks, and t = x^s, the sum is
	// t^o and the carry is (t & (s^o)) ^ s.
	a.step(kernel.Xor, c.sum)
	a.step(kernel.Store, a.spare) // t
	a.step(kernel.Xor, c.other)
	a.step(kernel.Store, c.other) // t^o
	a.step(kernel.Xor, c.sum)
	a.step(kernel.NotAnd, a.spare) // t &^ (t^o^s), which is t & (s^o)
	a.step(kernel.Xor, c.sum)
	c.sum, c.other = c.other, c.sum
	c.hasOther = false
}

// finish passes up the carries that still wait, and returns the digits.
func (a *adder) finish() []*kernel.Dense {
	digits := make([]*kernel.Dense, len(a.columns))
	for shift := range a.columns {
		c := &a.columns[shift]
		if c.hasOther {
			a.step(kernel.Load, &zeros)
			a.fullAdd(c)
			a.add(shift + 1)
		}
		digits[shift] = c.sum
		a.giveBack(c.other)
	}
	a.giveBack(a.spare)
	return digits
}
