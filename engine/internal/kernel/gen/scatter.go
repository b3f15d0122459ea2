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
func (s scatterer) eachList(long func()) {
	const sliceSize = 24
	list, lists := sliceParam("lists")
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
	long()
	build.JMP(to("list"))

	build.Label("short")
	build.SUBQ(operand.U8(1), s.n)
	build.JB(to("list"))
	offset, bit := build.GP64(), build.GP64()
	build.MOVL(operand.U32(0x80808080), bit.As32())
	build.MOVWQZX(indexed(s.src, s.n, 2), offset)
	// The shift takes five bits of the offset, and the low byte sees three.
	build.SHRXL(offset.As32(), bit.As32(), bit.As32())
	build.SHRL(operand.U8(3), offset.As32())
	build.ORB(bit.As8(), indexed(s.dense, offset, 1))
	build.JMP(to("short"))
	build.Label("done")
}

// scatter first copies the lists end to end, so that no branch depends on where
// one ends. The copy numbers the bits of each byte from the lowest, as a word does.
func scatter() {
	const vectors, full = 10, 600
	const step, room = vectors * groupOffsets, groupOffsets + full + (vectors+1)*groupOffsets
	s := newScatterer("scatterAVX2")
	copied, size, flip := build.AllocLocal(2*room).Offset(halfLine), zeroed(), build.YMM()
	build.VMOVDQU(table("lowThree", func(i int) int { return 7 * (1 - i%2) }), flip)
	s.eachList(func() {
		build.Label("step")
		taken, last, dst := constant(step), build.GP64(), build.GP64()
		build.CMPQ(s.n, taken)
		build.CMOVQLT(s.n, taken)
		build.LEAQ(at(taken, -groupOffsets), last)
		build.LEAQ(copied.Idx(size, 2), dst)
		for i := range vectors {
			if i%2 == 0 {
				build.PREFETCHT1(at(s.src, listAhead+i*halfLine))
			}
			// Past the end of the list, its last offsets are copied again.
			from, offsets := constant(i*groupOffsets), build.YMM()
			build.CMPQ(from, last)
			build.CMOVQGT(last, from)
			build.VPXOR(indexed(s.src, from, 2), flip, offsets)
			build.VMOVDQU(offsets, indexed(dst, from, 2))
		}
		s.afterStep(taken, step, size, full, func() { setWords(s.dense, copied, size, "full") })
	})
	s.finish(size, func() { setWords(s.dense, copied, size, "rest") })
}

// setWords empties the copy into a block. The last offset fills up its group.
func setWords(dense reg.Register, copied operand.Mem, size reg.Register, label string) {
	const together = 4 // loads that go ahead of their stores
	last, i, one := build.YMM(), zeroed(), constant(1)
	build.VPBROADCASTW(copied.Idx(size, 2).Offset(-2), last)
	build.VMOVDQU(last, copied.Idx(size, 2))
	build.Label(label)
	for j := 0; j < groupOffsets; j += together {
		var offsets [together]reg.GPVirtual
		for k := range offsets {
			offsets[k] = build.GP64()
			build.MOVWQZX(copied.Idx(i, 2).Offset(2*(j+k)), offsets[k])
		}
		for _, offset := range offsets {
			bit := build.GP32()
			build.SHLXL(offset.As32(), one.As32(), bit)
			build.SHRL(operand.U8(5), offset.As32())
			build.ORL(bit, indexed(dense, offset, 4))
		}
	}
	build.ADDQ(operand.U8(groupOffsets), i)
	build.CMPQ(i, size)
	build.JB(to(label))
	build.XORQ(size, size)
}

// afterStep moves on in a list, and empties a stage that has become full.
func (s scatterer) afterStep(taken reg.Register, step int, size reg.Register, full int, empty func()) {
	build.ADDQ(taken, size)
	build.ADDQ(operand.U32(2*step), s.src)
	build.ADDQ(operand.U32(2*step), s.next)
	build.CMPQ(size, operand.U32(full))
	build.JB(to("staged"))
	empty()
	build.Label("staged")
	build.SUBQ(taken, s.n)
	build.JNZ(to("step"))
}

func (scatterer) finish(size reg.Register, empty func()) {
	build.TESTQ(size, size)
	build.JZ(to("return"))
	empty()
	build.Label("return")
	build.VZEROUPPER()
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

	s.eachList(func() {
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
		s.afterStep(taken, step, t.size, full, func() { t.set(s.dense, "full") })
	})
	s.finish(t.size, func() { t.set(s.dense, "rest") })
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
