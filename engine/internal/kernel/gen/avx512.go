package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type avx512 struct {
	lines      int // of the accumulator
	sum, spare reg.VecVirtual
}

func (v *avx512) start() ([]reg.VecVirtual, int) {
	v.sum, v.spare = build.ZMM(), build.ZMM()
	build.VPXORQ(v.sum, v.sum, v.sum)
	return registers(v.lines, build.ZMM), 64
}

func (*avx512) move(from, to operand.Op)    { build.VMOVDQU64(from, to) }
func (v *avx512) temporary() reg.VecVirtual { return v.spare }
func (v *avx512) total() reg.VecVirtual     { return v.sum }

func (*avx512) combine(op int, x operand.Op, y, dst reg.VecVirtual) {
	map[int]func(...operand.Op){
		opAnd: build.VPANDQ, opOr: build.VPORQ, opXor: build.VPXORQ, opNotAnd: build.VPANDNQ,
	}[op](x, y, dst)
}

func (*avx512) expand(masks operand.Mem, bytes reg.Register, dst reg.VecVirtual) {
	mask, used := build.K(), build.GP64()
	build.MOVQ(masks, used)
	build.KMOVQ(used, mask)
	// Expanding straight from memory takes twice as long on AMD.
	build.VMOVDQU64(at(bytes, 0), dst)
	build.VPEXPANDB_Z(dst, mask, dst)
	build.POPCNTQ(used, used)
	build.ADDQ(used, bytes)
}

func (v *avx512) tally(acc []reg.VecVirtual) {
	for i := 0; i < len(acc); i += 2 {
		a, b := build.ZMM(), build.ZMM()
		build.VPOPCNTQ(acc[i], a)
		build.VPOPCNTQ(acc[i+1], b)
		build.VPADDQ(a, b, b)
		build.VPADDQ(b, v.sum, v.sum)
	}
}

func (v *avx512) tallying() (func([]reg.VecVirtual), func()) { return v.tally, func() {} }

// pack writes a packed block's masks and bytes.
func pack() {
	function("packAVX512", "func(packed, dense *byte) int")
	packed, dense := param("packed"), param("dense")
	used, masks := zeroed(), zeroed()
	line, mask, word := build.ZMM(), build.K(), build.GP64()
	build.Label("line")
	build.VMOVDQU64(indexed(dense, masks, 8), line)
	build.VPTESTMB(line, line, mask)
	build.VPCOMPRESSB_Z(line, mask, line)
	build.VMOVDQU64(line, indexed(packed, used, 1).Offset(packedHeader))
	build.KMOVQ(mask, word)
	build.MOVQ(word, indexed(packed, masks, 1))
	build.POPCNTQ(word, word)
	build.ADDQ(word, used)
	build.ADDQ(operand.U8(8), masks)
	build.CMPQ(masks, operand.U32(blockBytes/8))
	build.JB(to("line"))
	build.Store(used, build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
}

// shape counts a dense block's bits, the runs that they start, and its bytes in use.
func shape() {
	function("shapeAVX512", "func(dense *byte) (count, runs, used int)")
	dense, start, used, topBits := param("dense"), zeroed(), zeroed(), words(constant(0x8080))
	count, runs, hasBefore := words(zeroed()), words(zeroed()), maskOf(constant(-2))
	build.Label("line")
	line, earlier, before, inUse, n := build.ZMM(), build.ZMM(), build.ZMM(), build.K(), build.GP64()
	build.VMOVDQU64(indexed(dense, start, 1), line)
	build.VMOVDQU8_Z(indexed(dense, start, 1).Offset(-1), hasBefore, earlier)
	build.KXNORQ(hasBefore, hasBefore, hasBefore)
	// What comes before a byte's top bit is the lowest bit of the byte before.
	build.VPSLLW(operand.U8(7), earlier, earlier)
	build.VPSRLW(operand.U8(1), line, before)
	build.VPTERNLOGQ(operand.U8(0xd8), topBits, earlier, before)
	build.VPANDNQ(line, before, before)
	build.VPOPCNTQ(before, before)
	build.VPADDQ(before, runs, runs)
	build.VPTESTMB(line, line, inUse)
	build.KMOVQ(inUse, n)
	build.POPCNTQ(n, n)
	build.ADDQ(n, used)
	build.VPOPCNTQ(line, line)
	build.VPADDQ(line, count, count)
	build.ADDQ(operand.U8(lineBytes), start)
	build.CMPQ(start, operand.U32(blockBytes))
	build.JB(to("line"))
	build.Store(sumLanes(count, lineBytes), build.ReturnIndex(0))
	build.Store(sumLanes(runs, lineBytes), build.ReturnIndex(1))
	build.Store(used, build.ReturnIndex(2))
	build.VZEROUPPER()
	build.RET()
}
