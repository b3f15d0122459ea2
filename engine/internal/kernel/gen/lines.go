package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// lines writes a line of text for each set bit in part of a myriad: size bytes,
// and then those in last. It first lists the digits of their numbers, and then
// spreads those over a vector of lines at a time.
func lines() {
	const myriad = 10_000
	order := table("firstBitHighest", func(i int) int { return i ^ 7 })
	framed("linesAVX512", "func(text *byte, data *byte, size int, last uint32, digits *uint16, pattern *byte, layout *byte, perVector int, width int) int")
	list := build.AllocLocal(2*myriad + 2*lineBytes)
	data, size, digits, n, i := param("data"), param("size"), param("digits"), zeroed(), zeroed()
	text, width, ahead := param("text"), param("width"), build.GP64()
	orders, bits, count := build.YMM(), build.YMM(), build.GP64()
	build.VMOVDQU64(order, orders)
	pick := func(from operand.Op) {
		mask, found := build.K(), build.ZMM()
		build.VPBROADCASTD(from, bits)
		build.POPCNTL(from, count.As32())
		build.VPSHUFBITQMB(orders, bits, mask)
		build.VMOVDQU64(at(digits, 0), found)
		build.VPCOMPRESSW(found, mask, found)
		build.VMOVDQU64(found, list.Idx(n, 2))
		build.ADDQ(count, n)
	}
	build.TESTQ(size, size)
	build.JZ(to("last"))
	build.Label("pick")
	pick(indexed(data, i, 1))
	// The text is seldom in the cache, and this loop has time to wait for it.
	build.MOVQ(n, ahead)
	build.IMULQ(width, ahead)
	build.PREFETCHT0(indexed(text, ahead, 1))
	build.ADDQ(operand.U8(lineBytes), digits)
	build.ADDQ(operand.U8(4), i)
	build.CMPQ(i, size)
	build.JB(to("pick"))
	build.Label("last")
	pick(build.Load(build.Param("last"), build.GP32()))

	perVector, stride, layout := param("perVector"), width, param("layout")
	build.IMULQ(perVector, stride)
	var tables [4]reg.VecVirtual
	for t := range tables {
		tables[t] = build.ZMM()
		build.VMOVDQU64(at(layout, t*lineBytes), tables[t])
	}
	column, source, shift, mask := tables[0], tables[1], tables[2], tables[3]
	pattern, vector, line := build.ZMM(), build.ZMM(), zeroed()
	build.VMOVDQU64(at(param("pattern"), 0), pattern.AsY())
	build.VPERMB(pattern, column, pattern)
	build.Label("spread")
	build.VMOVDQU64(list.Idx(line, 2), vector.AsY())
	build.VPERMB(vector, source, vector)
	build.VPMULTISHIFTQB(vector, shift, vector)
	build.VPTERNLOGD(operand.U8(0xea), pattern, mask, vector) // vector&mask | pattern
	build.VMOVDQU64(vector, at(text, 0))
	build.ADDQ(stride, text)
	build.ADDQ(perVector, line)
	build.CMPQ(line, n)
	build.JB(to("spread"))

	build.Store(n, build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
}

// linesByBit is lines without AVX-512: two stores for each bit, which the next line's overlap.
func linesByBit() {
	function("linesBMI2", "func(text *byte, data *byte, size int, last uint64, digits *uint32, pattern *byte, digitsAt int, width int) int")
	text, data, end, digits, pattern := param("text"), param("data"), param("size"), param("digits"), param("pattern")
	digitsAt, width, n, top := param("digitsAt"), param("width"), zeroed(), constant(1)
	head, tail, word := build.XMM(), build.GP64(), build.GP64()
	build.ADDQ(data, end)
	build.RORQ(operand.U8(1), top)
	build.VMOVDQU(at(pattern, 0), head)
	build.MOVQ(indexed(pattern, digitsAt, 1), tail)
	write := func(label string) {
		build.BSWAPQ(word)
		place, ending := build.GP64(), build.GP64()
		build.POPCNTQ(word, place)
		build.JZ(to(label + "Done"))
		build.ADDQ(place, n)
		build.Label(label)
		build.LZCNTQ(word, place)
		build.MOVL(indexed(digits, place, 4), ending.As32())
		build.ORQ(tail, ending)
		build.VMOVDQU(head, at(text, 0))
		build.MOVQ(ending, indexed(text, digitsAt, 1))
		build.ADDQ(width, text)
		build.SHRXQ(place, top, place)
		build.XORQ(place, word)
		build.JNZ(to(label))
		build.Label(label + "Done")
	}
	build.Label("word")
	build.CMPQ(data, end)
	build.JAE(to("last"))
	build.MOVQ(at(data, 0), word)
	build.PREFETCHT0(at(text, 1024))
	build.PREFETCHT0(at(text, 1024+lineBytes))
	write("bit")
	build.ADDQ(operand.U8(8), data)
	build.ADDQ(operand.U32(4*64), digits)
	build.JMP(to("word"))
	build.Label("last")
	build.Load(build.Param("last"), word)
	write("lastBit")
	build.Store(n, build.ReturnIndex(0))
	build.RET()
}
