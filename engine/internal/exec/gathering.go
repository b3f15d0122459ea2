package exec

import (
	"context"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// gathering writes out every root. They run as one program, so the digits of a
// sum are added up once.
type gathering struct {
	blocks   []kernel.Dense
	builders []*bitmap.Builder
}

func (g *gathering) take(f *frame) {
	w := f.w
	w.scan(f.block, false, nil, func() {
		for _, r := range f.roots {
			w.apply(kernel.Load, f.plan.Roots[r])
			w.program.add(kernel.DenseStep(kernel.Store, &g.blocks[r]))
		}
	})
	for _, r := range f.roots {
		if b := bitmap.DenseBlock(&g.blocks[r], g.blocks[r].Count()); b.Count() > 0 {
			g.builders[r].Add(w.chunk*bitmap.ChunkBlocks+uint32(f.block), &b)
		}
	}
}

// Bitmaps returns each root's users as a bitmap.
func (x *Executor) Bitmaps(ctx context.Context, p *plan.Shared) ([]*bitmap.Bitmap, error) {
	parts, err := sweep(ctx, x, p, anyCrew, func() *gathering {
		g := &gathering{blocks: make([]kernel.Dense, len(p.Roots))}
		for range p.Roots {
			g.builders = append(g.builders, bitmap.NewBuilder(bitmap.AutoLayout))
		}
		return g
	})
	if err != nil {
		return nil, err
	}
	bitmaps := make([]*bitmap.Bitmap, len(p.Roots))
	for r := range bitmaps {
		bitmaps[r] = bitmap.Empty
		for _, part := range parts {
			bitmaps[r] = bitmaps[r].Union(part.builders[r].Bitmap())
		}
	}
	return bitmaps, nil
}
