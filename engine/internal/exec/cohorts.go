package exec

import (
	"context"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// cohorts crosses who started in each period with who returned in each.
type cohorts struct {
	*matrix
	sizes     []uint64
	firstOnly bool
}

func (c *cohorts) take(f *frame) {
	segment, size := f.dense(0)
	if segment == nil {
		return
	}
	whole, few := size == kernel.BlockBits && !c.firstOnly, false
	left := f.buffer() // who of the segment is in no cohort yet
	for row := range c.sizes {
		o := f.operand(1+row, row, false)
		if o.count > 0 && (!whole || o.count <= fewUsers) {
			users := f.buffer()
			steps := append(make([]kernel.Step, 0, 6), o.load, kernel.DenseStep(kernel.And, segment), kernel.DenseStep(kernel.Store, users))
			if c.firstOnly {
				steps = append(steps, kernel.DenseStep(kernel.Xor, segment), kernel.DenseStep(kernel.Store, left), kernel.DenseStep(kernel.Load, users))
				segment = left
			}
			o = denseOperand(row, users, kernel.Run(steps, kernel.BlockTiles))
		}
		if o.count > 0 {
			c.rows, c.sizes[row], few = append(c.rows, o), c.sizes[row]+uint64(o.count), few || o.count <= fewUsers
		}
	}
	next := 0 // the first column that has not been read
	for _, row := range c.rows {
		from, to := c.band(row.index)
		for next = max(next, from); next < to; next++ {
			if o := f.operand(1+len(c.sizes)+next, next, few); o.count > 0 {
				c.columns = append(c.columns, o)
			}
		}
	}
	c.add()
}

// operand returns a root's users. Unless they must be dense, it leaves them as
// they are stored if the kernel can read that.
func (f *frame) operand(root, index int, dense bool) operand {
	if n := f.plan.Roots[root]; !dense && n.Op == plan.Leaf {
		var b bitmap.Block
		f.view(root, &b)
		if load, direct := b.Step(kernel.Load); direct {
			return operand{index: index, count: b.Count(), load: load}
		}
	}
	users, count := f.dense(root)
	return denseOperand(index, users, count)
}

// Cohorts takes as roots a segment, who started in each of so many periods, and
// who returned in those and in the periods after. It gives each cohort's size
// within the segment, and how many of it returned in up to so many periods from
// its own on. With firstOnly, a user is only in their earliest cohort.
func (x *Executor) Cohorts(ctx context.Context, p *plan.Shared, rows, periods int, firstOnly bool) (sizes []uint64, returned [][]uint64, err error) {
	width := len(p.Roots) - 1 - rows
	band := func(row int) (int, int) { return row, min(row+periods, width) }
	parts, err := sweep(ctx, x, p, anyCrew, func() *cohorts {
		return &cohorts{newMatrix(rows, band), make([]uint64, rows), firstOnly}
	})
	for row := range rows {
		from, to := band(row)
		returned = append(returned, make([]uint64, to-from))
	}
	for _, c := range parts {
		c.addTo(func(row int) []uint64 { return returned[row] })
	}
	return merged(parts, func(c *cohorts) []uint64 { return c.sizes }), returned, err
}
