//go:build !amd64

package kernel

func bestSet() int32 { return portable }

func run(steps []Step, size int) int         { return runPortable(steps, size) }
func pack(p Packed, d *Dense) int            { return packPortable(p, d) }
func extract(dst []uint16, d *Dense) int     { return extractPortable(dst, d) }
func scatter(d *Dense, lists [][]uint16)     { scatterPortable(d, lists) }
func prefetchOffsets([]byte, []uint16, uint) {}
func prefetchLines([]byte)                   {}

func countPairs(rows, columns []*Dense, counts *PairCounts) { countPairsInTurn(rows, columns, counts) }
