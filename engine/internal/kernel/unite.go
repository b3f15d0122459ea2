package kernel

// Unite returns how many offsets any of the blocks has, and stores those that two
// or more have in twice. There must be a block.
func Unite(blocks []*Dense, twice *Dense) int { return unite(blocks, twice) }

func uniteInSteps(blocks []*Dense, twice *Dense) int {
	clear(twice[:])
	spare := spareRows.Get().(*[MaxRows + 1]Dense)
	defer spareRows.Put(spare)
	before := &spare[0]
	// The accumulator is the union so far.
	steps := append(make([]Step, 0, 64), DenseStep(Load, blocks[0]))
	for _, d := range blocks[1:] {
		steps = append(steps, DenseStep(Store, before), DenseStep(And, d), DenseStep(Or, twice), DenseStep(Store, twice),
			DenseStep(Load, d), DenseStep(Or, before))
	}
	return Run(steps, BlockTiles)
}
