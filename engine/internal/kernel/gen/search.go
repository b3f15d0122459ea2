package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// markSuspects compares a few bytes of a needle at 32 places at a time.
func markSuspects() {
	const compared, ahead = 8, 2048
	function("markAVX2", "func(marks []uint32, text *byte, needle *uint64)")
	marks, n := sliceParam("marks")
	text, needle, caseBits := param("text"), param("needle"), build.YMM()
	build.VMOVDQU(table("caseBits", func(int) int { return 0x20 }), caseBits)
	bytes, places := registers(compared, build.YMM), make([]reg.Register, compared)
	for i := range compared {
		places[i] = build.GP64()
		build.VPBROADCASTQ(at(needle, 8*i), bytes[i])
		build.MOVQ(at(needle, 8*(compared+i)), places[i])
	}
	build.Label("word")
	build.PREFETCHT0(at(text, ahead))
	same, mark := registers(compared, build.YMM), build.GP32()
	for i, next := range same {
		build.VPOR(indexed(text, places[i], 1), caseBits, next)
		if build.VPCMPEQB(bytes[i], next, next); i > 0 {
			build.VPAND(next, same[0], same[0])
		}
	}
	build.VPOR(at(text, 0), same[0], same[0])
	build.VPMOVMSKB(same[0], mark)
	build.MOVL(mark, at(marks, 0))
	build.ADDQ(operand.U8(4), marks)
	build.ADDQ(operand.U8(halfLine), text)
	build.DECQ(n)
	build.JNZ(to("word"))
	build.VZEROUPPER()
	build.RET()
}
