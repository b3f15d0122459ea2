package kernel

import "sync"

// MaxRows is how many rows CountPairs takes at once.
const MaxRows = 32

// Operand is a row or a column for CountPairs. The generator in gen/ relies on
// its layout.
type Operand struct {
	Load Step
	// A pair is counted at the sum of its row's and its column's Place.
	Place int
	// A column meets the rows from First up to End, which are at least one.
	First, End int
}

// Lanes is a count in parts.
type Lanes [8]uint64

// Sum returns the count.
func (l *Lanes) Sum() (sum uint64) {
	for _, part := range l {
		sum += part
	}
	return sum
}

// CountPairs adds to counts how many offsets rows share with columns. So many of
// the operands are rows, and the others, of which there must be one, are columns.
func CountPairs(operands []Operand, rows int, counts []Lanes) { countPairs(operands, rows, counts) }

// spareRows has room for the rows and one column.
var spareRows = sync.Pool{New: func() any { return new([MaxRows + 1]Dense) }}

func countPairsInTurn(operands []Operand, rows int, counts []Lanes) {
	blocks := spareRows.Get().(*[MaxRows + 1]Dense)
	defer spareRows.Put(blocks)
	for i, o := range operands {
		block := &blocks[min(i, rows)]
		expand := [...]Step{o.Load, DenseStep(Store, block)}
		Run(expand[:], BlockTiles)
		for row := o.First; i >= rows && row < o.End; row++ {
			both := [...]Step{DenseStep(Load, &blocks[row]), DenseStep(And, block)}
			counts[operands[row].Place+o.Place][0] += uint64(Run(both[:], BlockTiles))
		}
	}
}
