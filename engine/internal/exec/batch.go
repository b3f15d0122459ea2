package exec

import (
	"context"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// Counts returns the count of each term of a plan for counts.
func (x *Executor) Counts(ctx context.Context, p *plan.Shared) ([]uint64, error) {
	rest := *p
	var b *board
	if x.strategy != AlwaysProbe {
		b, rest.Roots = newBoard(p)
	}
	parts, err := sweep(ctx, x, &rest, anyCrew, func() sizes { return make(sizes, len(p.Roots)) })
	counts := merged(parts, func(s sizes) []uint64 { return s })
	if b != nil && err == nil {
		err = x.run(ctx, &p.Plan, anyCrew, &boardJob{b, counts})
	}
	for i, c := range p.Countings {
		counts[i] = uint64(c.Base + c.Factor*int64(counts[i]))
	}
	return counts, err
}

// sizes adds up each root's users.
type sizes []uint64

func (s sizes) take(f *frame) {
	for _, r := range f.roots {
		s[r] += uint64(f.count(int(r)))
	}
}

// boardJob adds the sizes of a board's roots to those of the plan's.
type boardJob struct {
	*board
	sizes sizes
}

func (j *boardJob) work(c *crew) error {
	slots, cursors := make([]kernel.Staggered, j.slots), make([]bitmap.Cursor, len(j.leaves))
	steps := make([]kernel.Step, len(j.moves))
	for i, m := range j.moves {
		steps[i] = kernel.DenseStep(m.op, &slots[m.slot].Dense)
	}
	for _, r := range j.roots {
		steps[r.end] = kernel.TallyStep()
	}
	for i, leaf := range j.leaves {
		cursors[i].Reset(leaf.Bitmap)
	}
	err := c.each(func(chunk uint32) uint32 {
		mask, next := uint16(0), uint32(bitmap.NoChunk)
		for i := range cursors {
			cursors[i].Seek(chunk)
			if mask, next = mask|cursors[i].Mask, min(next, cursors[i].Next); cursors[i].Mask != 0 {
				cursors[i].ReadAhead()
			}
		}
		var b bitmap.Block
		for block := range blocksOf(mask) {
			for i, leaf := range j.leaves {
				cursors[i].Block(block, &b)
				b.CopyTo(&slots[j.slotOf[leaf]].Dense)
			}
			kernel.Tally(steps)
		}
		return next
	})
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, r := range j.roots {
		j.sizes[r.number] += steps[r.end].Tallied()
	}
	return err
}
