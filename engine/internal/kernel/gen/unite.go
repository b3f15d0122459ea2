package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// uniting is what unite needs from an instruction set.
type uniting interface {
	vectors
	// carry adds to twice what x shares with once.
	carry(x, once, twice reg.VecVirtual)
}

func (*avx512) carry(x, once, twice reg.VecVirtual) {
	build.VPTERNLOGQ(operand.U8(ternaryA|ternaryB&ternaryC), x, once, twice)
}

func (*avx2) carry(x, once, twice reg.VecVirtual) {
	both := build.YMM()
	build.VPAND(x, once, both)
	build.VPOR(both, twice, twice)
}

// unite is a total that stops at two. Each of its digits has that many registers.
func unite(name string, v uniting, size int) {
	function(name, "func(blocks **[8192]byte, n int, twice *byte) int")
	blocks, n, dst, tile := param("blocks"), param("n"), param("twice"), zeroed()
	once, width := v.start()
	allocate := map[int]func() reg.VecVirtual{halfLine: build.YMM, lineBytes: build.ZMM}[width]
	once, twice := once[:size], registers(size, allocate)
	build.Label("tile")
	for i := range size {
		v.combine(opXor, v.total(), v.total(), once[i])
		v.combine(opXor, v.total(), v.total(), twice[i])
	}
	next, block := zeroed(), build.GP64()
	build.Label("block")
	build.MOVQ(indexed(blocks, next, 8), block)
	for i := range size {
		x := allocate()
		v.move(indexed(block, tile, 1).Offset(i*width), x)
		v.carry(x, once[i], twice[i])
		v.combine(opOr, x, once[i], once[i])
	}
	build.INCQ(next)
	build.CMPQ(next, n)
	build.JB(to("block"))
	for i, x := range twice {
		v.move(x, indexed(dst, tile, 1).Offset(i*width))
	}
	v.tally(once)
	build.ADDQ(operand.U32(size*width), tile)
	build.CMPQ(tile, operand.U32(blockBytes))
	build.JB(to("tile"))
	build.Store(sumLanes(v.total(), width), build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
}
