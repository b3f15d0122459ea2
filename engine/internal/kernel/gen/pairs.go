package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const pairSide = 4

// pairs counts what so many rows share with each of four columns. Every line is
// loaded once, and all the sums stay in registers.
func pairs(rows int) {
	function(fmt.Sprintf("pairs%dAVX512", rows), "func(rows, columns *[4]*[8192]byte, counts *[16]uint64)")
	pointers := func(name string, n int) []reg.Register {
		list, blocks := param(name), make([]reg.Register, n)
		for i := range blocks {
			blocks[i] = build.GP64()
			build.MOVQ(at(list, 8*i), blocks[i])
		}
		return blocks
	}
	left, right := pointers("rows", rows), pointers("columns", pairSide)
	sums, lines := registers(rows*pairSide, build.ZMM), registers(pairSide, build.ZMM)
	for _, sum := range sums {
		build.VPXORQ(sum, sum, sum)
	}
	offset := zeroed()
	build.Label("line")
	for j, column := range right {
		build.VMOVDQU64(indexed(column, offset, 1), lines[j])
	}
	for i, row := range left {
		line := build.ZMM()
		build.VMOVDQU64(indexed(row, offset, 1), line)
		for j := range right {
			both := build.ZMM()
			build.VPANDQ(line, lines[j], both)
			build.VPOPCNTQ(both, both)
			build.VPADDQ(both, sums[i*pairSide+j], sums[i*pairSide+j])
		}
	}
	build.ADDQ(operand.U8(lineBytes), offset)
	build.CMPQ(offset, operand.U32(blockBytes))
	build.JB(to("line"))
	counts := param("counts")
	for i, sum := range sums {
		build.MOVQ(sumLanes(sum, lineBytes), at(counts, 8*i))
	}
	build.VZEROUPPER()
	build.RET()
}
