package exec

import (
	"math/bits"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// digit returns the block that holds a Digit. The first call for its Sum in a
// pass computes all the digits, and spoils the accumulator.
func (w *worker) digit(n *plan.Node) *kernel.Dense {
	sum := n.Terms[0].Node
	s := &w.states[sum.Index]
	if s.digits == nil {
		if s.adder == nil {
			s.adder = &adder{worker: w, sum: sum, columns: make([]column, sum.Bit), digits: make([]*kernel.Dense, sum.Bit)}
		}
		s.digits, w.held = s.adder.addUp(), append(w.held, s)
	}
	if s.digits[n.Bit] == nil {
		return kernel.Blank
	}
	return s.digits[n.Bit]
}

const (
	// Up to this many users, a block is quicker to add one user at a time.
	addedSingly = 512
	// maxAddedSingly bounds the memory for a chunk's lists of them.
	maxAddedSingly = 1 << 21
	// Below this many candidates, listing a chunk's users does not pay.
	fewCandidates = 16
)

// adder adds up a Sum's terms by columns, from the lowest weight up.
type adder struct {
	*worker
	sum     *plan.Node
	sorted  uint32 // the chunk that the columns describe, plus one
	listing bool   // whether they may have thin terms
	columns []column
	digits  []*kernel.Dense

	carries, spare []uint16
	places         *[kernel.BlockBits]uint16 // of the candidates, plus one
}

// column is the terms of one weight.
type column struct {
	// thin has, for each block of the chunk, the offsets of all the terms with
	// few users. Each is then visited once for a chunk, while it is in the cache.
	thin  [bitmap.ChunkBlocks][]uint16
	thick []input

	// The rest is for one pass: the thin offsets, and what waits to be totalled.
	offsets  []uint16
	loads    []kernel.Step
	borrowed []*kernel.Dense
}

// sortTerms files the chunk's terms in the columns.
func (a *adder) sortTerms(listing bool) {
	a.sorted, a.listing = a.chunk+1, listing
	for i := range a.columns {
		c := &a.columns[i]
		c.thick = c.thick[:0]
		for block := range c.thin {
			c.thin[block] = c.thin[block][:0]
		}
	}
	listed := 0
	for _, t := range a.states[a.sum.Index].live {
		c, s := &a.columns[a.sum.Shifts[t.number]], &a.states[t.Index]
		if listing && t.Op == plan.Leaf && s.cursor.Count <= addedSingly*bits.OnesCount16(t.mask) && listed < maxAddedSingly {
			s.cursor.AppendOffsets(&c.thin, &a.result)
			listed += s.cursor.Count
		} else {
			c.thick = append(c.thick, t)
		}
	}
}

func (a *adder) addUp() []*kernel.Dense {
	a.use(AdderKernel)
	candidates := a.pass.candidates
	if listing := candidates == nil || candidates.len() >= fewCandidates; a.sorted != a.chunk+1 || listing && !a.listing {
		a.sortTerms(listing)
	}
	if candidates != nil {
		a.findCandidates(candidates)
	}
	for shift := range a.columns {
		c := &a.columns[shift]
		for _, t := range c.thick {
			if t.mask&a.pass.mask != 0 {
				a.addTerm(shift, t.Node)
			}
		}
		offsets := c.offsets
		if candidates == nil {
			offsets = c.thin[a.pass.block]
		}
		if len(offsets)+len(a.carries) > 0 {
			d := a.program.borrowBlank()
			a.carries, a.spare = d.Toggle(d.Toggle(a.spare[:0], a.carries), offsets), a.carries
			a.addBorrowed(shift, d)
		}
		if len(c.loads) > 1 || len(c.loads) > len(c.borrowed) {
			a.total(shift)
		}
		if a.digits[shift] = nil; len(c.borrowed) > 0 {
			a.digits[shift], c.loads, c.borrowed = c.borrowed[0], c.loads[:0], c.borrowed[:0]
		}
	}
	a.program.runPart(nil)
	return a.digits
}

// findCandidates gives each column the thin offsets that are candidates, as the
// offsets of their bytes' lowest bits.
func (a *adder) findCandidates(candidates *list) {
	for i := range a.columns {
		a.columns[i].offsets = a.columns[i].offsets[:0]
	}
	if !a.listing {
		return
	} else if a.places == nil {
		a.places = new([kernel.BlockBits]uint16)
	}
	for block := range bitmap.ChunkBlocks {
		offsets := a.lists[candidates[block]:candidates[block+1]]
		for i, offset := range offsets {
			a.places[offset] = uint16(candidates[block]-candidates[0]) + uint16(i) + 1
		}
		for i := 0; i < len(a.columns) && len(offsets) > 0; i++ {
			c := &a.columns[i]
			for _, offset := range c.thin[block] {
				if place := a.places[offset]; place > 0 {
					c.offsets = append(c.offsets, 8*place-1)
				}
			}
		}
		for _, offset := range offsets {
			a.places[offset] = 0
		}
	}
}

func (a *adder) addTerm(shift int, n *plan.Node) {
	if a.pass.candidates == nil && a.ready(n) {
		var b bitmap.Block
		a.block(n, a.pass.block, &b)
		if load, direct := b.Step(kernel.Load); direct {
			a.add(shift, load)
		} else {
			d := a.program.borrow()
			b.CopyTo(d)
			a.addBorrowed(shift, d)
		}
		return
	}
	a.apply(kernel.Load, n)
	a.addBorrowed(shift, a.program.save())
}

func (a *adder) add(shift int, load kernel.Step) {
	c := &a.columns[shift]
	if c.loads = append(c.loads, load); len(c.loads) == kernel.MaxAddends {
		a.total(shift)
	}
}

func (a *adder) addBorrowed(shift int, d *kernel.Dense) {
	a.columns[shift].borrowed = append(a.columns[shift].borrowed, d)
	a.add(shift, kernel.DenseStep(kernel.Load, d))
}

// total leaves one block in a column, and its carries in those above.
func (a *adder) total(shift int) {
	a.program.runPart(nil)
	c := &a.columns[shift]
	digits := make([]*kernel.Dense, bits.Len(uint(len(c.loads))), bits.UintSize)
	for i := range digits {
		digits[i] = a.program.borrow()
	}
	kernel.Total(c.loads, digits, a.program.tiles)
	a.program.giveBack(c.borrowed...)
	c.loads, c.borrowed = c.loads[:0], c.borrowed[:0]
	for i, d := range digits {
		if shift+i < len(a.columns) {
			a.addBorrowed(shift+i, d)
		} else {
			a.program.giveBack(d) // no sum gets that large, so it is empty
		}
	}
}
