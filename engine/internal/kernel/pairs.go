package kernel

// PairSide is how many rows, and how many columns, CountPairs takes at once.
const PairSide = 4

// PairCounts has, at i*PairSide+j, how many offsets row i and column j share.
type PairCounts = [PairSide * PairSide]uint64

// CountPairs crosses up to PairSide rows with up to PairSide columns.
// The other counts are left with no meaning.
func CountPairs(rows, columns []*Dense, counts *PairCounts) { countPairs(rows, columns, counts) }

func countPairsInTurn(rows, columns []*Dense, counts *PairCounts) {
	for i, row := range rows {
		for j, column := range columns {
			steps := [...]Step{DenseStep(Load, row), DenseStep(And, column)}
			counts[i*PairSide+j] = uint64(Run(steps[:], BlockTiles))
		}
	}
}
