package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The truth tables of VPTERNLOG's three operands, of which A is also the result.
const (
	ternaryA = 0xf0
	ternaryB = 0xcc
	ternaryC = 0xaa
)

// total adds up an even number of inputs, two at a time. All six digits of a
// tile stay in registers.
func total() {
	const lines, digits = 4, 6
	function("totalAVX512", "func(steps *uint64, n, size int, digits *[6]*[8192]byte)")
	first := interpreter{vectors: &avx512{}, acc: registers(lines, build.ZMM), width: lineBytes, denseAhead: 1024, step: build.GP64(), tile: zeroed()}
	second := first
	second.acc = registers(lines, build.ZMM)
	steps, end, size, blocks := param("steps"), param("n"), param("size"), param("digits")
	build.IMUL3Q(operand.U8(stepSize), end, end)
	build.ADDQ(steps, end)

	build.Label("tile")
	var sums [digits][]reg.VecVirtual
	for d := range sums {
		sums[d] = registers(lines, build.ZMM)
		for _, sum := range sums[d] {
			build.VPXORQ(sum, sum, sum)
		}
	}
	build.MOVQ(steps, first.step)
	build.Label("two")
	first.load("first")
	build.ADDQ(operand.U8(stepSize), first.step)
	second.load("second")
	build.ADDQ(operand.U8(stepSize), first.step)
	for i, carry := range second.acc {
		build.VPTERNLOGQ(operand.U8(ternaryA^ternaryB^ternaryC), first.acc[i], carry, sums[0][i])
		build.VPTERNLOGQ(operand.U8(ternaryA&ternaryB|(ternaryA|ternaryB)&^ternaryC), sums[0][i], first.acc[i], carry)
		for d := 1; d < digits; d++ {
			if build.VPXORQ(carry, sums[d][i], sums[d][i]); d+1 < digits {
				build.VPANDNQ(carry, sums[d][i], carry)
			}
		}
	}
	build.CMPQ(first.step, end)
	build.JB(to("two"))

	for d, sum := range sums {
		block := build.GP64()
		build.MOVQ(at(blocks, 8*d), block)
		build.TESTQ(block, block)
		build.JZ(to("stored"))
		for i, line := range sum {
			build.VMOVDQU64(line, indexed(block, first.tile, 1).Offset(i*lineBytes))
		}
	}
	build.Label("stored")
	build.ADDQ(operand.U32(lines*lineBytes), first.tile)
	build.CMPQ(first.tile, size)
	build.JB(to("tile"))
	build.VZEROUPPER()
	build.RET()
}
