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
	for i := range len(in.acc)*in.width/lineBytes/2 + 1 {
		build.PREFETCHT0(at(src, packedHeader+i*lineBytes))
	}
}

// pairing is what pairs needs from an instruction set.
type pairing interface {
	vectors
	// startPairs is start without a total.
	startPairs() (acc []reg.VecVirtual, width int)
	// addShared adds to some lanes how many bits two tiles share.
	addShared(lanes, row operand.Mem, column []reg.VecVirtual)
}

func (*avx512) startPairs() ([]reg.VecVirtual, int) { return registers(8, build.ZMM), lineBytes }

func (*avx512) addShared(lanes, row operand.Mem, column []reg.VecVirtual) {
	both := registers(len(column), build.ZMM)
	for i, line := range column {
		build.VPANDQ(row.Offset(i*lineBytes), line, both[i])
		build.VPOPCNTQ(both[i], both[i])
	}
	build.VPADDQ(lanes, both[0], both[0])
	for ; len(both) > 1; both = append(both[2:], both[0]) {
		build.VPADDQ(both[1], both[0], both[0])
	}
	build.VMOVDQU64(both[0], lanes)
}

func (v *avx2) startPairs() ([]reg.VecVirtual, int) { return v.start() }

// addShared first adds seven of the registers into three digits, since a full
// adder costs less than counting one.
func (v *avx2) addShared(lanes, row operand.Mem, column []reg.VecVirtual) {
	both := func(i int) reg.VecVirtual {
		x := build.YMM()
		build.VPAND(row.Offset(i*halfLine), column[i], x)
		return x
	}
	ones, carries := both(0), []reg.VecVirtual{}
	for i := 1; i < 7; i += 2 {
		carry := both(i)
		addInPlace(ones, carry, both(i+1))
		carries = append(carries, carry)
	}
	addInPlace(carries[0], carries[1], carries[2])
	count := v.count([]reg.VecVirtual{carries[1]}, carries[:1], []reg.VecVirtual{ones, both(7)})
	build.VPADDQ(lanes, count, count)
	build.VMOVDQU(count, lanes)
}

// addInPlace is a full adder of three registers. It spoils the third.
func addInPlace(sum, carry, third reg.VecVirtual) {
	either := build.YMM()
	build.VPXOR(carry, third, either)
	build.VPAND(carry, third, carry)
	build.VPAND(either, sum, third)
	build.VPXOR(either, sum, sum)
	build.VPOR(third, carry, carry)
}

// pairs counts what rows share with columns, a tile at a time. The rows' tiles
// are expanded into a scratch area that stays in L1, and a column's only into
// registers. Lanes are not summed. The counting hides the wait for each dense
// operand's next block.
func pairs(name string, v pairing) {
	function(name, "func(rows, columns, last *uint64, scratch *byte, counts *[8]uint64)")
	in := interpreter{vectors: v, denseAhead: blockBytes}
	in.acc, in.width = v.startPairs()
	in.step, in.tile = build.GP64(), zeroed()
	tileBytes := len(in.acc) * in.width
	rows, columns, last := param("rows"), param("columns"), param("last")
	tile := build.GP64()
	build.Label("tile")
	build.MOVQ(rows, in.step)
	build.Load(build.Param("scratch"), tile)
	build.Label("row")
	in.prefetch(2 * operandSize)
	in.load("row")
	for i, line := range in.acc {
		v.move(line, at(tile, i*in.width))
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
	place := build.GP64()
	build.IMUL3Q(operand.U8(lineBytes), at(row, operandPlace), place)
	v.addShared(indexed(counts, place, 1), at(other, 0), in.acc)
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
