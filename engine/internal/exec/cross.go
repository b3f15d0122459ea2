package exec

import (
	"context"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// crossing has the first roots as rows, and the others as columns.
type crossing struct {
	*matrix
	sizes []uint64 // of the rows
}

func (c crossing) take(f *frame) {
	for row := range c.sizes {
		users, count := f.dense(row)
		c.rows = appendOperand(c.rows, row, users, count)
		c.sizes[row] += uint64(count)
	}
	for column := 0; column < c.width && len(c.rows) > 0; column++ {
		users, count := f.dense(len(c.sizes) + column)
		c.columns = appendOperand(c.columns, column, users, count)
	}
	c.add()
}

// Cross takes that many of the first roots as rows and the others as columns.
// It returns each row's size, and how many users it shares with each column in
// its band.
func (x *Executor) Cross(ctx context.Context, p *plan.Shared, rows int, band func(row int) (from, to int)) (sizes []uint64, shared [][]uint64, err error) {
	width := len(p.Roots) - rows
	parts, err := sweep(ctx, x, p, anySinks, func() crossing { return crossing{newMatrix(rows, width, band), make([]uint64, rows)} })
	counts := merged(parts, func(c crossing) []uint64 { return c.counts })
	for row := range rows {
		from, to := band(row)
		shared = append(shared, counts[row*width:][from:to])
	}
	return merged(parts, func(c crossing) []uint64 { return c.sizes }), shared, err
}

// overlapping crosses the roots with themselves, and with one more column: the
// users who are in two or more of them.
type overlapping struct {
	*matrix
	sizes []uint64 // of the roots, and then of their union
	steps []kernel.Step
}

func (o *overlapping) take(f *frame) {
	n := o.width - 1
	for root := range n {
		users, count := f.dense(root)
		o.rows = appendOperand(o.rows, root, users, count)
		o.sizes[root] += uint64(count)
	}
	if len(o.rows) < 2 {
		for _, row := range o.rows {
			o.sizes[n] += uint64(row.count)
		}
		o.rows = o.rows[:0]
		return
	}
	once, twice := o.rows[0].users, f.buffer()
	union, steps := f.buffer(), o.steps[:0]
	for i, row := range o.rows[1:] {
		if i == 0 {
			steps = append(steps, kernel.DenseStep(kernel.Load, once))
		}
		if steps = append(steps, kernel.DenseStep(kernel.And, row.users)); i > 0 {
			steps = append(steps, kernel.DenseStep(kernel.Or, twice))
		}
		steps = append(steps, kernel.DenseStep(kernel.Store, twice),
			kernel.DenseStep(kernel.Load, once), kernel.DenseStep(kernel.Or, row.users), kernel.DenseStep(kernel.Store, union))
		once = union
	}
	o.sizes[n] += uint64(kernel.Run(steps, kernel.BlockTiles))
	o.steps, o.columns = steps, append(append(o.columns, o.rows...), operand{index: n, users: twice})
	o.add()
}

// Overlap returns how many users each root shares with each, itself included,
// how many are in each alone, and how many in any.
func (x *Executor) Overlap(ctx context.Context, p *plan.Shared) (shared [][]uint64, alone []uint64, union uint64, err error) {
	n := len(p.Roots)
	parts, err := sweep(ctx, x, p, anySinks, func() *overlapping {
		return &overlapping{matrix: newMatrix(n, n+1, func(row int) (int, int) { return row + 1, n + 1 }), sizes: make([]uint64, n+1)}
	})
	sizes := merged(parts, func(o *overlapping) []uint64 { return o.sizes })
	shared = slices.Collect(slices.Chunk(merged(parts, func(o *overlapping) []uint64 { return o.counts }), n+1))
	for i, row := range shared {
		for j := range i {
			row[j] = shared[j][i]
		}
		row[i], shared[i], alone = sizes[i], row[:n], append(alone, sizes[i]-row[n])
	}
	return shared, alone, sizes[n], err
}

// sifting tests every root against the first. It holds on to none of the
// others, so they may be very many.
type sifting struct {
	inside, all []uint64
	offsets     []uint16
}

func (s *sifting) take(f *frame) {
	sieve, _ := f.dense(0)
	scratch := f.buffer()
	var b bitmap.Block
	for _, r := range f.roots {
		f.view(int(r), &b)
		if s.all[r] += uint64(b.Count()); sieve == nil || b.Count() == 0 {
			continue
		}
		load, direct := b.Step(kernel.Load)
		switch {
		case direct:
		case b.Count() <= kernel.BlockBytes/8:
			s.offsets = b.AppendOffsets(s.offsets[:0], scratch)
			s.inside[r] += countHits(sieve, s.offsets)
			continue
		default:
			b.CopyTo(scratch)
			load = kernel.DenseStep(kernel.Load, scratch)
		}
		steps := [...]kernel.Step{load, kernel.DenseStep(kernel.And, sieve)}
		s.inside[r] += uint64(kernel.Run(steps[:], kernel.BlockTiles))
	}
}

// Sift returns how many of each root's users are inside the first root, and
// how many it has in all.
func (x *Executor) Sift(ctx context.Context, p *plan.Shared) (inside, all []uint64, err error) {
	parts, err := sweep(ctx, x, p, anySinks, func() *sifting {
		return &sifting{inside: make([]uint64, len(p.Roots)), all: make([]uint64, len(p.Roots))}
	})
	return merged(parts, func(s *sifting) []uint64 { return s.inside }), merged(parts, func(s *sifting) []uint64 { return s.all }), err
}
