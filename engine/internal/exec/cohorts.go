package exec

import (
	"context"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// cohorts goes down a retention table a few rows at a time, and holds only the
// columns that those need. A whole table's blocks would not fit the cache.
type cohorts struct {
	*matrix
	sizes     []uint64
	periods   int
	firstOnly bool
	ring      []*kernel.Dense // column i lies at i modulo the length
	window    []operand
}

func (c *cohorts) take(f *frame) {
	segment, _ := f.dense(0)
	if segment == nil {
		return
	}
	c.ring, c.window = c.ring[:0], c.window[:0]
	for range min(c.width, c.periods+kernel.PairSide) {
		c.ring = append(c.ring, f.buffer())
	}
	var rows [kernel.PairSide]*kernel.Dense
	for i := range rows {
		rows[i] = f.buffer()
	}
	left, next := f.buffer(), 0 // next is the first column that has not been read
	var b bitmap.Block
	for top := 0; top < len(c.sizes); top += len(rows) {
		for row := top; row < min(top+len(rows), len(c.sizes)); row++ {
			if f.view(1+row, &b); b.Count() == 0 {
				continue
			}
			users := rows[row-top]
			load, direct := b.Step(kernel.Load)
			if !direct {
				b.CopyTo(users)
				load = kernel.DenseStep(kernel.Load, users)
			}
			all := [...]kernel.Step{load, kernel.DenseStep(kernel.And, segment), kernel.DenseStep(kernel.Store, users),
				kernel.DenseStep(kernel.Xor, segment), kernel.DenseStep(kernel.Store, left), kernel.DenseStep(kernel.Load, users)}
			steps := all[:3]
			if c.firstOnly {
				steps, segment = all[:], left
			}
			if count := kernel.Run(steps, kernel.BlockTiles); count > 0 {
				c.rows, c.sizes[row] = append(c.rows, operand{row, users, count}), c.sizes[row]+uint64(count)
			}
		}
		if len(c.rows) == 0 {
			continue
		}
		_, end := c.band(c.rows[len(c.rows)-1].index)
		for next = max(next, top); next < end; next++ {
			if f.view(1+len(c.sizes)+next, &b); b.Count() > 0 {
				b.CopyTo(c.ring[next%len(c.ring)])
				c.window = append(c.window, operand{next, c.ring[next%len(c.ring)], b.Count()})
			}
		}
		c.columns = append(c.columns, c.window...) // the band keeps the overwritten ones out
		c.add()
	}
}

// Cohorts takes as roots a segment, who started in each of so many periods, and
// who returned in those and in the periods after. It gives each cohort's size
// within the segment, and how many of it returned in up to so many periods from
// its own on. With firstOnly, a user is only in their earliest cohort.
func (x *Executor) Cohorts(ctx context.Context, p *plan.Shared, rows, periods int, firstOnly bool) (sizes []uint64, returned [][]uint64, err error) {
	width := len(p.Roots) - 1 - rows
	band := func(row int) (int, int) { return row, min(row+periods, width) }
	parts, err := sweep(ctx, x, p, anySinks, func() *cohorts {
		return &cohorts{matrix: newMatrix(rows, width, band), sizes: make([]uint64, rows), periods: periods, firstOnly: firstOnly}
	})
	counts := merged(parts, func(c *cohorts) []uint64 { return c.counts })
	for row := range rows {
		from, to := band(row)
		returned = append(returned, counts[row*width:][from:to])
	}
	return merged(parts, func(c *cohorts) []uint64 { return c.sizes }), returned, err
}
