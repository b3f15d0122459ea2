package main

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// fullAdd adds three blocks. Either result may replace an input.
func fullAdd() {
	function("fullAddAVX2", "func(sum, carry, a, b, c *byte, size int)")
	sum, carry, size, start := param("sum"), param("carry"), param("size"), zeroed()
	inputs := [...]reg.Register{param("a"), param("b"), param("c")}
	build.Label("line")
	for offset := 0; offset < 2*lineBytes; offset += halfLine {
		in, either := registers(len(inputs), build.YMM), build.YMM()
		for i, input := range inputs {
			build.VMOVDQU(indexed(input, start, 1).Offset(offset), in[i])
		}
		build.VPXOR(in[0], in[1], either)
		build.VPAND(in[0], in[1], in[0])
		build.VPAND(either, in[2], in[1])
		build.VPXOR(either, in[2], either)
		build.VPOR(in[0], in[1], in[0])
		build.VMOVDQU(either, indexed(sum, start, 1).Offset(offset))
		build.VMOVDQU(in[0], indexed(carry, start, 1).Offset(offset))
	}
	build.ADDQ(operand.U32(2*lineBytes), start)
	build.CMPQ(start, size)
	build.JB(to("line"))
	build.VZEROUPPER()
	build.RET()
}

// transposeBySwaps is transpose for 256 offsets at a time. It makes all their
// numbers, and then picks the users' from each eight.
func transposeBySwaps() {
	framed("transposeAVX2", "func(dst *byte, users *[8192]byte, digits *[8]*[8192]byte) int")
	numbers := build.AllocLocal(8 * halfLine)
	dst, users, digits, start, n, table := param("dst"), param("users"), param("digits"), zeroed(), zeroed(), build.GP64()
	build.LEAQ(highBitsFirst(), table)
	build.Label("half")
	present := build.YMM()
	build.VMOVDQU(indexed(users, start, 1), present)
	build.VPTEST(present, present)
	build.JZ(to("next"))
	rows := registers(8, build.YMM)
	for d, row := range rows {
		digit := build.GP64()
		build.MOVQ(at(digits, 8*d), digit)
		build.VMOVDQU(indexed(digit, start, 1), row)
	}
	swapBits(rows)
	slices.Reverse(rows) // The first user of a byte has its highest bit.
	for i, row := range interleave(rows) {
		build.VMOVDQU(row, numbers.Offset(i*halfLine))
	}
	for i := range halfLine {
		eight := build.GP64()
		build.MOVBQZX(indexed(users, start, 1).Offset(i), eight)
		appendPicked(at(dst, 0), n, numbers.Offset(i%16/2*halfLine+i/16*16+i%2*8), eight, table)
	}
	build.Label("next")
	build.ADDQ(operand.U8(halfLine), start)
	build.CMPQ(start, operand.U32(blockBytes))
	build.JB(to("half"))
	build.Store(n, build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
}

// swapBits makes bit j of row i's bytes change places with bit i of row j's.
func swapBits(rows []reg.VecVirtual) {
	for level, low := range []int{0x55, 0x33, 0x0f} {
		shift, mask := 1<<level, table(fmt.Sprint("lowBitsOfGroups", level), func(int) int { return low })
		for i, a := range rows {
			if i&shift != 0 {
				continue
			}
			b, differing := rows[i+shift], build.YMM()
			build.VPSRLW(operand.U8(shift), a, differing)
			build.VPXOR(b, differing, differing)
			build.VPAND(mask, differing, differing)
			build.VPXOR(differing, b, b)
			build.VPSLLW(operand.U8(shift), differing, differing)
			build.VPXOR(differing, a, a)
		}
	}
}

// interleave turns eight rows into columns of eight bytes, two to a lane and in order.
func interleave(rows []reg.VecVirtual) []reg.VecVirtual {
	if len(rows) == 1 {
		return rows
	}
	low := map[int]func(...operand.Op){8: build.VPUNPCKLBW, 4: build.VPUNPCKLWD, 2: build.VPUNPCKLDQ}[len(rows)]
	high := map[int]func(...operand.Op){8: build.VPUNPCKHBW, 4: build.VPUNPCKHWD, 2: build.VPUNPCKHDQ}[len(rows)]
	lows, highs := registers(len(rows)/2, build.YMM), registers(len(rows)/2, build.YMM)
	for i := range lows {
		low(rows[2*i+1], rows[2*i], lows[i])
		high(rows[2*i+1], rows[2*i], highs[i])
	}
	return append(interleave(lows), interleave(highs)...)
}

// thinByDeposit is thin for 32 offsets at a time. Read with their bytes swapped,
// the first of those is the highest bit, so the passes are reversed too.
func thinByDeposit() {
	function("thinBMI2", "func(dense, passes *byte)")
	dense, passes, offset, reversed := param("dense"), param("passes"), zeroed(), build.YMM()
	build.VMOVDQU(table("reversed", func(i int) int { return 15 - i%16 }), reversed)
	build.Label("word")
	word, n, kept, some := build.GP32(), build.GP64(), build.GP64(), build.YMM()
	build.MOVL(indexed(dense, offset, 1), word)
	build.BSWAPL(word)
	build.POPCNTL(word, n.As32())
	build.VPERMQ(operand.U8(0b01_00_11_10), at(passes, 0), some)
	build.ADDQ(n, passes)
	build.VPSHUFB(reversed, some, some)
	build.VPSLLW(operand.U8(7), some, some)
	build.VPMOVMSKB(some, kept.As32())
	build.SHLXQ(n, kept, kept)
	build.SHRQ(operand.U8(32), kept)
	build.PDEPL(word, kept.As32(), word)
	build.BSWAPL(word)
	build.MOVL(word, indexed(dense, offset, 1))
	build.ADDQ(operand.U8(4), offset)
	build.CMPQ(offset, operand.U32(blockBytes))
	build.JB(to("word"))
	build.VZEROUPPER()
	build.RET()
}

// addBytes shifts 16 bytes at a time into as many numbers.
func addBytes() {
	function("addBytesAVX2", "func(numbers *uint64, bytes *byte, n, low int)")
	numbers, bytes, n, shift, i := param("numbers"), param("bytes"), param("n"), build.XMM(), zeroed()
	build.VMOVQ(param("low"), shift)
	build.Label("group")
	for j := 0; j < 16; j += 4 {
		four := build.YMM()
		build.VPMOVZXBQ(indexed(bytes, i, 1).Offset(j), four)
		build.VPSLLQ(shift, four, four)
		build.VPOR(indexed(numbers, i, 8).Offset(8*j), four, four)
		build.VMOVDQU(four, indexed(numbers, i, 8).Offset(8*j))
	}
	build.ADDQ(operand.U8(16), i)
	build.CMPQ(i, n)
	build.JB(to("group"))
	build.VZEROUPPER()
	build.RET()
}
