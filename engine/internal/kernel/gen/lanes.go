package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const lineOffsets = lineBytes / 2

// words returns a register with n in each 16 bits.
func words(n reg.GPVirtual) reg.VecVirtual {
	all := build.ZMM()
	build.VPBROADCASTW(n.As32(), all)
	return all
}

func constant(n int) reg.GPVirtual {
	r := build.GP64()
	build.MOVQ(operand.I32(n), r)
	return r
}

// upTo returns the smaller of n and limit, and a mask of that many bits.
func upTo(n reg.Register, limit int) (taken, bits reg.GPVirtual) {
	taken, bits = constant(limit), constant(-1)
	build.CMPQ(n, taken)
	build.CMOVQLT(n, taken)
	build.BZHIQ(taken, bits, bits)
	return taken, bits
}

func maskOf(bits reg.Register) reg.OpmaskVirtual {
	k := build.K()
	build.KMOVQ(bits, k)
	return k
}

// framed is function for a routine whose locals may need the stack to grow.
func framed(name, signature string) {
	build.TEXT(name, 0, signature)
	build.Pragma("noescape")
}

// ranks is a line of 16-bit numbers from zero up.
func ranks() operand.Mem { return table("ranks", func(i int) int { return i / 2 * (1 - i%2) }) }
