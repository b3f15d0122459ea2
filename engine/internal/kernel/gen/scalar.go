package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// scatter sets offsets in a dense block, four to a load.
func scatter() {
	const ahead = 512
	function("scatterBMI2", "func(dense *byte, offsets []uint16)")
	dense := param("dense")
	src, n := sliceParam("offsets")
	one, redisOrder, four := build.GP32(), build.GP64(), build.GP64()
	build.MOVL(operand.U32(1), one)
	build.MOVQ(operand.U64(0x0007000700070007), redisOrder)
	setLowest := func() {
		word, bit := build.GP64(), build.GP32()
		build.MOVWQZX(four.As16(), word)
		build.SHLXL(four.As32(), one, bit)
		build.SHRL(operand.U8(5), word.As32())
		build.ORL(bit, indexed(dense, word, 4))
	}

	build.SUBQ(operand.U8(4), n)
	build.JB(to("rest"))
	build.Label("fours")
	build.PREFETCHT0(at(src, ahead))
	build.MOVQ(at(src, 0), four)
	build.XORQ(redisOrder, four)
	for i := range 4 {
		if i > 0 {
			build.SHRQ(operand.U8(16), four)
		}
		setLowest()
	}
	build.ADDQ(operand.U8(8), src)
	build.SUBQ(operand.U8(4), n)
	build.JAE(to("fours"))

	build.Label("rest")
	build.ADDQ(operand.U8(4), n)
	build.JZ(to("done"))
	build.Label("ones")
	build.MOVWQZX(indexed(src, n, 2).Offset(-2), four)
	build.XORQ(redisOrder, four)
	setLowest()
	build.DECQ(n)
	build.JNZ(to("ones"))
	build.Label("done")
	build.RET()
}

func prefetch() {
	function("prefetch", "func(data []byte, offsets []uint16, shift uint)")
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
