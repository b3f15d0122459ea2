package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// scatter sets the offsets of several lists in a dense block. While it works on
// one list, it prefetches the next into L1, and what follows its own into L2.
func scatter() {
	const ahead, unroll, sliceSize = 1024, 16, 24
	function("scatterBMI2", "func(dense *byte, lists [][]uint16)")
	dense := param("dense")
	list, lists := sliceParam("lists")
	topBits, src, last, next := build.GP32(), build.GP64(), build.GP64(), build.GP64()
	build.MOVL(operand.U32(0x80808080), topBits)
	set := func(from operand.Mem) {
		offset, bit := build.GP64(), build.GP32()
		build.MOVWQZX(from, offset)
		// The shift takes five bits of the offset, and the low byte sees three.
		build.SHRXL(offset.As32(), topBits, bit)
		build.SHRL(operand.U8(3), offset.As32())
		build.ORB(bit.As8(), indexed(dense, offset, 1))
	}

	build.Label("list")
	build.SUBQ(operand.U8(1), lists)
	build.JB(to("done"))
	build.MOVQ(at(list, 0), src)
	build.MOVQ(at(list, 8), last)
	build.MOVQ(src, next)
	build.JZ(to("start"))
	build.MOVQ(at(list, sliceSize), next)
	build.Label("start")
	build.ADDQ(operand.U8(sliceSize), list)
	build.CMPQ(last, operand.U8(unroll))
	build.JB(to("short"))
	build.LEAQ(indexed(src, last, 2).Offset(-2*unroll), last)

	// Setting an offset twice does no harm, so the last group overlaps the one before.
	build.Label("group")
	build.CMPQ(src, last)
	build.CMOVQHI(last, src)
	build.PREFETCHT1(at(src, ahead))
	build.PREFETCHT0(at(next, 0))
	build.ADDQ(operand.U8(2*unroll+8), next)
	for i := range unroll {
		set(at(src, 2*i))
	}
	build.CMPQ(src, last)
	build.LEAQ(at(src, 2*unroll), src)
	build.JB(to("group"))
	build.JMP(to("list"))

	build.Label("short")
	build.SUBQ(operand.U8(1), last)
	build.JB(to("list"))
	set(indexed(src, last, 2))
	build.JMP(to("short"))
	build.Label("done")
	build.RET()
}

// prefetchOffsets prefetches a byte of data for each offset of a list.
func prefetchOffsets() {
	function("prefetchOffsets", "func(data []byte, offsets []uint16, shift uint)")
	data := build.Load(build.Param("data").Base(), build.GP64())
	src, n := sliceParam("offsets")
	build.Load(build.Param("shift"), reg.RCX)
	offset := build.GP64()
	build.TESTQ(n, n)
	build.JZ(to("done"))
	build.Label("next")
	build.MOVWQZX(at(src, 0), offset)
	build.SHRQ(reg.CL, offset)
	build.PREFETCHT0(indexed(data, offset, 1))
	build.ADDQ(operand.U8(2), src)
	build.DECQ(n)
	build.JNZ(to("next"))
	build.Label("done")
	build.RET()
}

func prefetchLines() {
	function("prefetchLines", "func(data []byte)")
	data, n := sliceParam("data")
	build.ADDQ(data, n)
	build.Label("line")
	build.PREFETCHT0(at(data, 0))
	build.ADDQ(operand.U8(lineBytes), data)
	build.CMPQ(data, n)
	build.JB(to("line"))
	build.RET()
}
