package main

import (
	"fmt"
	"math/bits"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type avx2 struct {
	sum                    reg.VecVirtual
	lowNibble, nibbleCount operand.Mem
	shuffles               []reg.VecVirtual // for the registers that are expanded next
}

func (v *avx2) start() ([]reg.VecVirtual, int) {
	v.lowNibble = table("lowNibble", func(int) int { return 0x0f })
	v.nibbleCount = table("nibbleCount", func(i int) int { return bits.OnesCount(uint(i % 16)) })
	v.sum = zeroedYMM()
	return registers(8, build.YMM), 32
}

func (*avx2) move(from, to operand.Op)  { build.VMOVDQU(from, to) }
func (*avx2) temporary() reg.VecVirtual { return build.YMM() }
func (v *avx2) total() reg.VecVirtual   { return v.sum }

func (*avx2) combine(op int, x operand.Op, y, dst reg.VecVirtual) {
	map[int]func(a, b, dst operand.Op){
		opAnd: build.VPAND, opOr: build.VPOR, opXor: build.VPXOR, opNotAnd: build.VPANDN,
	}[op](x, y, dst)
}

// expand has no instruction of its own in AVX2, and shuffles each 16-byte lane.
func (v *avx2) expand(masks operand.Mem, bytes reg.Register, dst reg.VecVirtual) {
	if len(v.shuffles) == 0 {
		v.shuffles = v.shufflesFor(masks)
	}
	used := build.GP64()
	build.MOVWQZX(masks, used)
	build.POPCNTQ(used, used)
	build.VBROADCASTI128(at(bytes, 0), dst)
	build.VINSERTI128(operand.U8(1), indexed(bytes, used, 1), dst, dst)
	build.VPSHUFB(v.shuffles[0], dst, dst)
	build.POPCNTL(masks, used.As32())
	build.ADDQ(used, bytes)
	v.shuffles = v.shuffles[1:]
}

// shufflesFor turns 16 bytes of masks into the shuffles for four registers. It
// works on nibbles, which tables can look up, and spreads them out only at the end.
func (v *avx2) shufflesFor(masks operand.Mem) []reg.VecVirtual {
	const absent = 0x80 // a shuffle turns it into zero
	// Each lane takes its half of every register's mask, a byte to a word.
	halves := table("maskHalves", func(i int) int { return i%16/4*4 + i/16%2*2 + i/2%2 + i%2*absent })
	nibbles, before := build.YMM(), build.YMM()
	build.VBROADCASTI128(masks, nibbles)
	build.VPSHUFB(halves, nibbles, nibbles)
	build.VPSLLW(operand.U8(4), nibbles, before)
	build.VPOR(before, nibbles, nibbles)
	build.VPAND(v.lowNibble, nibbles, nibbles)
	lookUp := func(table operand.Mem, dst reg.VecVirtual) {
		build.VMOVDQU(table, dst)
		build.VPSHUFB(nibbles, dst, dst)
	}
	// The product adds up the counts of the nibbles before each, among its four.
	lookUp(v.nibbleCount, before)
	build.VPMULLD(table("earlierBytes", func(i int) int { return min(i%4, 1) }), before, before)
	ranks := registers(4, build.YMM)
	for bit, rank := range ranks {
		lookUp(table(fmt.Sprint("rankOfBit", bit), func(i int) int {
			return bits.OnesCount(uint(i%(1<<bit))) + (1-i>>bit&1)*absent
		}), rank)
		build.VPADDB(before, rank, rank)
	}
	pairs, shuffles := registers(4, build.YMM), registers(4, build.YMM)
	for i := range 2 {
		build.VPUNPCKLBW(ranks[2*i+1], ranks[2*i], pairs[i])
		build.VPUNPCKHBW(ranks[2*i+1], ranks[2*i], pairs[2+i])
	}
	for i := 0; i < 4; i += 2 {
		build.VPUNPCKLWD(pairs[i+1], pairs[i], shuffles[i])
		build.VPUNPCKHWD(pairs[i+1], pairs[i], shuffles[i+1])
	}
	return shuffles
}

func (v *avx2) tally(acc []reg.VecVirtual) { build.VPADDQ(v.count(acc), v.sum, v.sum) }

// count returns in 64-bit lanes the ones of some groups of registers. Each group
// weighs twice as much as the next, and a byte's total must fit a byte.
func (v *avx2) count(groups ...[]reg.VecVirtual) reg.VecVirtual {
	lowNibble, nibbleCount, perByte := build.YMM(), build.YMM(), build.YMM()
	build.VMOVDQU(v.lowNibble, lowNibble)
	build.VMOVDQU(v.nibbleCount, nibbleCount)
	build.VPXOR(perByte, perByte, perByte)
	for i, group := range groups {
		if i > 0 {
			build.VPADDB(perByte, perByte, perByte)
		}
		for _, x := range group {
			low, high := build.YMM(), build.YMM()
			build.VPSRLW(operand.U8(4), x, high)
			build.VPAND(lowNibble, x, low)
			build.VPAND(lowNibble, high, high)
			build.VPSHUFB(low, nibbleCount, low)
			build.VPSHUFB(high, nibbleCount, high)
			build.VPADDB(low, high, high)
			build.VPADDB(high, perByte, perByte)
		}
	}
	build.VPSADBW(zeroedYMM(), perByte, perByte)
	return perByte
}
