package main

import (
	"fmt"
	"math/bits"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// shuffler expands packed blocks. AVX2 has no instruction for that, so it shuffles
// each 16-byte lane.
type shuffler struct {
	kept     map[string]reg.VecVirtual // the tables that stay in registers
	used     reg.GPVirtual             // zero above its low 16 bits
	shuffles []reg.VecVirtual          // for the registers that are expanded next
}

const absent = 0x80 // a shuffle turns it into zero

func lowNibbles() operand.Mem { return table("lowNibble", func(int) int { return 0x0f }) }

func nibbleCounts() operand.Mem {
	return table("nibbleCount", func(i int) int { return bits.OnesCount(uint(i % 16)) })
}

func ranksOfBit(bit int) operand.Mem {
	return table(fmt.Sprint("rankOfBit", bit), func(i int) int { return bits.OnesCount(uint(i%(1<<bit))) + (1-i>>bit&1)*absent })
}

// keepTables loads what the shuffles are looked up in, for good.
func (s *shuffler) keepTables() {
	s.kept = map[string]reg.VecVirtual{}
	for _, t := range []operand.Mem{nibbleCounts(), ranksOfBit(0), ranksOfBit(1), ranksOfBit(2), ranksOfBit(3)} {
		s.kept[t.Symbol.Name] = loadedYMM(t)
	}
}

func (s *shuffler) expand(masks operand.Mem, bytes reg.Register, dst reg.VecVirtual) {
	if len(s.shuffles) == 0 {
		s.shuffles, s.used = s.shufflesFor(masks), zeroed()
	}
	all := build.GP64()
	build.POPCNTW(masks, s.used.As16())
	build.VMOVDQU(at(bytes, 0), dst.AsX())
	build.VINSERTI128(operand.U8(1), indexed(bytes, s.used, 1), dst, dst)
	build.VPSHUFB(s.shuffles[0], dst, dst)
	build.POPCNTL(masks, all.As32())
	build.ADDQ(all, bytes)
	s.shuffles = s.shuffles[1:]
}

// shufflesFor turns 16 bytes of masks into the shuffles for four registers. It
// works on nibbles, which tables can look up, and spreads them out only at the end.
func (s *shuffler) shufflesFor(masks operand.Mem) []reg.VecVirtual {
	// Each lane takes its half of every register's mask, a byte to a word.
	halves := table("maskHalves", func(i int) int { return i%16/4*4 + i/16%2*2 + i/2%2 + i%2*absent })
	nibbles, before := build.YMM(), build.YMM()
	build.VBROADCASTI128(masks, nibbles)
	build.VPSHUFB(halves, nibbles, nibbles)
	build.VPSLLW(operand.U8(4), nibbles, before)
	build.VPOR(before, nibbles, nibbles)
	build.VPAND(lowNibbles(), nibbles, nibbles)
	lookUp := func(table operand.Mem, dst reg.VecVirtual) {
		loaded, ok := s.kept[table.Symbol.Name]
		if !ok {
			loaded = dst
			build.VMOVDQU(table, dst)
		}
		build.VPSHUFB(nibbles, loaded, dst)
	}
	// The product adds up the counts of the nibbles before each, among its four.
	lookUp(nibbleCounts(), before)
	build.VPMULLD(table("earlierBytes", func(i int) int { return min(i%4, 1) }), before, before)
	ranks := registers(4, build.YMM)
	for bit, rank := range ranks {
		lookUp(ranksOfBit(bit), rank)
		build.VPADDB(before, rank, rank)
	}
	pairs, shuffles := registers(4, build.YMM), registers(4, build.YMM)
	for i := range 2 {
		build.VPUNPCKLBW(ranks[2*i+1], ranks[2*i], pairs[i])
		build.VPUNPCKHBW(ranks[2*i+1], ranks[2*i], pairs[2+i])
	}
	for i := 0; i < 4; i += 2 {
		build.VPUNPCKLWD(pairs[i+1], pairs[i], shuffles[i])
		build.VPUNPCKHWD(pairs[i+1], pairs[i], shuffles[i+1])
	}
	return shuffles
}

// packedPass applies a packed step to a whole accumulator in memory, which leaves
// the registers to the tables. Each turn prefetches two lines, a stride further on.
func packedPass() {
	const turnBytes = 4 * halfLine
	function("packedPassAVX2", "func(dst, src *byte, step *uint64, size int, ahead, stride uintptr)")
	dst, src, step, end, ahead, stride := param("dst"), param("src"), param("step"), param("size"), param("ahead"), param("stride")
	masks, bytes, v := build.GP64(), build.GP64(), new(avx2)
	build.MOVQ(at(step, stepOperand), masks)
	build.LEAQ(at(masks, packedHeader), bytes)
	build.SUBQ(bytes, at(step, stepConsumed))
	build.ADDQ(dst, end)
	v.keepTables()
	for op := opAnd; op < opStore; op++ {
		build.CMPQ(at(step, 0), operand.U8(2*op+1))
		build.JE(to(fmt.Sprint("op", op)))
	}
	for op := range opStore {
		build.Label(fmt.Sprint("op", op))
		build.PREFETCHT1(at(ahead, 0))
		build.PREFETCHT1(at(ahead, lineBytes))
		for offset := 0; offset < turnBytes; offset += halfLine {
			x, acc := build.YMM(), at(src, offset)
			v.expand(at(masks, offset/8), bytes, x)
			switch op {
			case opLoad:
			case opAndNot:
				v.combine(opNotAnd, acc, x, x)
			case opNotAnd:
				v.combine(opNotAnd, x, loadedYMM(acc), x)
			default:
				v.combine(op, acc, x, x)
			}
			build.VMOVDQU(x, at(dst, offset))
		}
		build.ADDQ(stride, ahead)
		build.ADDQ(operand.U8(turnBytes/8), masks)
		build.ADDQ(operand.U32(turnBytes), src)
		build.ADDQ(operand.U32(turnBytes), dst)
		build.CMPQ(dst, end)
		build.JB(to(fmt.Sprint("op", op)))
		build.JMP(to("done"))
	}
	build.Label("done")
	build.ADDQ(bytes, at(step, stepConsumed))
	build.VZEROUPPER()
	build.RET()
}
