package kernel

// TallyStep ends one of the programs given to Tally.
func TallyStep() Step { return Step{code: uint64(tallyOp) * 2} }

// Tallied returns how many bits a TallyStep has counted in all.
func (s *Step) Tallied() uint64 { return s.consumed }

// Tally runs programs that lie end to end, each from a Load to a TallyStep, on
// a block. Their operands must be dense, and should be in the cache. All run on
// one tile before any runs on the next, so what they share stays in L1.
func Tally(steps []Step) { tally(steps) }

func tallyInTurn(steps []Step) {
	start := 0
	for i := range steps {
		if Op(steps[i].code/2) == tallyOp {
			steps[i].consumed += uint64(Run(steps[start:i], BlockTiles))
			start = i + 1
		}
	}
}

// Staggered is a dense block for a slice of them. Their tiles at one offset
// fall into different sets of the cache, where those of a []Dense would collide.
type Staggered struct {
	Dense
	_ [TileBytes]byte
}
