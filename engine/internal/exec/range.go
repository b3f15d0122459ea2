package exec

import (
	"sync"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/index"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// maxMended is how many users of a chunk take about as long to mend as a whole
// number takes to scan.
const maxMended = 1 << 17

var chunkSets = sync.Pool{New: func() any { return new(index.Set) }}

// countByIndex counts the current chunk of a plan that has a Range. It declines
// if the chunk is not indexed, or the rounding is far worse than was estimated.
func (w *worker) countByIndex(p *plan.Plan, indexes *index.Cache) (count int, ok bool) {
	r := p.Range
	if w.survey(r.Others).mask == 0 {
		return 0, false
	}
	chunk, changed := indexes.Find(&r.Source, w.chunk, int(w.survey(r.Present).users))
	if chunk == nil {
		return 0, false
	}
	if r.Alone && len(changed) == 0 {
		w.use(IndexKernel)
		for _, s := range r.Exact {
			count += s.Weight * len(chunk.Between(s.Low, s.End))
		}
		return count + r.Base*int(w.survey(r.Others).users), true
	}

	mends, mended := make([][]index.Entry, 0, 8), 0
	for i, s := range r.Mends {
		mends = append(mends, chunk.Between(s.Low, s.End))
		mended += len(mends[i])
	}
	if mended > maxMended {
		return 0, false
	}
	w.use(IndexKernel)
	others := chunkSets.Get().(*index.Set)
	defer chunkSets.Put(others)
	count = w.scanRough(r, others)
	for _, position := range changed {
		others.Remove(position)
	}
	for i, s := range r.Mends {
		count += s.Weight * others.Count(mends[i])
	}
	return count + w.countAmong(changed, p.Counting.Node) - w.countAmong(changed, r.Rough), true
}

// scanRough counts a range's Rough and writes out its Others, in one pass.
func (w *worker) scanRough(r *plan.Range, dst *index.Set) (count int) {
	others, rough := w.prepare(r.Others), w.prepare(r.Rough)
	uniform := others.uniform && (rough.mask == 0 || rough.uniform)
	for i := range dst {
		if others.mask>>i&1 == 0 {
			clear(dst[i][:])
			continue
		}
		isRough := rough.mask>>i&1 == 1
		last := w.scan(i, uniform, nil, func() {
			w.apply(kernel.Load, r.Others)
			if w.program.add(kernel.StoredStep(kernel.Store, &dst[i])); isRough {
				w.apply(kernel.Load, r.Rough)
			}
		})
		if isRough {
			count += last
		}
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
