// Command gen writes the kernel package's amd64 assembly.
package main

import (
	"encoding/binary"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These mirror the kernel package, whose tests fail if they drift.
const (
	blockBytes   = 8192
	packedHeader = 1056
	lineBytes    = 64
)

func main() {
	run("runWideAVX512", &avx512{lines: 16}, 3072, everyForm)
	run("runNarrowAVX512", &avx512{lines: 4}, 2048, everyForm)
	run("runAVX2", &avx2{}, 0, onlyDense)
	runPart("runPartAVX2", &avx2{})
	packedPass()
	tally("tallyAVX512", &avx512{lines: 16})
	tally("tallyAVX2", &avx2{})
	pairs("pairsAVX512", &avx512{})
	pairs("pairsAVX2", &avx2{})
	products()
	transpose()
	transposeBySwaps()
	deal()
	countPile()
	thin()
	thinByDeposit()
	addBytes()
	markSuspects()
	total()
	fullAdd()
	hashEndings()
	pack()
	packByTable()
	shape()
	shapeByWords()
	unite("uniteAVX512", &avx512{lines: 8}, 8)
	unite("uniteAVX2", &avx2{}, 4)
	extract()
	extractByLevels()
	scatter()
	scatterStaged()
	fill()
	overlap()
	match()
	matchByOne()
	sieve()
	countHeld()
	lines()
	linesByBit()
	prefetchOffsets()
	prefetchLines()
	build.Generate()
}

// function starts a routine that keeps none of the pointers it is given.
func function(name, signature string) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
}

func param(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

func sliceParam(name string) (base, length reg.Register) {
	return build.Load(build.Param(name).Base(), build.GP64()), build.Load(build.Param(name).Len(), build.GP64())
}

func zeroed() reg.GPVirtual {
	r := build.GP64()
	build.XORQ(r, r)
	return r
}

func at(base reg.Register, displacement int) operand.Mem {
	return operand.Mem{Base: base, Disp: displacement}
}

func indexed(base, index reg.Register, scale uint8) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: scale}
}

func to(label string) operand.LabelRef { return operand.LabelRef(label) }

// table declares 64 constant bytes.
func table(name string, value func(i int) int) operand.Mem { return longTable(name, lineBytes, value) }

var tables = map[string]operand.Mem{}

// longTable declares constant bytes, unless that name has been declared.
func longTable(name string, size int, value func(i int) int) operand.Mem {
	if global, ok := tables[name]; ok {
		return global
	}
	tables[name] = build.GLOBL(name, build.RODATA|build.NOPTR)
	for start := 0; start < size; start += 8 {
		var word [8]byte
		for i := range word {
			word[i] = byte(value(start + i))
		}
		build.DATA(start, operand.U64(binary.LittleEndian.Uint64(word[:])))
	}
	return tables[name]
}
