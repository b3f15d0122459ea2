package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// match looks for a register of offsets at a time in a window of two registers
// of a sorted list, with one binary search in each lane.
func match() {
	const window = 2 * lineOffsets
	function("matchAVX512", "func(sorted, offsets []uint16, hits *byte, runs int) int")
	sorted, n := sliceParam("sorted")
	offsets, m := sliceParam("offsets")
	hits, count, one := param("hits"), zeroed(), words(constant(1))
	runs := words(build.Load(build.Param("runs"), build.GP64()).(reg.GPVirtual))
	var steps, probes []reg.VecVirtual
	for step := window / 2; step > 0; step /= 2 {
		steps, probes = append(steps, words(constant(step))), append(probes, words(constant(step-1)))
	}

	build.Label("group")
	taken, bits := upTo(m, lineOffsets)
	valid, found, wanted, first, last := maskOf(bits), build.K(), build.ZMM(), build.GP64(), build.GP64()
	build.KXORD(found, found, found)
	build.VMOVDQU16_Z(at(offsets, 0), valid, wanted)
	build.MOVWQZX(at(offsets, 0), first)
	build.MOVWQZX(indexed(offsets, taken, 2).Offset(-2), last)

	build.Label("window")
	size, bits := upTo(n, window)
	top := build.GP64()
	build.MOVWQZX(indexed(sorted, size, 2).Offset(-2), top)
	build.CMPQ(top, first)
	build.JB(to("next"))
	// The window's last entry fills it up.
	low, high, filled := words(top), words(top), maskOf(bits)
	build.VMOVDQU16(at(sorted, 0), filled, low)
	build.KSHIFTRQ(operand.U8(lineOffsets), filled, filled)
	build.VMOVDQU16(at(sorted, lineBytes), filled, high)
	rank, entry, k := build.ZMM(), build.ZMM(), build.K()
	build.VPXORQ(one, one, rank)
	for i := range steps {
		build.VPORQ(probes[i], rank, entry)
		build.VPERMI2W(high, low, entry)
		build.VPCMPUW(operand.U8(1), wanted, entry, k) // entry < wanted
		build.VPADDW(steps[i], rank, k, rank)
	}
	// Firsts and lasts of runs alternate, so an odd rank is inside one.
	build.VPTESTMW(runs, rank, k)
	build.VPERMI2W(high, low, rank)
	build.VPCMPUW(operand.U8(1), rank, wanted, k, k) // wanted < entry
	build.KORD(k, found, found)
	build.VPCMPEQW(rank, wanted, k)
	build.KORD(k, found, found)
	build.CMPQ(top, last)
	build.JAE(to("answer"))
	build.Label("next")
	build.CMPQ(n, size)
	build.JE(to("answer"))
	build.ADDQ(operand.U32(2*window), sorted)
	build.SUBQ(size, n)
	build.JMP(to("window"))

	build.Label("answer")
	answers, total := build.YMM(), build.GP64()
	build.KANDD(valid, found, found)
	build.KMOVD(found, total.As32())
	build.POPCNTL(total.As32(), total.As32())
	build.ADDQ(total, count)
	build.TESTQ(hits, hits)
	build.JZ(to("answered"))
	build.VPMOVWB_Z(one, found, answers)
	build.VMOVDQU8(answers, valid, at(hits, 0))
	build.ADDQ(taken, hits)
	build.Label("answered")
	build.ADDQ(operand.U8(lineBytes), offsets)
	build.SUBQ(taken, m)
	build.JNZ(to("group"))
	build.Store(count, build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
}

// sieve copies the offsets whose hit's lowest bit differs from unwanted.
func sieve() {
	function("sieveAVX512", "func(dst *uint16, offsets []uint16, hits *byte, unwanted int) int")
	offsets, m := sliceParam("offsets")
	dst, hits, kept, flip, lowest := param("dst"), param("hits"), zeroed(), build.YMM(), build.YMM()
	build.VPBROADCASTB(build.Load(build.Param("unwanted"), build.GP64()).(reg.GPVirtual).As32(), flip)
	build.VPBROADCASTB(constant(1).As32(), lowest)
	build.Label("group")
	taken, bits := upTo(m, lineOffsets)
	valid, passes, group, answers, n := maskOf(bits), build.K(), build.ZMM(), build.YMM(), build.GP64()
	build.VMOVDQU16_Z(at(offsets, 0), valid, group)
	build.VMOVDQU8_Z(at(hits, 0), valid, answers)
	build.VPXORQ(flip, answers, answers)
	build.VPTESTMB(lowest, answers, valid, passes)
	build.VPCOMPRESSW(group, passes, group)
	build.VMOVDQU16(group, valid, indexed(dst, kept, 2))
	build.KMOVD(passes, n.As32())
	build.POPCNTL(n.As32(), n.As32())
	build.ADDQ(n, kept)
	build.ADDQ(operand.U8(lineBytes), offsets)
	build.ADDQ(taken, hits)
	build.SUBQ(taken, m)
	build.JNZ(to("group"))
	build.Store(kept, build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
}
