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
	blocks []*kernel.Dense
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
	o.blocks = o.blocks[:0]
	for _, row := range o.rows {
		o.blocks = append(o.blocks, row.users)
	}
	twice := f.buffer()
	o.sizes[n] += uint64(kernel.Unite(o.blocks, twice))
	o.columns = append(append(o.columns, o.rows...), denseOperand(n, twice, 0))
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
