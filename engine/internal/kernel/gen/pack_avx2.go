package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const halfLine = lineBytes / 2

// usedIn returns a bit for each of 32 bytes that is not zero.
func usedIn(from operand.Mem, zero reg.VecVirtual) reg.GPVirtual {
	empty, mask := build.YMM(), build.GP32()
	build.VPCMPEQB(from, zero, empty)
	build.VPMOVMSKB(empty, mask)
	build.NOTL(mask)
	return mask
}

func zeroedYMM() reg.VecVirtual {
	v := build.YMM()
	build.VPXOR(v, v, v)
	return v
}

// appendPicked puts those of eight bytes that a mask picks after the n at dst, and
// adds them to n. The table is one of bitPlaces. It spoils the mask.
func appendPicked(dst operand.Mem, n reg.Register, eight operand.Mem, mask, table reg.Register) {
	places, picked := build.XMM(), build.XMM()
	build.VMOVQ(indexed(table, mask, 8), places)
	build.VMOVQ(eight, picked)
	build.VPSHUFB(places, picked, picked)
	build.VMOVQ(picked, dst.Idx(n, 1))
	build.POPCNTQ(mask, mask)
	build.ADDQ(mask, n)
}

// packByTable is pack with a shuffle for each eight bytes.
func packByTable() {
	function("packAVX2", "func(packed, dense *byte) int")
	packed, dense, used, masks, zero, table := param("packed"), param("dense"), zeroed(), zeroed(), zeroedYMM(), build.GP64()
	build.LEAQ(lowBitsFirst(), table)
	build.Label("half")
	mask := usedIn(indexed(dense, masks, 8), zero)
	build.MOVL(mask, indexed(packed, masks, 1))
	for i := range 4 {
		eight := build.GP64()
		build.MOVBQZX(mask.As8(), eight)
		build.SHRL(operand.U8(8), mask)
		appendPicked(at(packed, packedHeader), used, indexed(dense, masks, 8).Offset(8*i), eight, table)
	}
	build.ADDQ(operand.U8(halfLine/8), masks)
	build.CMPQ(masks, operand.U32(blockBytes/8))
	build.JB(to("half"))
	build.Store(used, build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
}

// shapeByWords is shape with the bits counted a word at a time.
func shapeByWords() {
	function("shapeAVX2", "func(dense *byte) (count, runs, used int)")
	dense, start, count, runs, used, before, zero := param("dense"), zeroed(), zeroed(), zeroed(), zeroed(), zeroed(), zeroedYMM()
	addOnes := func(word, total reg.Register) {
		n := build.GP64()
		build.POPCNTQ(word, n)
		build.ADDQ(n, total)
	}
	build.Label("half")
	addOnes(usedIn(indexed(dense, start, 1), zero).As64(), used)
	for i := range halfLine / 8 {
		word, shifted := build.GP64(), build.GP64()
		build.MOVQ(indexed(dense, start, 1).Offset(8*i), word)
		build.BSWAPQ(word)
		addOnes(word, count)
		build.RORXQ(operand.U8(1), word, shifted)
		build.BTRQ(operand.U8(63), shifted)
		build.ORQ(before, shifted)
		build.ANDNQ(word, shifted, shifted)
		addOnes(shifted, runs)
		build.MOVQ(word, before)
		build.SHLQ(operand.U8(63), before)
	}
	build.ADDQ(operand.U8(halfLine), start)
	build.CMPQ(start, operand.U32(blockBytes))
	build.JB(to("half"))
	build.Store(count, build.ReturnIndex(0))
	build.Store(runs, build.ReturnIndex(1))
	build.Store(used, build.ReturnIndex(2))
	build.VZEROUPPER()
	build.RET()
}
