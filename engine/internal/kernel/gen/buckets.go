package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The fields of the kernel package's ending.
const (
	endingHash = 8 * iota
	endingFixed
	endingShift
	endingMask
	endingA
	endingR
	endingB
	endingS
	endingC
	endingD
	endingBytes
)

const (
	prime1 = 0x9e3779b185ebca87
	prime2 = 0xc2b2ae3d27d4eb4f
	prime3 = 0x165667b19e3779f9
	prime5 = 0x27d4eb2f165667c5
)

// repeated loads a register with a word in every lane.
func repeated(word uint64) reg.VecVirtual {
	r, lanes := build.GP64(), build.ZMM()
	build.MOVQ(operand.U64(word), r)
	build.VPBROADCASTQ(r, lanes)
	return lanes
}

// hashEndings finishes XXH64 for 32 endings at a time. Each step is written for
// all four registers in turn, since one's multiplications wait for each other.
func hashEndings() {
	const buckets = 10_000
	function("hashEndingsAVX512", "func(buckets, offsets *uint16, n int, shift uint16, ending *uint64)")
	dst, src, n, ending := param("buckets"), param("offsets"), param("n"), param("ending")
	shift := build.ZMM()
	build.VPBROADCASTQ(build.Load(build.Param("shift"), build.GP64()), shift)
	hundredth, hundred, tenth, spread := repeated(5243), repeated(100), repeated(6554*0x10001), repeated(2559*0x10001)
	zeros, lowByte, lowHalf := repeated(0x30303030), repeated(0xff), repeated(math.MaxUint32)
	p1, p2, p3, p5 := repeated(prime1), repeated(prime2), repeated(prime3), repeated(prime5)
	wrap, size := repeated(1<<32%buckets), repeated(buckets)
	inverse, half := repeated(math.Float64bits(1.0/buckets)), repeated(math.Float64bits(0.5/buckets))

	digits, hash, t := registers(4, build.ZMM), registers(4, build.ZMM), registers(4, build.ZMM)
	// set is dst = src op x, where x is one operand or a register for each.
	set := func(dst []reg.VecVirtual, op func(...operand.Op), src []reg.VecVirtual, x any) {
		for i := range dst {
			if each, ok := x.([]reg.VecVirtual); ok {
				op(each[i], src[i], dst[i])
			} else {
				op(x.(operand.Op), src[i], dst[i])
			}
		}
	}
	field := func(offset int) reg.VecVirtual {
		r := build.ZMM()
		build.VPBROADCASTQ(at(ending, offset), r)
		return r
	}

	build.Label("group")
	for i, d := range digits {
		build.VPMOVZXWQ(at(src, 16*i), d)
	}
	set(digits, build.VPADDW, digits, shift)
	// Split each number into two words of two digits, and each of those into bytes.
	set(t, build.VPMULHUW, digits, hundredth)
	set(t, build.VPSRLW, t, operand.U8(3))
	set(hash, build.VPMULLW, t, hundred)
	set(digits, build.VPSUBW, digits, hash)
	set(digits, build.VPSLLQ, digits, operand.U8(16))
	set(digits, build.VPORQ, digits, t)
	set(t, build.VPMULHUW, digits, tenth)
	set(t, build.VPMULLW, t, spread)
	set(digits, build.VPSLLW, digits, operand.U8(8))
	set(digits, build.VPSUBW, digits, t)
	set(digits, build.VPORQ, digits, zeros)

	set(hash, build.VPSLLVQ, digits, field(endingShift))
	fixed, mask := field(endingFixed), field(endingMask)
	for _, word := range hash {
		build.VPTERNLOGQ(operand.U8((ternaryA|ternaryB)&ternaryC), mask, fixed, word)
	}
	set(hash, build.VPMULLQ, hash, field(endingA))
	set(hash, build.VPROLVQ, hash, field(endingR))
	set(hash, build.VPMULLQ, hash, field(endingB))
	set(hash, build.VPXORQ, hash, field(endingHash))
	set(hash, build.VPROLVQ, hash, field(endingS))
	set(hash, build.VPMULLQ, hash, field(endingC))
	set(hash, build.VPADDQ, hash, field(endingD))

	for left := 3; left > 0; left-- {
		skip := "after" + string(rune('0'+left))
		build.CMPQ(at(ending, endingBytes), operand.U8(left))
		build.JB(to(skip))
		if set(t, build.VPSRLQ, digits, operand.U8(32-8*left)); left > 1 {
			set(t, build.VPANDQ, t, lowByte)
		}
		set(t, build.VPMULLQ, t, p5)
		set(hash, build.VPXORQ, hash, t)
		set(hash, build.VPROLQ, hash, operand.U8(11))
		set(hash, build.VPMULLQ, hash, p1)
		build.Label(skip)
	}
	for i, by := range []uint8{33, 29, 32} {
		set(t, build.VPSRLQ, hash, operand.U8(by))
		if set(hash, build.VPXORQ, hash, t); i < 2 {
			set(hash, build.VPMULLQ, hash, []reg.VecVirtual{p2, p3}[i])
		}
	}

	// Folding the upper half in leaves the same remainder in 45 bits, whose
	// quotient a float64 gets right.
	set(t, build.VPSRLQ, hash, operand.U8(32))
	set(t, build.VPMULUDQ, t, wrap)
	set(hash, build.VPANDQ, hash, lowHalf)
	set(hash, build.VPADDQ, hash, t)
	for i, quotient := range t {
		build.VCVTQQ2PD(hash[i], quotient)
		build.VFMADD213PD(half, inverse, quotient)
		build.VCVTTPD2QQ(quotient, quotient)
	}
	set(t, build.VPMULLW, t, size)
	set(hash, build.VPSUBW, hash, t)
	for i, bucket := range hash {
		build.VPMOVQW(bucket, bucket.AsX())
		build.VMOVDQU64(bucket.AsX(), at(dst, 16*i))
	}
	build.ADDQ(operand.U8(64), src)
	build.ADDQ(operand.U8(64), dst)
	build.SUBQ(operand.U8(32), n)
	build.JA(to("group"))
	build.VZEROUPPER()
	build.RET()
}
