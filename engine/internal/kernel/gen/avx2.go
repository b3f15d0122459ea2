package main

import (
	"math/bits"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type avx2 struct {
	sum                                       reg.VecVirtual
	spread, bit, ones, lowNibble, nibbleCount operand.Mem
}

func (v *avx2) start() ([]reg.VecVirtual, int) {
	v.spread = table("spread", func(i int) int { return i / 8 })
	v.bit = table("bit", func(i int) int { return 1 << (i % 8) })
	v.ones = table("ones", func(int) int { return 0xff })
	v.lowNibble = table("lowNibble", func(int) int { return 0x0f })
	v.nibbleCount = table("nibbleCount", func(i int) int { return bits.OnesCount(uint(i % 16)) })
	v.sum = build.YMM()
	build.VPXOR(v.sum, v.sum, v.sum)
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

// expand has no instruction of its own in AVX2. A prefix sum over the mask bits
// gives each byte of a 16-byte lane the index to shuffle from.
func (v *avx2) expand(masks operand.Mem, bytes reg.Register, dst reg.VecVirtual) {
	present, index, shifted := build.YMM(), build.YMM(), build.YMM()
	build.VPBROADCASTD(masks, present)
	build.VPSHUFB(v.spread, present, present)
	build.VPAND(v.bit, present, present)
	build.VPCMPEQB(v.bit, present, present)
	build.VMOVDQA(present, index)
	for by := 1; by < 16; by *= 2 {
		build.VPSLLDQ(operand.U8(by), index, shifted)
		build.VPADDB(shifted, index, index)
	}
	// The sum is negative, so inverting it gives the rank; absent bytes get
	// 0xff, which the shuffle turns into zero.
	build.VPAND(present, index, index)
	build.VPXOR(v.ones, index, index)

	used := build.GP64()
	build.MOVWQZX(masks, used)
	build.POPCNTQ(used, used)
	build.VBROADCASTI128(at(bytes, 0), dst)
	build.VINSERTI128(operand.U8(1), indexed(bytes, used, 1), dst, dst)
	build.VPSHUFB(index, dst, dst)
	build.MOVLQZX(masks, used)
	build.POPCNTQ(used, used)
	build.ADDQ(used, bytes)
}

func (v *avx2) tally(acc []reg.VecVirtual) {
	lowNibble, nibbleCount, perByte := build.YMM(), build.YMM(), build.YMM()
	build.VMOVDQU(v.lowNibble, lowNibble)
	build.VMOVDQU(v.nibbleCount, nibbleCount)
	build.VPXOR(perByte, perByte, perByte)
	for _, x := range acc {
		low, high := build.YMM(), build.YMM()
		build.VPSRLW(operand.U8(4), x, high)
		build.VPAND(lowNibble, x, low)
		build.VPAND(lowNibble, high, high)
		build.VPSHUFB(low, nibbleCount, low)
		build.VPSHUFB(high, nibbleCount, high)
		build.VPADDB(low, high, high)
		build.VPADDB(high, perByte, perByte)
	}
	zero := build.YMM()
	build.VPXOR(zero, zero, zero)
	build.VPSADBW(zero, perByte, perByte)
	build.VPADDQ(perByte, v.sum, v.sum)
}
