package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// lanesOf declares a line of 32-bit numbers.
func lanesOf(name string, value func(lane int) int) operand.Mem {
	return table(name, func(i int) int { return value(i/4) >> (i % 4 * 8) })
}

// overlap measures each run of one list against a window of another's. With
// each last offset inverted, one maximum gives both ends of an overlap. With the
// top bits flipped as well, the two then add up to minus its length.
func overlap() {
	const runBytes, windowBytes = 4, 2 * halfLine
	function("overlapAVX2", "func(few *uint16, m int, many *uint16, n int) int")
	few, end, many, n := param("few"), param("m"), param("many"), param("n")
	build.LEAQ(indexed(few, end, runBytes), end)
	each := func(value reg.GPVirtual) reg.VecVirtual {
		lanes := build.YMM()
		build.VMOVD(value.As32(), lanes.AsX())
		build.VPBROADCASTD(lanes.AsX(), lanes)
		return lanes
	}
	flip, zero, sum := each(constant(0x7fff8000)), zeroedYMM(), zeroedYMM()

	// A lane with a run has the weight -1, and one past the last run has none.
	build.Label("window")
	taken := constant(windowBytes / runBytes)
	build.CMPQ(n, taken)
	build.CMOVQLT(n, taken)
	top, limit := build.GP64(), each(taken)
	build.MOVWQZX(indexed(many, taken, runBytes).Offset(-2), top)
	window, weights := registers(windowBytes/halfLine, build.YMM), registers(windowBytes/halfLine, build.YMM)
	for i, runs := range window {
		build.VPCMPGTD(lanesOf("laneNumbers", func(lane int) int { return lane }).Offset(i*halfLine), limit, weights[i])
		build.VPMASKMOVD(at(many, i*halfLine), weights[i], runs)
		build.VPXOR(flip, runs, runs)
	}
	build.Label("run")
	run, length := build.YMM(), build.YMM()
	build.VPBROADCASTD(at(few, 0), run)
	build.VPXOR(flip, run, run)
	for i, runs := range window {
		build.VPMAXSW(run, runs, length)
		build.VPMADDWD(weights[i], length, length)
		build.VPMAXSD(zero, length, length)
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
	build.ADDQ(operand.U8(windowBytes), many)
	build.SUBQ(taken, n)
	build.JNZ(to("window"))

	build.Label("done")
	// Neither half of a sum of 64-bit lanes can carry.
	total, upper := build.GP64(), build.GP64()
	build.MOVQ(sumLanes(sum, halfLine), upper)
	build.MOVL(upper.As32(), total.As32())
	build.SHRQ(operand.U8(32), upper)
	build.ADDQ(upper, total)
	build.Store(total, build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
}

// fill sets runs 256 offsets at a time. Each 32-bit lane shifts ones in from
// either end, by how far the run's first and last offsets lie inside it.
func fill() {
	function("fillAVX2", "func(dense *byte, runs *uint16, n int)")
	dense, runs, n, ones := param("dense"), param("runs"), param("n"), build.YMM()
	laneFirsts := loadedYMM(lanesOf("laneFirsts", func(lane int) int { return 32 * lane }))
	laneLasts := loadedYMM(lanesOf("laneLasts", func(lane int) int { return 32*lane + 31 }))
	lowByte, swap := loadedYMM(lanesOf("lowBytes", func(int) int { return 0xff })), loadedYMM(table("swapped", func(i int) int { return i ^ 3 }))
	build.VPCMPEQB(ones, ones, ones)

	// edge returns an offset's place among its 256 in each lane, and where those start.
	edge := func(offset operand.Mem) (reg.VecVirtual, reg.Register) {
		inside, start := build.YMM(), build.GP64()
		build.VPBROADCASTW(offset, inside)
		build.VPAND(lowByte, inside, inside)
		build.MOVBQZX(offset.Offset(1), start)
		build.SHLQ(operand.U8(5), start)
		return inside, start
	}
	build.Label("run")
	head, from := edge(at(runs, 0))
	build.VPSUBUSW(laneFirsts, head, head)
	build.VPSRLVD(head, ones, head)
	tail, end := edge(at(runs, 2))
	build.VPSUBUSW(tail, laneLasts, tail)
	build.VPSLLVD(tail, ones, tail)
	set := func(bits, place operand.Op) {
		build.VPSHUFB(swap, bits, bits)
		build.VPOR(place, bits, bits)
		build.VMOVDQU(bits, place)
	}
	build.CMPQ(from, end)
	build.JAE(to("last"))
	set(head, indexed(dense, from, 1))
	build.VMOVDQA(ones, head)
	build.Label("whole")
	build.ADDQ(operand.U8(halfLine), from)
	build.CMPQ(from, end)
	build.JAE(to("last"))
	build.VMOVDQU(ones, indexed(dense, from, 1))
	build.JMP(to("whole"))
	build.Label("last")
	build.VPAND(head, tail, tail)
	set(tail, indexed(dense, end, 1))
	build.ADDQ(operand.U8(4), runs)
	build.DECQ(n)
	build.JNZ(to("run"))
	build.VZEROUPPER()
	build.RET()
}
