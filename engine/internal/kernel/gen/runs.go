package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// overlap measures each run of one list against a window of another's. With
// each last offset inverted, one maximum gives both ends of an overlap. With the
// top bits flipped as well, the two then add up to minus its length.
func overlap() {
	const runBytes, lineRuns = 4, lineBytes / 4
	function("overlapAVX512", "func(few *uint16, m int, many *uint16, n int) int")
	few, end, many, n := param("few"), param("m"), param("many"), param("n")
	build.LEAQ(indexed(few, end, runBytes), end)
	flip, minusOne, zero, sum := build.ZMM(), words(constant(-1)), words(zeroed()), words(zeroed())
	build.VPBROADCASTD(constant(0x7fff8000).As32(), flip)

	build.Label("window")
	taken, bits := upTo(n, 2*lineRuns)
	top, window, valid := build.GP64(), registers(2, build.ZMM), []operand.Op{maskOf(bits), build.K()}
	build.MOVWQZX(indexed(many, taken, runBytes).Offset(-2), top)
	build.KSHIFTRQ(operand.U8(lineRuns), valid[0], valid[1])
	for i, runs := range window {
		build.VMOVDQU32_Z(at(many, i*lineBytes), valid[i], runs)
		build.VPXORD(flip, runs, runs)
	}
	build.Label("run")
	run, length := build.ZMM(), build.ZMM()
	build.VPXORD_BCST(at(few, 0), flip, run)
	for i, runs := range window {
		build.VPMAXSW(run, runs, length)
		build.VPMADDWD(minusOne, length, length)
		build.VPMAXSD_Z(zero, length, valid[i], length)
		build.VPADDD(length, sum, sum)
	}
	// A run that goes on past the window meets the next one too.
	build.CMPW(at(few, 2), top.As16())
	build.JA(to("next"))
	build.ADDQ(operand.U8(runBytes), few)
	build.CMPQ(few, end)
	build.JB(to("run"))
	build.JMP(to("done"))
	build.Label("next")
	build.ADDQ(operand.U32(2*lineBytes), many)
	build.SUBQ(taken, n)
	build.JNZ(to("window"))

	build.Label("done")
	// Neither half of a sum of 64-bit lanes can carry.
	total, upper := build.GP64(), build.GP64()
	build.MOVQ(sumLanes(sum, lineBytes), upper)
	build.MOVL(upper.As32(), total.As32())
	build.SHRQ(operand.U8(32), upper)
	build.ADDQ(upper, total)
	build.Store(total, build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
}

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
