//go:build !amd64

package kernel

// Only amd64 has assembly for these. NEON cannot scatter, and it would spend as
// many vector operations on pairs counted together as on pairs counted in turn.

func scatter(d *Dense, lists [][]uint16) { scatterPortable(d, lists) }

func countPairs(rows, columns []*Dense, counts *PairCounts) { countPairsInTurn(rows, columns, counts) }

func countProducts(a, b *Dense, digits *[ProductDigits]*Dense, counts *ProductCounts) {
	countProductsInTurn(a, b, digits, counts)
}

func matchesQuickly() bool { return false }

func match(sorted []uint16, runs int, offsets []uint16, hits *byte) int {
	return matchPortable(sorted, runs, offsets, hits)
}

func sieve(dst, offsets []uint16, hits []byte, unwanted int) int {
	return sievePortable(dst, offsets, hits, unwanted)
}
