//go:build !amd64

package kernel

// Only amd64 has assembly for these. NEON cannot scatter or compress, and it
// would spend as many vector operations on pairs counted together as in turn.

func scatter(d *Dense, lists [][]uint16) { scatterPortable(d, lists) }

func fill(d *Dense, runs []uint16) { fillPortable(d, runs) }

func tally(steps []Step) { tallyInTurn(steps) }

func overlap(few, many []uint16) int { return overlapPortable(few, many) }

func countPairs(operands []Operand, rows int, counts []Lanes) {
	countPairsInTurn(operands, rows, counts)
}

func countProducts(users *Dense, digits *[ProductDigits]*Dense, counts *ProductCounts) {
	countProductsInTurn(users, digits, counts)
}

func transpose(dst []byte, users *Dense, digits *[ByteDigits]*Dense) int {
	return transposePortable(dst, users, digits)
}

func histogram(counts *[256]uint64, numbers []byte) { histogramPortable(counts, numbers) }

func thin(d *Dense, offsets []uint16, passes []byte) { thinPortable(d, offsets, passes) }

func total(loads []Step, digits []*Dense, tiles int) { totalByAdders(loads, digits, tiles) }

func finishEndings(e *ending, buckets, offsets []uint16, shift uint16) {
	finishEndingsPortable(e, buckets, offsets, shift)
}

func matchesQuickly() bool { return false }

func match(sorted []uint16, runs int, offsets []uint16, hits *byte) int {
	return matchPortable(sorted, runs, offsets, hits)
}

func sieve(dst, offsets []uint16, hits []byte, unwanted int) int {
	return sievePortable(dst, offsets, hits, unwanted)
}

func shape(d *Dense) Shape { return shapePortable(d) }

func unite(blocks []*Dense, twice *Dense) int { return uniteInSteps(blocks, twice) }

func perform(steps []Step, size int) { run(steps, size) }

func fullAdd(sum, carry, a, b, c *Dense, size int) { fullAddInSteps(sum, carry, a, b, c, size) }

func addBytes(numbers []uint64, bytes []byte, low int) { addBytesPortable(numbers, bytes, low) }

func (n *Needle) mark(marks []uint32, text []byte) { n.markPortable(marks, text) }

func countHeld(c *Chunk, places []uint32) int { return countHeldPortable(c, places) }
