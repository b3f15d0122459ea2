package kernel

// PairSide is how many rows, and how many columns, CountPairs takes at once.
const PairSide = 4

// CountPairs sets counts[i*PairSide+j] to how many offsets rows[i] and
// columns[j] share. Each has from 1 to PairSide blocks, and the other counts
// are left with no meaning.
func CountPairs(rows, columns []*Dense, counts *[PairSide * PairSide]uint64) {
	for i, row := range rows {
		for j, column := range columns {
			steps := [...]Step{DenseStep(Load, row), DenseStep(And, column)}
			counts[i*PairSide+j] = uint64(Run(steps[:], BlockTiles))
		}
	}
}
