package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of the kernel package's Operand, which starts with a Step.
const (
	operandPlace = stepSize
	operandFirst = stepSize + 8
	operandEnd   = stepSize + 16
	operandSize  = stepSize + 24
)

// load runs the current step as a Load, whatever its op.
func (in interpreter) load(label string) {
	src := build.GP64()
	build.MOVQ(at(in.step, stepOperand), src)
	build.TESTB(operand.U8(1), at(in.step, 0))
	build.JZ(to(label + "Dense"))
	in.packed(opLoad, src)
	build.JMP(to(label + "Loaded"))
	build.Label(label + "Dense")
	in.dense(opLoad, src)
	build.Label(label + "Loaded")
}

// prefetch brings into L1 about what a tile needs of a step that lies that many
// bytes after the current one, if it is packed. A prefetch never faults.
func (in interpreter) prefetch(later int) {
	src, masks := build.GP64(), build.GP64()
	build.MOVQ(at(in.step, later+stepOperand), src)
	build.MOVQ(in.tile, masks)
	build.SHRQ(operand.U8(3), masks)
	build.PREFETCHT0(indexed(src, masks, 1))
	build.ADDQ(at(in.step, later+stepConsumed), src)
	for i := range len(in.acc)/2 + 1 {
		build.PREFETCHT0(at(src, packedHeader+i*lineBytes))
	}
}

// pairs counts what rows share with columns, a tile at a time. The rows' tiles
// are expanded into a scratch area that stays in L1, and a column's only into
// registers. Lanes are not summed. The counting hides the wait for each dense
// operand's next block.
func pairs() {
	const lines, tileBytes = 8, 8 * lineBytes
	function("pairsAVX512", "func(rows, columns, last *uint64, scratch *byte, counts *[8]uint64)")
	in := interpreter{vectors: &avx512{}, acc: registers(lines, build.ZMM), width: lineBytes, denseAhead: blockBytes, step: build.GP64(), tile: zeroed()}
	rows, columns, last := param("rows"), param("columns"), param("last")
	tile := build.GP64()
	build.Label("tile")
	build.MOVQ(rows, in.step)
	build.Load(build.Param("scratch"), tile)
	build.Label("row")
	in.prefetch(2 * operandSize)
	in.load("row")
	for i, line := range in.acc {
		build.VMOVDQU64(line, at(tile, i*lineBytes))
	}
	build.ADDQ(operand.U32(tileBytes), tile)
	build.ADDQ(operand.U8(operandSize), in.step)
	build.CMPQ(in.step, columns)
	build.JB(to("row"))

	build.Label("column")
	in.load("column")
	in.prefetch(2 * operandSize)
	scaled := func(field, size int, base reg.Register) reg.Register {
		r := build.GP64()
		build.IMUL3Q(operand.U32(size), at(in.step, field), r)
		build.ADDQ(base, r)
		return r
	}
	row, endRow := scaled(operandFirst, operandSize, rows), scaled(operandEnd, operandSize, rows)
	other, counts := scaled(operandFirst, tileBytes, param("scratch")), scaled(operandPlace, lineBytes, param("counts"))
	build.Label("pair")
	place, both := build.GP64(), registers(lines, build.ZMM)
	build.IMUL3Q(operand.U8(lineBytes), at(row, operandPlace), place)
	for i, line := range in.acc {
		build.VPANDQ(at(other, i*lineBytes), line, both[i])
		build.VPOPCNTQ(both[i], both[i])
	}
	build.VPADDQ(indexed(counts, place, 1), both[0], both[0])
	for ; len(both) > 1; both = append(both[2:], both[0]) {
		build.VPADDQ(both[1], both[0], both[0])
	}
	build.VMOVDQU64(both[0], indexed(counts, place, 1))
	build.ADDQ(operand.U32(tileBytes), other)
	build.ADDQ(operand.U8(operandSize), row)
	build.CMPQ(row, endRow)
	build.JB(to("pair"))
	build.ADDQ(operand.U8(operandSize), in.step)
	build.CMPQ(in.step, last)
	build.JBE(to("column"))

	build.ADDQ(operand.U32(tileBytes), in.tile)
	build.CMPQ(in.tile, operand.U32(blockBytes))
	build.JB(to("tile"))
	build.VZEROUPPER()
	build.RET()
}
