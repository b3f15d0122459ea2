package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// loadedTable loads a table into a register.
func loadedTable(name string, value func(i int) int) reg.VecVirtual {
	r := build.ZMM()
	build.VMOVDQU64(table(name, value), r)
	return r
}

// pointers loads the first n pointers of a parameter.
func pointers(name string, n int) []reg.Register {
	list, blocks := param(name), make([]reg.Register, n)
	for i := range blocks {
		blocks[i] = build.GP64()
		build.MOVQ(at(list, 8*i), blocks[i])
	}
	return blocks
}

// appendMasked stores the bytes of a line that a mask selects, and moves dst past them.
func appendMasked(line reg.VecVirtual, mask reg.OpmaskVirtual, dst reg.Register) {
	kept, n := build.ZMM(), build.GP64()
	build.VPCOMPRESSB_Z(line, mask, kept)
	build.VMOVDQU64(kept, at(dst, 0))
	build.KMOVQ(mask, n)
	build.POPCNTQ(n, n)
	build.ADDQ(n, dst)
}

// transpose turns a line of each of eight digits into a byte for each user.
// Three perfect shuffles bring together the eight bytes that describe the same
// eight users, and GF2P8AFFINEQB flips each such square of bits.
func transpose() {
	const ahead = 1024
	function("transposeAVX512", "func(dst *byte, users *[8192]byte, digits *[8]*[8192]byte) int")
	digits, dst, users := pointers("digits", 8), param("dst"), param("users")
	halves := [2]reg.VecVirtual{
		loadedTable("lowerHalves", func(i int) int { return i/2 + i%2*64 }),
		loadedTable("upperHalves", func(i int) int { return i/2 + i%2*64 + 32 }),
	}
	topFirst := loadedTable("topFirst", func(i int) int { return 0x80 >> (i % 8) })
	order := loadedTable("userOrder", func(i int) int { return i ^ 7 })
	offset, mask := zeroed(), build.K()
	skipIfNobody := func(offset reg.Register, label string) {
		line := build.ZMM()
		build.VMOVDQU64(indexed(users, offset, 1), line)
		build.VPTESTMQ(line, line, mask)
		build.KORTESTB(mask, mask)
		build.JZ(to(label))
	}

	build.Label("line")
	later := build.GP64()
	build.LEAQ(at(offset, ahead), later)
	build.ANDQ(operand.U32(blockBytes-1), later)
	skipIfNobody(later, "prefetched")
	for _, digit := range digits {
		build.PREFETCHT1(indexed(digit, offset, 1).Offset(ahead))
	}
	build.Label("prefetched")
	skipIfNobody(offset, "next")
	lines := registers(8, build.ZMM)
	for d, digit := range digits {
		build.VMOVDQU64(indexed(digit, offset, 1), lines[7-d])
	}
	for range 3 {
		shuffled := registers(8, build.ZMM)
		for i, line := range shuffled {
			build.VMOVDQA64(lines[i/2], line)
			build.VPERMT2B(lines[i/2+4], halves[i%2], line)
		}
		lines = shuffled
	}
	for i, line := range lines {
		word := build.ZMM()
		build.VGF2P8AFFINEQB(operand.U8(0), line, topFirst, line)
		build.VPBROADCASTQ(indexed(users, offset, 1).Offset(8*i), word)
		build.VPSHUFBITQMB(order, word, mask)
		appendMasked(line, mask, dst)
	}
	build.Label("next")
	build.ADDQ(operand.U8(lineBytes), offset)
	build.CMPQ(offset, operand.U32(blockBytes))
	build.JB(to("line"))
	build.SUBQ(param("dst"), dst)
	build.Store(dst, build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
}

// deal sorts whole lines of bytes into four piles by their top two bits.
func deal() {
	function("dealAVX512", "func(piles *[4]*byte, numbers *byte, size int, dealt *[4]int)")
	piles, src, end := pointers("piles", 4), param("numbers"), param("size")
	build.ADDQ(src, end)
	tops := make([]reg.VecVirtual, len(piles))
	for i := range tops {
		tops[i] = loadedTable(fmt.Sprint("top", i), func(int) int { return i << 6 })
	}
	build.Label("line")
	line, top := build.ZMM(), build.ZMM()
	build.VMOVDQU64(at(src, 0), line)
	build.VPANDQ(line, tops[3], top)
	for i, pile := range piles {
		mask := build.K()
		build.VPCMPEQB(top, tops[i], mask)
		appendMasked(line, mask, pile)
	}
	build.ADDQ(operand.U8(lineBytes), src)
	build.CMPQ(src, end)
	build.JB(to("line"))
	starts, dealt := param("piles"), param("dealt")
	for i, pile := range piles {
		build.SUBQ(at(starts, 8*i), pile)
		build.MOVQ(pile, at(dealt, 8*i))
	}
	build.VZEROUPPER()
	build.RET()
}

// countPile counts whole lines of bytes by their low six bits. For each half of
// those, a line becomes eight words that say which bytes have each value, and
// the words of one half are then crossed with those of the other.
func countPile() {
	function("countPileAVX512", "func(pile *byte, size int, counts *[64]uint64)")
	src, end, counts, high := param("pile"), param("size"), param("counts"), build.AllocLocal(4*lineBytes)
	build.ADDQ(src, end)
	words := build.GP64()
	build.LEAQ(high.Offset(2*lineBytes-1), words)
	build.ANDQ(operand.I8(-2*lineBytes), words)
	lowBit := loadedTable("lowBit", func(i int) int { return 1 << (i % 8) })
	highBit := loadedTable("highBit", func(i int) int { return 1 << (i / 8) })
	across := loadedTable("across", func(i int) int { return i%8*8 + i/8 })
	sums := registers(8, build.ZMM)
	for i, sum := range sums {
		build.VMOVDQU64(at(counts, i*lineBytes), sum)
	}
	spread := func(from operand.Mem, bit reg.VecVirtual) reg.VecVirtual {
		x := build.ZMM()
		build.VMOVDQU64(from, x)
		build.VPERMB(bit, x, x)
		build.VGF2P8AFFINEQB(operand.U8(0), x, lowBit, x)
		build.VPERMB(x, across, x)
		return x
	}
	// The high halves are stored a line ahead, in two places by turns, so that
	// loading their words does not wait.
	build.VMOVDQA64(spread(at(src, 0), highBit), at(words, 0))
	low := spread(at(src, 0), lowBit)
	build.Label("line")
	nextHigh, nextLow := spread(at(src, lineBytes), highBit), spread(at(src, lineBytes), lowBit)
	for i, sum := range sums {
		both := build.ZMM()
		build.VPANDQ_BCST(at(words, 8*i), low, both)
		build.VPOPCNTQ(both, both)
		build.VPADDQ(both, sum, sum)
	}
	build.XORQ(operand.U8(lineBytes), words)
	build.VMOVDQA64(nextHigh, at(words, 0))
	build.VMOVDQA64(nextLow, low)
	build.ADDQ(operand.U8(lineBytes), src)
	build.CMPQ(src, end)
	build.JB(to("line"))
	for i, sum := range sums {
		build.VMOVDQU64(sum, at(counts, i*lineBytes))
	}
	build.VZEROUPPER()
	build.RET()
}

// thin hands the bytes of passes out to the offsets that are set, and keeps
// those that get a one.
func thin() {
	function("thinAVX512", "func(dense, passes *byte)")
	dense, passes, offset := param("dense"), param("passes"), zeroed()
	order := loadedTable("passOrder", func(i int) int { return i ^ 7 })
	build.Label("word")
	word, mask, n := build.ZMM(), build.K(), build.GP64()
	build.VPBROADCASTQ(indexed(dense, offset, 1), word)
	build.POPCNTQ(indexed(dense, offset, 1), n)
	build.VPSHUFBITQMB(order, word, mask)
	build.VPEXPANDB_Z(at(passes, 0), mask, word)
	build.VPERMB(word, order, word)
	build.VPTESTMB(word, word, mask)
	build.KMOVQ(mask, indexed(dense, offset, 1))
	build.ADDQ(n, passes)
	build.ADDQ(operand.U8(8), offset)
	build.CMPQ(offset, operand.U32(blockBytes))
	build.JB(to("word"))
	build.VZEROUPPER()
	build.RET()
}

func zeroedLines(n int) []reg.VecVirtual {
	lines := registers(n, build.ZMM)
	for _, line := range lines {
		build.VPXORQ(line, line, line)
	}
	return lines
}
