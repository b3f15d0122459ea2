package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	groupOffsets = 16 // set in one turn of a loop
	listAhead    = 1024
)

// scatterer generates a loop that sets the offsets of several lists in a dense
// block. While it works on one list, it prefetches the next into L1, and what
// follows its own into L2.
type scatterer struct {
	dense        reg.Register
	src, n, next reg.Register // the current list, its length, and the next one
}

func newScatterer(name string) scatterer {
	framed(name, "func(dense *byte, lists [][]uint16)")
	return scatterer{param("dense"), build.GP64(), build.GP64(), build.GP64()}
}

// eachList runs long for the lists that fill a group, and sets the others itself.
func (s scatterer) eachList(long func(set func(operand.Mem))) {
	const sliceSize = 24
	list, lists := sliceParam("lists")
	topBits := build.GP32()
	build.MOVL(operand.U32(0x80808080), topBits)
	set := func(from operand.Mem) {
		offset, bit := build.GP64(), build.GP32()
		build.MOVWQZX(from, offset)
		// The shift takes five bits of the offset, and the low byte sees three.
		build.SHRXL(offset.As32(), topBits, bit)
		build.SHRL(operand.U8(3), offset.As32())
		build.ORB(bit.As8(), indexed(s.dense, offset, 1))
	}

	build.Label("list")
	build.SUBQ(operand.U8(1), lists)
	build.JB(to("done"))
	build.MOVQ(at(list, 0), s.src)
	build.MOVQ(at(list, 8), s.n)
	build.MOVQ(s.src, s.next)
	build.JZ(to("start"))
	build.MOVQ(at(list, sliceSize), s.next)
	build.Label("start")
	build.ADDQ(operand.U8(sliceSize), list)
	build.CMPQ(s.n, operand.U8(groupOffsets))
	build.JB(to("short"))
	long(set)
	build.JMP(to("list"))

	build.Label("short")
	build.SUBQ(operand.U8(1), s.n)
	build.JB(to("list"))
	set(indexed(s.src, s.n, 2))
	build.JMP(to("short"))
	build.Label("done")
}

func scatter() {
	s := newScatterer("scatterBMI2")
	s.eachList(func(set func(operand.Mem)) {
		last := s.n
		build.LEAQ(indexed(s.src, s.n, 2).Offset(-2*groupOffsets), last)
		// Setting an offset twice does no harm, so the last group overlaps the one before.
		build.Label("group")
		build.CMPQ(s.src, last)
		build.CMOVQHI(last, s.src)
		build.PREFETCHT1(at(s.src, listAhead))
		build.PREFETCHT0(at(s.next, 0))
		build.ADDQ(operand.U8(2*groupOffsets+8), s.next)
		for i := range groupOffsets {
			set(at(s.src, 2*i))
		}
		build.CMPQ(s.src, last)
		build.LEAQ(at(s.src, 2*groupOffsets), s.src)
		build.JB(to("group"))
	})
	build.RET()
}

// stage holds offsets of many lists, split into a byte's place and a bit in it.
// They can then be set with fewer loads, and without a branch where a list ends.
type stage struct {
	places, bits operand.Mem
	size         reg.Register
}

func scatterStaged() {
	const lines, full = 5, 600
	const step, room = lines * lineOffsets, full + (lines+1)*lineOffsets
	bitOf := table("bitOf", func(i int) int { return 0x80 >> (i % 8) })
	s := newScatterer("scatterAVX512")
	t := stage{build.AllocLocal(2 * room), build.AllocLocal(room), zeroed()}
	bitTable, rank, perLine := build.YMM(), build.ZMM(), words(constant(lineOffsets))
	build.VMOVDQU(bitOf, bitTable)
	build.VMOVDQU64(ranks(), rank)

	s.eachList(func(func(operand.Mem)) {
		build.Label("step")
		taken := constant(step)
		build.CMPQ(s.n, taken)
		build.CMOVQLT(s.n, taken)
		left := words(taken)
		for i := range lines {
			build.PREFETCHT1(at(s.src, listAhead+i*lineBytes))
			build.PREFETCHT0(at(s.next, i*lineBytes))
			inList, offsets, bits := build.K(), build.ZMM(), build.YMM()
			build.VPCMPGTW(rank, left, inList)
			build.VPSUBW(perLine, left, left)
			build.VMOVDQU16_Z(at(s.src, i*lineBytes), inList, offsets)
			build.VPMOVWB(offsets, bits)
			build.VPERMB(bitTable, bits, bits)
			build.VPSRLW(operand.U8(3), offsets, offsets)
			t.put(i*lineOffsets, offsets, bits)
		}
		build.ADDQ(taken, t.size)
		build.ADDQ(operand.U32(2*step), s.src)
		build.ADDQ(operand.U32(2*step), s.next)
		build.CMPQ(t.size, operand.U32(full))
		build.JB(to("staged"))
		t.set(s.dense, "full")
		build.Label("staged")
		build.SUBQ(taken, s.n)
		build.JNZ(to("step"))
	})
	build.TESTQ(t.size, t.size)
	build.JZ(to("return"))
	t.set(s.dense, "rest")
	build.Label("return")
	build.VZEROUPPER()
	build.RET()
}

func (t stage) put(past int, places, bits operand.Op) {
	build.VMOVDQU64(places, t.places.Idx(t.size, 2).Offset(2*past))
	build.VMOVDQU64(bits, t.bits.Idx(t.size, 1).Offset(past))
}

// set empties the stage into a block. Empty bits fill up the last group.
func (t stage) set(dense reg.Register, label string) {
	empty, i, bits := build.YMM(), zeroed(), build.GP32()
	build.VPXORQ(empty, empty, empty)
	t.put(0, empty, empty)
	build.Label(label)
	for j := range groupOffsets {
		if j%4 == 0 {
			build.MOVL(t.bits.Idx(i, 1).Offset(j), bits)
		} else {
			build.SHRL(operand.U8(8), bits)
		}
		place := build.GP64()
		build.MOVWQZX(t.places.Idx(i, 2).Offset(2*j), place)
		build.ORB(bits.As8(), indexed(dense, place, 1))
	}
	build.ADDQ(operand.U8(groupOffsets), i)
	build.CMPQ(i, t.size)
	build.JB(to(label))
	build.XORQ(t.size, t.size)
}
