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

// matchByOne compares one offset at a time with a window of 16 entries, of
// which the list must have as many.
func matchByOne() {
	function("matchAVX2", "func(sorted, offsets []uint16, hits *byte, runs int) int")
	sorted, lastWindow := sliceParam("sorted")
	offsets, m := sliceParam("offsets")
	hits, runs, count, i, top, window := param("hits"), param("runs"), zeroed(), zeroed(), build.GP64(), build.YMM()
	build.LEAQ(indexed(sorted, lastWindow, 2).Offset(-halfLine), lastWindow)
	build.SUBQ(operand.U8(halfLine), sorted)

	// The last window overlaps the one before, and takes all offsets that are left.
	build.Label("window")
	highest := constant(0xffff)
	build.ADDQ(operand.U8(halfLine), sorted)
	build.CMPQ(sorted, lastWindow)
	build.CMOVQCC(lastWindow, sorted)
	build.MOVWQZX(at(sorted, halfLine-2), top)
	build.CMOVQCC(highest, top)
	build.VMOVDQU(at(sorted, 0), window)

	build.Label("offset")
	offset, wanted, notBelow, place, hit := build.GP64(), build.YMM(), build.YMM(), build.GP64(), build.GP64()
	build.MOVWQZX(indexed(offsets, i, 2), offset)
	build.CMPQ(offset, top)
	build.JA(to("window"))
	build.VPBROADCASTW(indexed(offsets, i, 2), wanted)
	build.VPMAXUW(wanted, window, notBelow)
	build.VPCMPEQW(notBelow, window, notBelow)
	build.VPCMPEQW(wanted, window, wanted)
	build.VPMOVMSKB(notBelow, place.As32())
	build.VPMOVMSKB(wanted, hit.As32())
	build.TZCNTL(place.As32(), place.As32())
	build.SHRXQ(place, hit, hit)
	// An odd place is inside a run.
	build.SHRQ(operand.U8(1), place)
	build.ANDQ(runs, place)
	build.ORQ(place, hit)
	build.ANDQ(operand.U8(1), hit)
	build.ADDQ(hit, count)
	build.TESTQ(hits, hits)
	build.JZ(to("answered"))
	build.MOVB(hit.As8(), indexed(hits, i, 1))
	build.Label("answered")
	build.INCQ(i)
	build.CMPQ(i, m)
	build.JB(to("offset"))
	build.Store(count, build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
}
