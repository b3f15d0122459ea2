package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// countHeld tests eight places in a turn. A gather is no quicker, and on some
// processors far slower.
func countHeld() {
	const ahead, wordBits = 1024, 15<<8 | 5 // 15 bits, from bit 5 up
	function("countHeldBMI", "func(chunk *byte, places []uint32) int")
	places, end := sliceParam("places")
	build.LEAQ(indexed(places, end, 4), end)
	chunk, count, field := param("chunk"), zeroed(), constant(wordBits)
	build.Label("eight")
	build.PREFETCHT0(at(places, ahead))
	for i := range 8 {
		place, word := build.GP32(), build.GP64()
		build.MOVL(at(places, 4*i), place)
		build.BEXTRL(field.As32(), place, word.As32())
		build.MOVL(indexed(chunk, word, 4), word.As32())
		build.XORL(operand.U8(7), place) // a word has each byte's bits the other way round
		build.BTL(place, word.As32())
		build.ADCQ(operand.U8(0), count)
	}
	build.ADDQ(operand.U8(halfLine), places)
	build.CMPQ(places, end)
	build.JB(to("eight"))
	build.Store(count, build.ReturnIndex(0))
	build.RET()
}
