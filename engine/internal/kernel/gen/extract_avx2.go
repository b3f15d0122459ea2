package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// extractByLevels lists a block's offsets without a branch on its bits. It makes
// a mask of the bytes in use, and a mask of that mask's. Each level's offsets are
// then the bytes to look at in the level below.
func extractByLevels() {
	const slack = 16 // for the last store
	lowFirst, highFirst := lowBitsFirst(), highBitsFirst()
	framed("extractAVX2", "func(dst *uint16, dense *byte) int")
	local := func(size int) reg.Register {
		r := build.GP64()
		build.LEAQ(build.AllocLocal(size), r)
		return r
	}
	dense, mask, top := param("dense"), local(blockBytes/8), local(blockBytes/64)
	markUsed("mask", dense, mask, blockBytes)
	markUsed("top", mask, top, blockBytes/8)

	inMask, inDense := local(2*blockBytes/8+slack), local(2*blockBytes+slack)
	n := listBits("inMask", top, nil, constant(blockBytes/64), lowFirst, inMask)
	build.TESTQ(n, n)
	build.JZ(to("done"))
	used := listBits("inDense", mask, inMask, n, lowFirst, inDense)
	build.MOVQ(listBits("offsets", dense, inDense, used, highFirst, param("dst")), n)
	build.Label("done")
	build.Store(n, build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
}

// bitPlaces declares, for every byte, the places of its ones in eight bytes.
func bitPlaces(name string, bitAt func(place int) int) operand.Mem {
	return longTable(name, 256*8, func(i int) int {
		for place, skip := 0, i%8; place < 8; place++ {
			if i/8&bitAt(place) != 0 {
				if skip--; skip < 0 {
					return place
				}
			}
		}
		return 0
	})
}

func lowBitsFirst() operand.Mem {
	return bitPlaces("lowBitsFirst", func(place int) int { return 1 << place })
}

func highBitsFirst() operand.Mem {
	return bitPlaces("highBitsFirst", func(place int) int { return 0x80 >> place })
}

// markUsed sets a bit of mask for each byte of src that is not zero.
func markUsed(label string, src, mask reg.Register, size int) {
	i, zero := zeroed(), zeroedYMM()
	build.Label(label)
	for j := 0; j < 16; j += 4 {
		build.MOVL(usedIn(indexed(src, i, 8).Offset(8*j), zero), indexed(mask, i, 1).Offset(j))
	}
	build.ADDQ(operand.U8(16), i)
	build.CMPQ(i, operand.U32(size/8))
	build.JB(to(label))
}

// listBits writes the offsets of the ones in n bytes of src, and returns how
// many. Those bytes are the listed ones, or without a list the first.
func listBits(label string, src, list, n reg.Register, places operand.Mem, dst reg.Register) reg.Register {
	i, written, table, b := zeroed(), zeroed(), build.GP64(), build.GP64()
	first, offsets := build.XMM(), build.XMM()
	build.LEAQ(places, table)
	build.Label(label)
	if list == nil {
		build.MOVBQZX(indexed(src, i, 1), b)
		build.VMOVQ(i, first)
		build.VPBROADCASTW(first, first)
	} else {
		build.MOVWQZX(indexed(list, i, 2), b)
		build.MOVBQZX(indexed(src, b, 1), b)
		build.VPBROADCASTW(indexed(list, i, 2), first)
	}
	build.VPSLLW(operand.U8(3), first, first)
	build.VPMOVZXBW(indexed(table, b, 8), offsets)
	build.VPOR(first, offsets, offsets)
	build.VMOVDQU(offsets, indexed(dst, written, 2))
	build.POPCNTQ(b, b)
	build.ADDQ(b, written)
	build.INCQ(i)
	build.CMPQ(i, n)
	build.JB(to(label))
	return written
}
