package kernel

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"
)

func bestSet() int32 {
	x := &cpu.X86
	switch {
	case !x.HasAVX2 || !x.HasBMI1 || !x.HasBMI2 || !x.HasPOPCNT:
		return portable
	case x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL &&
		x.HasAVX512VBMI && x.HasAVX512VBMI2 && x.HasAVX512GFNI && x.HasAVX512BITALG && x.HasAVX512VPOPCNTDQ:
		return avx512
	}
	return avx2
}

func run(steps []Step, size int) int {
	switch active.Load() {
	case avx512:
		if streamsDense(steps) {
			return runNarrowAVX512(&steps[0].code, len(steps), size)
		}
		return runWideAVX512(&steps[0].code, len(steps), size)
	case avx2:
		return runInPasses(steps, size, true)
	}
	return runPortable(steps, size)
}

// perform is run for a few steps whose count is not wanted.
func perform(steps []Step, size int) {
	if active.Load() == avx2 {
		runInPasses(steps, size, false)
	} else {
		run(steps, size)
	}
}

func fullAdd(sum, carry, a, b, c *Dense, size int) {
	if active.Load() == portable {
		fullAddInSteps(sum, carry, a, b, c, size)
	} else {
		fullAddAVX2(&sum[0], &carry[0], &a[0], &b[0], &c[0], size)
	}
}

func tally(steps []Step) {
	switch active.Load() {
	case avx512:
		tallyAVX512(&steps[0].code, len(steps), BlockBytes)
	case avx2:
		tallyAVX2(&steps[0].code, len(steps), BlockBytes)
	default:
		tallyInTurn(steps)
	}
}

// streamsDense reports whether steps mostly read a few stored dense blocks. Memory
// delivers those quickest when they take turns every few lines, while all other
// programs gain more from the fewer dispatches of a whole tile.
func streamsDense(steps []Step) bool {
	const few = 12
	if len(steps) > few {
		return false
	}
	stored := 0
	for i := range steps {
		if steps[i].code&1 == 0 && steps[i].length != 0 {
			stored++
		}
	}
	return 2*stored > len(steps)
}

func countPairs(operands []Operand, rows int, counts []Lanes) {
	set := active.Load()
	if set == portable {
		countPairsInTurn(operands, rows, counts)
		return
	}
	scratch := spareRows.Get().(*[MaxRows + 1]Dense)
	defer spareRows.Put(scratch)
	operands = slices.Grow(operands, 2) // it looks that far ahead
	first, columns, last := &operands[0].Load.code, &operands[rows].Load.code, &operands[len(operands)-1].Load.code
	if set == avx512 {
		pairsAVX512(first, columns, last, &scratch[0][0], (*[8]uint64)(&counts[0]))
	} else {
		pairsAVX2(first, columns, last, &scratch[0][0], (*[8]uint64)(&counts[0]))
	}
}

func countProducts(users *Dense, digits *[ProductDigits]*Dense, counts *ProductCounts) {
	if active.Load() != avx512 {
		countProductsInTurn(users, digits, counts)
		return
	}
	var blocks [ProductDigits + 1]*[BlockBytes]byte
	for i, block := range [...]*Dense{digits[0], digits[1], digits[2], digits[3], users} {
		blocks[i] = (*[BlockBytes]byte)(block)
	}
	productsAVX512(&blocks, counts)
}

func total(loads []Step, digits []*Dense, tiles int) {
	if active.Load() != avx512 {
		totalByAdders(loads, digits, tiles)
		return
	}
	var blocks [totalDigits]*[BlockBytes]byte
	for i, digit := range digits {
		blocks[i] = (*[BlockBytes]byte)(digit)
	}
	var steps [MaxAddends + 1]Step
	steps[copy(steps[:], loads)] = DenseStep(Load, Blank)
	totalAVX512(&steps[0].code, (len(loads)+1)&^1, tiles*TileBytes, &blocks)
}

func pack(p Packed, d *Dense) int {
	switch active.Load() {
	case avx512:
		return packAVX512(&p[0], &d[0])
	case avx2:
		return packAVX2(&p[0], &d[0])
	}
	return packPortable(p, d)
}

func extract(dst []uint16, d *Dense) int {
	switch active.Load() {
	case avx512:
		return extractAVX512(&dst[0], &d[0])
	case avx2:
		return extractAVX2(&dst[0], &d[0])
	}
	return extractPortable(dst, d)
}

func scatter(d *Dense, lists [][]uint16) {
	switch active.Load() {
	case avx512:
		scatterAVX512(&d[0], lists)
	case avx2:
		scatterAVX2(&d[0], lists)
	default:
		scatterPortable(d, lists)
	}
}

func fill(d *Dense, runs []uint16) {
	if Vectorized() && len(runs) > 1 {
		fillAVX2(&d[0], &runs[0], len(runs)/2)
		return
	}
	fillPortable(d, runs)
}

func overlap(few, many []uint16) int {
	if Vectorized() {
		return overlapAVX2(&few[0], len(few)/2, &many[0], len(many)/2)
	}
	return overlapPortable(few, many)
}

func matchesQuickly() bool { return active.Load() != portable }

func match(sorted []uint16, runs int, offsets []uint16, hits *byte) int {
	switch active.Load() {
	case avx512:
		return matchAVX512(sorted, offsets, hits, runs)
	case portable:
		return matchPortable(sorted, runs, offsets, hits)
	}
	var window [16]uint16 // the least that it takes. The last entry fills it up
	if len(sorted) < len(window) {
		for i := range window {
			window[i] = sorted[min(i, len(sorted)-1)]
		}
		sorted = window[:]
	}
	return matchAVX2(sorted, offsets, hits, runs)
}

func sieve(dst, offsets []uint16, hits []byte, unwanted int) int {
	if active.Load() == avx512 {
		return sieveAVX512(&dst[0], offsets, &hits[0], unwanted)
	}
	return sievePortable(dst, offsets, hits, unwanted)
}

func shape(d *Dense) (s Shape) {
	switch active.Load() {
	case avx512:
		s.Count, s.Runs, s.UsedBytes = shapeAVX512(&d[0])
	case avx2:
		s.Count, s.Runs, s.UsedBytes = shapeAVX2(&d[0])
	default:
		s = shapePortable(d)
	}
	return s
}

func unite(blocks []*Dense, twice *Dense) int {
	switch first := (**[BlockBytes]byte)(unsafe.Pointer(&blocks[0])); active.Load() {
	case avx512:
		return uniteAVX512(first, len(blocks), &twice[0])
	case avx2:
		return uniteAVX2(first, len(blocks), &twice[0])
	}
	return uniteInSteps(blocks, twice)
}

func (n *Needle) mark(marks []uint32, text []byte) {
	if active.Load() == portable {
		n.markPortable(marks, text)
	} else {
		markAVX2(marks, &text[0], &n.bytes[0])
	}
}

func countHeld(c *Chunk, places []uint32) (count int) {
	if whole := len(places) &^ 7; whole > 0 && Vectorized() {
		count, places = countHeldBMI(&c[0][0], places[:whole]), places[whole:]
	}
	return count + countHeldPortable(c, places)
}
