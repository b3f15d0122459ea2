package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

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
