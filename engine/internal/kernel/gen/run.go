package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The kernel package's ops and the layout of its Step.
const (
	opLoad = iota
	opAnd
	opOr
	opXor
	opAndNot
	opNotAnd
	opStore
	opTally

	stepOperand  = 8
	stepConsumed = 16
	stepLength   = 24
	stepSize     = 32
)

// Inputs are prefetched into L2; with many of them, L1 would overflow. Blocks lie
// end to end, so a dense one is simply read ahead, if at all. A packed one is read in
// two places at once, so each tile instead prefetches its share of the next block.
// packedShare is that share for 1 KiB: about an eighth of the largest packed block.
const packedShare = 640

// vectors is what the interpreter needs from an instruction set.
type vectors interface {
	// start sets up constants and returns the accumulator's registers.
	start() (acc []reg.VecVirtual, width int)
	move(from, to operand.Op)
	// combine applies and, or, xor or notAnd.
	combine(op int, x operand.Op, y, dst reg.VecVirtual)
	// expand unpacks one register's worth, and moves bytes past what it read.
	// It is called for the accumulator's registers in order.
	expand(masks operand.Mem, bytes reg.Register, dst reg.VecVirtual)
	temporary() reg.VecVirtual
	// tally adds the accumulator's bits to the total, which total returns.
	tally(acc []reg.VecVirtual)
	// tallying is tally for many tiles. Each may spoil the accumulator, and the
	// total is right only after the end.
	tallying() (each func(acc []reg.VecVirtual), end func())
	total() reg.VecVirtual
}

// interpreter generates the loop that runs every step on one tile after another.
type interpreter struct {
	vectors
	acc        []reg.VecVirtual
	width      int
	denseAhead int          // how far ahead a dense input is prefetched, if at all
	step, tile reg.Register // the current Step, and the tile's byte offset
	first, end reg.Register // the first Step, and just past the last
}

// These strides between codes say which operands an interpreter takes.
const everyForm, onlyDense = 1, 2

