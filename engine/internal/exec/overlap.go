package exec

import (
	"context"
	"slices"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// overlapping crosses the roots with themselves, and with one more column: the
// users who are in two or more of them.
type overlapping struct {
	*matrix
	sizes  []uint64 // of the roots, and then of their union
	steps  []kernel.Step
	unions []*kernel.Dense // of the first rows
}

func (o *overlapping) take(f *frame) {
	n := len(o.places)
	for root := range n {
		if users, count := f.dense(root); users != nil {
			o.rows, o.sizes[root] = append(o.rows, denseOperand(root, users, count)), o.sizes[root]+uint64(count)
		}
	}
	if len(o.rows) < 2 {
		for _, row := range o.rows {
			o.sizes[n] += uint64(row.count)
		}
		o.rows = o.rows[:0]
		return
	}
	// Who is in two of the first i+1 roots was in one of the first i, and either
	// in two of those or in the next.
	first, twice := o.rows[0].users, f.buffer()
	steps := o.steps[:0]
	steps = append(steps, kernel.DenseStep(kernel.Load, first))
	o.unions = append(o.unions[:0], first)
	for _, row := range o.rows[1 : len(o.rows)-1] {
		o.unions = append(o.unions, f.buffer())
		steps = append(steps, kernel.DenseStep(kernel.Or, row.users), kernel.DenseStep(kernel.Store, o.unions[len(o.unions)-1]))
	}
	op := kernel.Load
	for i, row := range o.rows[1:] {
		steps, op = append(steps, kernel.DenseStep(op, row.users), kernel.DenseStep(kernel.And, o.unions[i])), kernel.Or
	}
	steps = append(steps, kernel.DenseStep(kernel.Store, twice),
		kernel.DenseStep(kernel.Load, o.unions[len(o.unions)-1]), kernel.DenseStep(kernel.Or, o.rows[len(o.rows)-1].users))
	o.sizes[n] += uint64(kernel.Run(steps, kernel.BlockTiles))
	o.steps, o.columns = steps, append(append(o.columns, o.rows...), denseOperand(n, twice, 0))
	o.add()
}

// Overlap returns how many users each root shares with each, itself included,
// how many are in each alone, and how many in any.
func (x *Executor) Overlap(ctx context.Context, p *plan.Shared) (shared [][]uint64, alone []uint64, union uint64, err error) {
	n := len(p.Roots)
	parts, err := sweep(ctx, x, p, anyCrew, func() *overlapping {
		return &overlapping{matrix: newMatrix(n, func(row int) (int, int) { return row + 1, n + 1 }), sizes: make([]uint64, n+1)}
	})
	sizes := merged(parts, func(o *overlapping) []uint64 { return o.sizes })
	shared = slices.Collect(slices.Chunk(make([]uint64, n*(n+1)), n+1))
	for _, o := range parts {
		o.addTo(func(row int) []uint64 { return shared[row][row+1:] })
	}
	for i, row := range shared {
		for j := range i {
			row[j] = shared[j][i]
		}
		row[i], shared[i], alone = sizes[i], row[:n], append(alone, sizes[i]-row[n])
	}
	return shared, alone, sizes[n], err
}
