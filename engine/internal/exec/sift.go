package exec

import (
	"context"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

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
	parts, err := sweep(ctx, x, p, anyCrew, func() *sifting {
		return &sifting{inside: make([]uint64, len(p.Roots)), all: make([]uint64, len(p.Roots))}
	})
	return merged(parts, func(s *sifting) []uint64 { return s.inside }), merged(parts, func(s *sifting) []uint64 { return s.all }), err
}
