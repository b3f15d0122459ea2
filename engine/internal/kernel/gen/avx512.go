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

// extract lists a dense block's offsets, visiting only the words in use.
func extract() {
	order := table("redisOrder", func(i int) int { return i ^ 7 })
	ascending := table("ascending", func(i int) int { return i })
	function("extractAVX512", "func(dst *uint16, dense *byte) int")
	dst, dense := param("dst"), param("dense")
	n, start := zeroed(), zeroed() // start counts words
	orders, iotas := build.ZMM(), build.ZMM()
	build.VMOVDQU64(order, orders)
	build.VMOVDQU64(ascending, iotas)

	build.Label("group")
	inUse := zeroed()
	for i := range 8 {
		line, mask, bits := build.ZMM(), build.K(), build.GP64()
		build.VMOVDQU64(indexed(dense, start, 8).Offset(i*lineBytes), line)
		build.VPTESTMQ(line, line, mask)
		build.KMOVB(mask, bits.As32())
		build.SHLQ(operand.U8(8*i), bits)
		build.ORQ(bits, inUse)
	}
	build.JZ(to("next"))

	build.Label("word")
	word, count := build.GP64(), build.GP64()
	offsets, base, wide, mask := build.ZMM(), build.ZMM(), build.ZMM(), build.K()
	build.TZCNTQ(inUse, word)
	build.ADDQ(start, word)
	build.VPBROADCASTQ(indexed(dense, word, 8), offsets)
	build.POPCNTQ(indexed(dense, word, 8), count)
	build.VPSHUFBITQMB(orders, offsets, mask)
	build.VPCOMPRESSB_Z(iotas, mask, offsets)
	build.SHLQ(operand.U8(6), word)
	build.VPBROADCASTW(word.As32(), base)
	store := func(displacement int) {
		build.VPMOVZXBW(offsets.AsY(), wide)
		build.VPADDW(base, wide, wide)
		build.VMOVDQU64(wide, indexed(dst, n, 2).Offset(displacement))
	}
	store(0)
	build.CMPQ(count, operand.U8(32))
	build.JBE(to("stored"))
	build.VEXTRACTI64X4(operand.U8(1), offsets, offsets.AsY())
	store(lineBytes)
	build.Label("stored")
	build.ADDQ(count, n)
	build.BLSRQ(inUse, inUse)
	build.JNZ(to("word"))

	build.Label("next")
	build.ADDQ(operand.U8(64), start)
	build.CMPQ(start, operand.U32(blockBytes/8))
	build.JB(to("group"))
	build.Store(n, build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
}
