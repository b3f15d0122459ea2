package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// fill sets runs a line at a time. Each 16-bit lane shifts ones in from either
// end, by how far the run's first and last offsets lie inside it.
func fill() {
	const lineBits = 8 * lineBytes
	lanes := func(name string, plus int) operand.Mem {
		return table(name, func(i int) int { return (i/2*16 + plus) >> (i % 2 * 8) })
	}
	firsts, lasts, swapped := lanes("laneFirsts", 0), lanes("laneLasts", 15), table("swapped", func(i int) int { return i ^ 1 })
	function("fillAVX512", "func(dense *byte, runs *uint16, n int)")
	dense, runs, n := param("dense"), param("runs"), param("n")
	laneFirsts, laneLasts, swap, ones := build.ZMM(), build.ZMM(), build.ZMM(), words(constant(-1))
	build.VMOVDQU64(firsts, laneFirsts)
	build.VMOVDQU64(lasts, laneLasts)
	build.VMOVDQU64(swapped, swap)

	build.Label("run")
	from, end, head, tail := build.GP64(), build.GP64(), build.ZMM(), build.ZMM()
	build.MOVWQZX(at(runs, 0), from)
	build.MOVWQZX(at(runs, 2), end)
	inLine := build.GP64()
	build.MOVQ(from, inLine)
	build.ANDQ(operand.U32(lineBits-1), inLine)
	build.XORQ(inLine, from)
	build.VPSUBUSW(laneFirsts, words(inLine), head)
	build.VPSRLVW(head, ones, head)
	build.SHRQ(operand.U8(3), from)
	build.MOVQ(end, inLine)
	build.ANDQ(operand.U32(lineBits-1), inLine)
	build.XORQ(inLine, end)
	build.VPSUBUSW(words(inLine), laneLasts, tail)
	build.VPSLLVW(tail, ones, tail)
	build.SHRQ(operand.U8(3), end)
	set := func(bits, line operand.Op) {
		build.VPSHUFB(swap, bits, bits)
		build.VPORQ(line, bits, bits)
		build.VMOVDQU64(bits, line)
	}
	build.CMPQ(from, end)
	build.JAE(to("last"))
	set(head, indexed(dense, from, 1))
	build.VMOVDQA64(ones, head)
	build.Label("whole")
	build.ADDQ(operand.U8(lineBytes), from)
	build.CMPQ(from, end)
	build.JAE(to("last"))
	build.VMOVDQU64(ones, indexed(dense, from, 1))
	build.JMP(to("whole"))
	build.Label("last")
	build.VPANDQ(head, tail, tail)
	set(tail, indexed(dense, end, 1))
	build.ADDQ(operand.U8(4), runs)
	build.DECQ(n)
	build.JNZ(to("run"))
	build.VZEROUPPER()
	build.RET()
}
