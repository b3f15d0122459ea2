package main

import (
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type avx2 struct {
	shuffler
	sum reg.VecVirtual
}

func loadedYMM(from operand.Mem) reg.VecVirtual {
	v := build.YMM()
	build.VMOVDQU(from, v)
	return v
}

func (v *avx2) start() ([]reg.VecVirtual, int) {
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

func (v *avx2) tally(acc []reg.VecVirtual) { build.VPADDQ(v.count(acc), v.sum, v.sum) }

// tallying adds the tiles into three digits, and counts only what carries out of
// those, as Harley and Seal did. A full adder costs less than counting a register.
func (v *avx2) tallying() (each func([]reg.VecVirtual), end func()) {
	digits := registers(3, zeroedYMM)
	each = func(inputs []reg.VecVirtual) {
		for _, digit := range digits {
			var carries []reg.VecVirtual
			for pair := range slices.Chunk(inputs, 2) {
				addInPlace(digit, pair[0], pair[1])
				carries = append(carries, pair[0])
			}
			inputs = carries
		}
		v.tally(inputs)
	}
	return each, func() {
		build.VPSLLQ(operand.U8(len(digits)), v.sum, v.sum)
		build.VPADDQ(v.count(digits[2:], digits[1:2], digits[:1]), v.sum, v.sum)
	}
}

// count returns in 64-bit lanes the ones of some groups of registers. Each group
// weighs twice as much as the next, and a byte's total must fit a byte.
func (v *avx2) count(groups ...[]reg.VecVirtual) reg.VecVirtual {
	lowNibble, nibbleCount, perByte := lowNibbles(), loadedYMM(nibbleCounts()), zeroedYMM()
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
