package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// wordsInUse numbers a dense block's words that are not zero, without a branch
// that depends on them.
func wordsInUse(dense reg.Register) (numbers operand.Mem, n reg.Register) {
	const blockWords = blockBytes / 8
	numbers, n = build.AllocLocal(2*blockWords), zeroed()
	start, next, perLine := zeroed(), build.ZMM(), words(constant(lineOffsets))
	build.VMOVDQU64(ranks(), next)
	build.Label("group")
	var inUse [4]reg.OpmaskVirtual
	for i := range inUse {
		line := build.ZMM()
		inUse[i] = build.K()
		build.VMOVDQU64(indexed(dense, start, 1).Offset(i*lineBytes), line)
		build.VPTESTMQ(line, line, inUse[i])
	}
	build.KUNPCKBW(inUse[0], inUse[1], inUse[0])
	build.KUNPCKBW(inUse[2], inUse[3], inUse[2])
	build.KUNPCKWD(inUse[0], inUse[2], inUse[0])
	found, count := build.ZMM(), build.GP64()
	build.VPCOMPRESSW_Z(next, inUse[0], found)
	build.VMOVDQU64(found, numbers.Idx(n, 2))
	build.KMOVD(inUse[0], count.As32())
	build.POPCNTL(count.As32(), count.As32())
	build.ADDQ(count, n)
	build.VPADDW(perLine, next, next)
	build.ADDQ(operand.U32(len(inUse)*lineBytes), start)
	build.CMPQ(start, operand.U32(blockBytes))
	build.JB(to("group"))
	return numbers, n
}

// extract lists a dense block's offsets, visiting only the words in use.
func extract() {
	order := table("redisOrder", func(i int) int { return i ^ 7 })
	ascending := table("ascending", func(i int) int { return i })
	framed("extractAVX512", "func(dst *uint16, dense *byte) int")
	dst, dense, n, i := param("dst"), param("dense"), zeroed(), zeroed()
	numbers, inUse := wordsInUse(dense)
	orders, iotas := build.ZMM(), build.ZMM()
	build.VMOVDQU64(order, orders)
	build.VMOVDQU64(ascending, iotas)
	build.TESTQ(inUse, inUse)
	build.JZ(to("done"))

	build.Label("word")
	word, count := build.GP64(), build.GP64()
	offsets, base, wide, mask := build.ZMM(), build.ZMM(), build.ZMM(), build.K()
	build.MOVWQZX(numbers.Idx(i, 2), word)
	build.VPBROADCASTQ(indexed(dense, word, 8), offsets)
	build.POPCNTQ(indexed(dense, word, 8), count)
	build.VPSHUFBITQMB(orders, offsets, mask)
	build.VPCOMPRESSB_Z(iotas, mask, offsets)
	build.SHLQ(operand.U8(6), word)
	build.VPBROADCASTW(word.As32(), base)
	store := func(displacement int) {
		build.VPMOVZXBW(offsets.AsY(), wide)
		build.VPADDW(base, wide, wide)
		build.VMOVDQU64(wide, indexed(dst, n, 2).Offset(displacement))
	}
	store(0)
	build.CMPQ(count, operand.U8(32))
	build.JBE(to("stored"))
	build.VEXTRACTI64X4(operand.U8(1), offsets, offsets.AsY())
	store(lineBytes)
	build.Label("stored")
	build.ADDQ(count, n)
	build.INCQ(i)
	build.CMPQ(i, inUse)
	build.JB(to("word"))

	build.Label("done")
	build.Store(n, build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
}