func run(name string, v vectors, denseAhead, stride int) {
	function(name, "func(steps *uint64, n, size int) int")
	in := newInterpreter(v, denseAhead)
	each, end := v.tallying()
	in.loop(opStore, stride, func() { each(in.acc) })
	end()
	build.Store(sumLanes(v.total(), in.width), build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
}

// runPart is run for dense operands, without the count.
func runPart(name string, v vectors) { uncounted(name, v, opStore) }

// tally is run for dense operands that are in the cache, with steps that count.
func tally(name string, v vectors) { uncounted(name, v, opTally) }

func uncounted(name string, v vectors, lastOp int) {
	function(name, "func(steps *uint64, n, size int)")
	newInterpreter(v, 0).loop(lastOp, onlyDense, func() {})
	build.VZEROUPPER()
	build.RET()
}

func newInterpreter(v vectors, denseAhead int) interpreter {
	in := interpreter{vectors: v, denseAhead: denseAhead, first: param("steps"), step: build.GP64(), tile: zeroed(), end: param("n")}
	build.IMUL3Q(operand.U8(stepSize), in.end, in.end)
	build.ADDQ(in.first, in.end)
	in.acc, in.width = v.start()
	for _, acc := range in.acc {
		v.combine(opXor, v.total(), v.total(), acc)
	}
	return in
}

// loop handles the codes in strides, up to that of lastOp with a dense operand.
func (in interpreter) loop(lastOp, stride int, afterTile func()) {
	size := param("size")
	build.Label("tile")
	build.MOVQ(in.first, in.step)
	build.Label("step")
	code, src := build.GP64(), build.GP64()
	build.MOVQ(at(in.step, 0), code)
	build.MOVQ(at(in.step, stepOperand), src)
	in.dispatch(code, src, 0, 2*lastOp+stride, stride)

	build.Label("ran")
	afterTile()
	build.ADDQ(operand.U32(len(in.acc)*in.width), in.tile)
	build.CMPQ(in.tile, size)
	build.JB(to("tile"))
}

// dispatch branches to the body for each code from low up to high.
func (in interpreter) dispatch(code, src reg.Register, low, high, stride int) {
	if high-low > stride {
		middle := (low + high) / 2 / stride * stride
		label := fmt.Sprintf("from%d", middle)
		build.CMPQ(code, operand.U8(middle))
		build.JAE(to(label))
		in.dispatch(code, src, low, middle, stride)
		build.Label(label)
		in.dispatch(code, src, middle, high, stride)
		return
	}
	switch {
	case low/2 == opTally:
		in.combine(opXor, in.total(), in.total(), in.total())
		in.tally(in.acc)
		build.ADDQ(sumLanes(in.total(), in.width), at(in.step, stepConsumed))
	case low%2 == 0:
		in.dense(low/2, src)
	default:
		in.packed(low/2, src)
	}
	build.ADDQ(operand.U8(stepSize), in.step)
	build.CMPQ(in.step, in.end)
	build.JB(to("step"))
	build.JMP(to("ran"))
}

func (in interpreter) dense(op int, src reg.Register) {
	build.ADDQ(in.tile, src)
	for i, acc := range in.acc {
		x := at(src, i*in.width)
		if op != opStore && in.denseAhead > 0 && x.Disp%lineBytes == 0 {
			build.PREFETCHT1(x.Offset(in.denseAhead))
		}
		switch op {
		case opLoad:
			in.move(x, acc)
		case opStore:
			in.move(acc, x)
		case opAndNot:
			loaded := in.temporary()
			in.move(x, loaded)
			in.combine(opNotAnd, acc, loaded, acc)
		default:
			in.combine(op, x, acc, acc)
		}
	}
}

func (in interpreter) packed(op int, src reg.Register) {
	masks, bytes, ahead := build.GP64(), build.GP64(), build.GP64()
	build.LEAQ(at(in.tile, blockBytes), ahead)
	build.IMULQ(at(in.step, stepLength), ahead)
	build.SHRQ(operand.U8(13), ahead)
	build.ADDQ(src, ahead)
	build.MOVQ(in.tile, masks)
	build.SHRQ(operand.U8(3), masks)
	build.ADDQ(src, masks)
	build.ADDQ(operand.U32(packedHeader), src)
	build.MOVQ(at(in.step, stepConsumed), bytes)
	build.ADDQ(src, bytes)
	for i, acc := range in.acc {
		offset := i * in.width
		if offset%lineBytes == 0 && offset < packedShare*len(in.acc)*in.width/1024 {
			build.PREFETCHT1(at(ahead, offset))
		}
		x := acc
		if op != opLoad {
			x = in.temporary()
		}
		in.expand(at(masks, offset/8), bytes, x)
		switch op {
		case opLoad:
		case opAndNot:
			in.combine(opNotAnd, acc, x, acc)
		default:
			in.combine(op, x, acc, acc)
		}
	}
	build.SUBQ(src, bytes)
	build.MOVQ(bytes, at(in.step, stepConsumed))
}

// sumLanes adds up the 64-bit lanes of a register.
func sumLanes(v reg.VecVirtual, width int) reg.Register {
	upper, sum := build.YMM(), build.GP64()
	if width == 64 {
		build.VEXTRACTI64X4(operand.U8(1), v, upper)
		build.VPADDQ(upper, v.AsY(), v.AsY())
		build.VEXTRACTI64X2(operand.U8(1), v.AsY(), upper.AsX())
	} else {
		build.VEXTRACTI128(operand.U8(1), v, upper.AsX())
	}
	build.VPADDQ(upper.AsX(), v.AsX(), v.AsX())
	build.VPSRLDQ(operand.U8(8), v.AsX(), upper.AsX())
	build.VPADDQ(upper.AsX(), v.AsX(), v.AsX())
	build.VMOVQ(v.AsX(), sum)
	return sum
}

func registers(n int, allocate func() reg.VecVirtual) []reg.VecVirtual {
	all := make([]reg.VecVirtual, n)
	for i := range all {
		all[i] = allocate()
	}
	return all
}
