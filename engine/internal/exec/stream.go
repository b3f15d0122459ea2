package exec

import (
	"context"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/plan"
)

// Blocks yields the plan's blocks that are not empty, in order from a key on,
// until yield returns false. A block is valid only during the call.
func (x *Executor) Blocks(ctx context.Context, p *plan.Plan, from uint32, yield func(key uint32, b *bitmap.Block) bool) error {
	return x.newWorker(p).stream(ctx, p, from, yield)
}

// Glance is Blocks for one pass over everything. The inputs that it has to load
// share a little memory, and displace nothing.
func (x *Executor) Glance(ctx context.Context, p *plan.Plan, from uint32, yield func(key uint32, b *bitmap.Block) bool) error {
	w := x.newWorker(p)
	w.glancing = true
	return w.stream(ctx, p, from, yield)
}

func (w *worker) stream(ctx context.Context, p *plan.Plan, from uint32, yield func(key uint32, b *bitmap.Block) bool) error {
	var b bitmap.Block
chunks:
	for chunk := from / bitmap.ChunkBlocks; chunk < p.EndChunk; {
		if err := ctx.Err(); err != nil {
			return err
		}
		w.begin(chunk)
		s := w.prepare(p.Root)
		for i := range blocksOf(s.mask) {
			key := chunk*bitmap.ChunkBlocks + uint32(i)
			if key < from {
				continue
			}
			if w.evaluate(p.Root, i, true, &b); b.Count() > 0 && !yield(key, &b) {
				break chunks
			}
		}
		chunk = s.next
	}
	w.release()
	return nil
}

// Bitmap returns the plan's users as a bitmap.
func (x *Executor) Bitmap(ctx context.Context, p *plan.Plan) (*bitmap.Bitmap, error) {
	if p.Root.Op == plan.Leaf {
		return p.Root.Bitmap, nil
	}
	out := bitmap.NewBuilder(bitmap.AutoLayout)
	err := x.Blocks(ctx, p, 0, func(key uint32, b *bitmap.Block) bool {
		out.Add(key, b)
		return true
	})
	return out.Bitmap(), err
}

// Contains reports, for each of the ascending distinct positions, whether the
// plan holds it. It only probes.
func (x *Executor) Contains(ctx context.Context, p *plan.Plan, positions []uint64) ([]bool, error) {
	found := make([]bool, 0, len(positions))
	w := x.newWorker(p)
	for surveyed := 0; len(positions) > 0; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		chunk := bitmap.Key(positions[0]) / bitmap.ChunkBlocks
		if len(found) == 0 || chunk != w.chunk {
			w.begin(chunk)
			w.survey(p.Root)
			surveyed = len(w.lists)
		}
		candidates := list{int32(surveyed)}
		w.lists = w.lists[:surveyed]
		for i := range uint32(bitmap.ChunkBlocks) {
			for len(positions) > 0 && len(w.lists)-surveyed < maxCandidates && bitmap.Key(positions[0]) == chunk*bitmap.ChunkBlocks+i {
				w.lists, positions = append(w.lists, uint16(positions[0])), positions[1:]
			}
			candidates[i+1] = int32(len(w.lists))
		}
		for _, hit := range w.test(p.Root, &candidates) {
			found = append(found, hit&1 == 1)
		}
	}
	w.release()
	return found, nil
}
