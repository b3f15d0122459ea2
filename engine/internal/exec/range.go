package exec

import (
	"slices"
	"sync"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/index"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// maxIndexWork is how many entries of an index take about as long to look up as
// a chunk of a whole number takes to scan.
const maxIndexWork = 1 << 17

var chunkSets = sync.Pool{New: func() any { return new(index.Set) }}

// countByIndex counts the current chunk of a plan that has a Range. It declines
// if the chunk is not indexed, or the range takes far more work than was estimated.
func (w *worker) countByIndex(p *plan.Plan, indexes *index.Cache) (count int, ok bool) {
	r := p.Range
	if w.survey(r.Others).mask == 0 {
		return 0, false
	}
	chunk, changed := indexes.Find(&r.Source, w.chunk, int(w.survey(r.Present).users))
	if chunk == nil {
		return 0, false
	}
	parts, inside, work := make([]index.Slice, 0, 4), 0, 0
	for edges := range slices.Chunk(r.Edges, 2) {
		part := chunk.Between(edges[0], edges[1])
		parts, inside, work = append(parts, part), inside+part.Len(), work+part.Work()
	}
	all := int(w.survey(r.Others).users)
	if !r.Alone || len(changed) > 0 {
		if work > maxIndexWork {
			return 0, false
		}
		others := chunkSets.Get().(*index.Set)
		defer chunkSets.Put(others)
		all, inside = w.writeOut(r.Others, others), 0
		for _, position := range changed {
			all -= kernel.OneIf[int](others.Remove(position))
		}
		for _, part := range parts {
			inside += part.Among(others)
		}
	}
	if w.use(IndexKernel); r.Negated {
		inside = all - inside
	}
	return inside + w.countAmong(changed, p.Counting.Node), true
}

// writeOut stores a node's users in the current chunk, and returns how many they are.
func (w *worker) writeOut(n *plan.Node, dst *index.Set) (count int) {
	s := w.prepare(n)
	for i := range dst {
		if s.mask>>i&1 == 0 {
			clear(dst[i][:])
			continue
		}
		count += w.scan(i, s.uniform, nil, func() {
			w.apply(kernel.Load, n)
			w.program.add(kernel.StoredStep(kernel.Store, &dst[i]))
		})
	}
	return count
}

// countAmong returns how many of some ascending positions in the chunk a node holds.
func (w *worker) countAmong(positions []uint64, n *plan.Node) int {
	if len(positions) == 0 || w.survey(n).mask == 0 {
		return 0
	}
	var candidates list
	for i := range candidates {
		candidates[i] = int32(len(w.lists))
		for ; len(positions) > 0 && int(bitmap.Key(positions[0])%bitmap.ChunkBlocks) == i; positions = positions[1:] {
			w.lists = append(w.lists, uint16(positions[0]))
		}
	}
	w.narrow(&candidates, []input{{Node: n}})
	return candidates.len()
}
