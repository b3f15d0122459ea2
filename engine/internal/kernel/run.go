package kernel

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// TileBytes is the most of a block that the accumulator holds at a time.
const TileBytes = 1024

// BlockTiles is how many tiles a whole block has.
const BlockTiles = BlockBytes / TileBytes

// Op says how a step combines the accumulator with its operand.
type Op uint8

// The generator in gen/ relies on this order.
const (
	Load    Op = iota // acc = x
	And               // acc = acc & x
	Or                // acc = acc | x
	Xor               // acc = acc ^ x
	AndNot            // acc = acc &^ x
	NotAnd            // acc = x &^ acc
	Store             // x = acc; x must be dense
	tallyOp           // see TallyStep
)

// Step is one instruction of a block program.
type Step struct {
	code     uint64         // op*2, plus 1 for a packed operand
	operand  unsafe.Pointer // a Dense, or the start of a Packed
	consumed uint64         // how many of a packed operand's bytes the run has read; or a tally
	length   uint64         // of a stored operand, which the next block follows; otherwise 0
}

// DenseStep applies op to a dense block.
func DenseStep(op Op, d *Dense) Step {
	return Step{code: uint64(op) * 2, operand: unsafe.Pointer(d)}
}

// StoredStep applies op to a dense block that Advance may move on from.
func StoredStep(op Op, d *Dense) Step {
	step := DenseStep(op, d)
	step.length = BlockBytes
	return step
}

// PackedStep applies op to a packed block.
func PackedStep(op Op, p Packed) Step {
	return Step{code: uint64(op)*2 + 1, operand: unsafe.Pointer(&p[0]), length: uint64(len(p))}
}

// Run executes a block program over the first tiles of its operands and
// returns how many bits the accumulator ends with. The steps are then used up,
// unless they Advance.
//
// All steps run on one tile before any runs on the next. The accumulator thus
// stays in registers, and every input streams from memory at the same time.
func Run(steps []Step, tiles int) int {
	if len(steps) == 0 || tiles <= 0 {
		return 0
	}
	return run(steps, min(tiles*TileBytes, BlockBytes))
}

// Advance moves steps that have run on a whole block to the next one. Each
// stored or packed operand must be followed at once by another of its form.
func Advance(steps []Step) {
	for i := range steps {
		s := &steps[i]
		if s.code&1 == 1 {
			s.length, s.consumed = uint64(PackedSize(int(s.consumed))), 0
		}
		s.operand = unsafe.Add(s.operand, s.length)
	}
}

// Load overwrites d with the operand of a step that loads.
func (d *Dense) Load(load Step) {
	if load.code == uint64(Load)*2 {
		*d = *(*Dense)(load.operand)
		return
	}
	steps := [...]Step{load, DenseStep(Store, d)}
	perform(steps[:], BlockBytes)
}

// Set overwrites d with a op b, and returns how many offsets that has.
func (d *Dense) Set(a *Dense, op Op, b *Dense) int {
	steps := [...]Step{DenseStep(Load, a), DenseStep(op, b), DenseStep(Store, d)}
	return run(steps[:], BlockBytes)
}

// Count returns how many offsets are set.
func (d *Dense) Count() int {
	steps := [...]Step{DenseStep(Load, d)}
	return run(steps[:], BlockBytes)
}

type tile [TileBytes / 8]uint64

func runPortable(steps []Step, size int) (count int) {
	var acc, unpacked tile
	for at := 0; at < size; at += TileBytes {
		for i := range steps {
			step := &steps[i]
			x := &unpacked
			if step.code&1 == 0 {
				x = (*tile)(unsafe.Add(step.operand, at))
			} else {
				step.unpack(x, at)
			}
			acc.apply(Op(step.code/2), x)
		}
		for _, word := range &acc {
			count += bits.OnesCount64(word)
		}
	}
	return count
}

func (acc *tile) apply(op Op, x *tile) {
	switch op {
	case Load:
		*acc = *x
	case And:
		for i := range acc {
			acc[i] &= x[i]
		}
	case Or:
		for i := range acc {
			acc[i] |= x[i]
		}
	case Xor:
		for i := range acc {
			acc[i] ^= x[i]
		}
	case AndNot:
		for i := range acc {
			acc[i] &^= x[i]
		}
	case NotAnd:
		for i := range acc {
			acc[i] = x[i] &^ acc[i]
		}
	case Store:
		*x = *acc
	}
}

// unpack expands the tile of a packed operand that starts at the given byte.
func (s *Step) unpack(dst *tile, at int) {
	*dst = tile{}
	out := (*[TileBytes]byte)(unsafe.Pointer(dst))
	masks := (*[maskBytes]byte)(s.operand)[at/8:]
	for line := 0; line < TileBytes; line += 64 {
		for mask := binary.LittleEndian.Uint64(masks[line/8:]); mask != 0; mask &= mask - 1 {
			out[line+bits.TrailingZeros64(mask)] = *(*byte)(unsafe.Add(s.operand, packedHeader+s.consumed))
			s.consumed++
		}
	}
}
