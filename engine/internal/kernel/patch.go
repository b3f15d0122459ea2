package kernel

import (
	"math/bits"
	"slices"
	"unsafe"
)

// MaxPatched is how many offsets a Patch holds.
const MaxPatched = 64

// Patch lets a program read blocks in place although a few of their bits have been
// edited. It works out the steps for just those offsets, a bit for each, both with
// the edits and without, and puts the difference right.
type Patch struct {
	offsets []uint16
	seen    [16]uint64 // has a bit for the low ten of each offset
	flips   []uint64   // by step
	stored  []patched
}

// patched is what a step stores at the offsets, and what it should.
type patched struct {
	block      unsafe.Pointer
	got, wants uint64
}

// Room returns how many more offsets it can hold.
func (p *Patch) Room() int { return MaxPatched - len(p.offsets) }

// Flip inverts an offset in the operand of the step with that index.
func (p *Patch) Flip(step int, offset uint16) {
	at := -1
	if seen := &p.seen[offset/64%16]; *seen>>(offset%64)&1 == 1 {
		at = slices.Index(p.offsets, offset)
	} else {
		*seen |= 1 << (offset % 64)
	}
	if at < 0 {
		at, p.offsets = len(p.offsets), append(p.offsets, offset)
	}
	for len(p.flips) <= step {
		p.flips = append(p.flips, 0)
	}
	p.flips[step] ^= 1 << at
}

// Reset forgets the offsets.
func (p *Patch) Reset() {
	clear(p.stored)
	p.offsets, p.seen, p.flips, p.stored = p.offsets[:0], [16]uint64{}, p.flips[:0], p.stored[:0]
}

// Run is the package's Run with the patch applied. The steps must be for whole
// blocks, unless the patch is empty.
func (p *Patch) Run(steps []Step, tiles int) int {
	if len(p.offsets) == 0 {
		return Run(steps, tiles)
	}
	// The run brings the operands into the cache. Only those that it overwrites are read first.
	for i := range steps {
		if s := &steps[i]; Op(s.code/2) == Store && p.storedAt(s.operand) == nil {
			old := s.bitsAt(p.offsets)
			p.stored = append(p.stored, patched{s.operand, old, old})
		}
	}
	count := Run(steps, tiles)
	got, wants := p.workOut(steps)
	for _, s := range p.stored {
		for wrong := s.got ^ s.wants; wrong != 0; wrong &= wrong - 1 {
			(*Dense)(s.block).Flip(p.offsets[bits.TrailingZeros64(wrong)])
		}
	}
	p.Reset()
	return count + bits.OnesCount64(wants) - bits.OnesCount64(got)
}

func (p *Patch) storedAt(block unsafe.Pointer) *patched {
	for i := range p.stored {
		if p.stored[i].block == block {
			return &p.stored[i]
		}
	}
	return nil
}

func (p *Patch) workOut(steps []Step) (got, wants uint64) {
	for i := range steps {
		s, op := &steps[i], Op(steps[i].code/2)
		switch stored := p.storedAt(s.operand); {
		case op == Store:
			stored.got, stored.wants = got, wants
		case stored != nil:
			got, wants = op.on(got, stored.got), op.on(wants, stored.wants)
		default:
			x := s.bitsAt(p.offsets)
			if got = op.on(got, x); i < len(p.flips) {
				x ^= p.flips[i]
			}
			wants = op.on(wants, x)
		}
	}
	return got, wants
}

func (op Op) on(acc, x uint64) uint64 {
	return [...]uint64{x, acc & x, acc | x, acc ^ x, acc &^ x, x &^ acc}[op]
}

// bitsAt returns the operand's bit for each offset, from the lowest bit up.
func (s *Step) bitsAt(offsets []uint16) (found uint64) {
	if s.code&1 == 1 {
		packed := Packed(unsafe.Slice((*byte)(s.operand), s.length))
		for _, offset := range slices.Backward(offsets) {
			found = 2*found + OneIf[uint64](packed.Has(offset))
		}
		return found
	}
	dense := (*Dense)(s.operand)
	for _, offset := range slices.Backward(offsets) {
		found = 2*found + uint64(dense[offset>>3]>>(^offset&7)&1)
	}
	return found
}
