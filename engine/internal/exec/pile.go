package exec

import (
	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/plan"
)

// surveyPile lists the node's users in the current chunk, which also settles it.
func (w *worker) surveyPile(n *plan.Node, s *state) {
	if s.pile == nil {
		bitmaps := make([]*bitmap.Bitmap, len(n.Terms))
		for i, t := range n.Terms {
			bitmaps[i] = t.Bitmap
		}
		s.pile = bitmap.NewPile(bitmaps)
	}
	w.use(ScatterKernel)
	s.settled, s.listed, s.uniform = true, true, false
	s.next = s.pile.Seek(w.chunk)
	for i := range bitmap.ChunkBlocks {
		s.list[i] = int32(len(w.lists))
		if d := s.pile.Block(i); d != nil {
			w.lists, s.mask = d.AppendOffsets(w.lists, d.Count()), s.mask|1<<i
		}
	}
	s.list[bitmap.ChunkBlocks] = int32(len(w.lists))
	s.users = float64(s.list.len())
}
