package main

import (
	"math/bits"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

const productDigits = 4

// products counts a mask with every set of four digits. Each product is one
// AND away from an earlier one, and none is ever stored.
func products() {
	function("productsAVX512", "func(blocks *[5]*[8192]byte, counts *[16]uint64)")
	blocks := pointers("blocks", productDigits+1)
	sums, digits := zeroedLines(1<<productDigits), registers(productDigits, build.ZMM)
	offset := zeroed()
	build.Label("line")
	for d, digit := range digits {
		build.VMOVDQU64(indexed(blocks[d], offset, 1), digit)
	}
	lines := registers(len(sums), build.ZMM)
	build.VMOVDQU64(indexed(blocks[productDigits], offset, 1), lines[0])
	for i, line := range lines {
		if i > 0 {
			build.VPANDQ(digits[bits.TrailingZeros(uint(i))], lines[i&(i-1)], line)
		}
		ones := build.ZMM()
		build.VPOPCNTQ(line, ones)
		build.VPADDQ(ones, sums[i], sums[i])
	}
	build.ADDQ(operand.U8(lineBytes), offset)
	build.CMPQ(offset, operand.U32(blockBytes))
	build.JB(to("line"))
	counts := param("counts")
	for i, sum := range sums {
		build.MOVQ(sumLanes(sum, lineBytes), at(counts, 8*i))
	}
	build.VZEROUPPER()
	build.RET()
}
