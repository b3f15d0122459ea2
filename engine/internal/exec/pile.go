package exec

import (
	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// maxPileChunks keeps a pile within 2 MiB.
const maxPileChunks = 16

// pile unites very many small bitmaps, several chunks at a time. Reaching one of
// them takes a chain of cache misses, and for one chunk would yield a user or two.
type pile struct {
	cursors    []bitmap.Cursor // its own, since they run ahead of the worker
	first, end uint32          // the chunks that it holds
	next       uint32          // from end on, the first chunk that has anyone
	masks      [maxPileChunks]uint16
	blocks     [maxPileChunks][bitmap.ChunkBlocks]*kernel.Dense
}

func newPile(n *plan.Node) *pile {
	p := &pile{cursors: make([]bitmap.Cursor, len(n.Terms))}
	for i, t := range n.Terms {
		p.cursors[i].Reset(t.Bitmap)
	}
	return p
}

// fill takes in the chunks from one on. It starts with few, for a reader who
// wants only a page.
func (p *pile) fill(chunk uint32) {
	p.first, p.end, p.next = chunk, chunk+min(max(1, 2*(p.end-p.first)), maxPileChunks), bitmap.NoChunk
	clear(p.masks[:])
	var b bitmap.Block
	for i := range p.cursors {
		c := &p.cursors[i]
		for c.Next < p.end {
			at := max(c.Next, chunk)
			c.Seek(at)
			for block := range blocksOf(c.Mask) {
				c.Block(block, &b)
				b.OrInto(p.block(at-chunk, block))
			}
		}
		p.next = min(p.next, c.Next)
	}
}

func (p *pile) block(chunk uint32, i int) *kernel.Dense {
	d := &p.blocks[chunk][i]
	if *d == nil {
		*d = new(kernel.Dense)
	} else if p.masks[chunk]>>i&1 == 0 {
		clear((*d)[:])
	}
	p.masks[chunk] |= 1 << i
	return *d
}

// surveyPile lists the node's users in the current chunk, which also settles it.
func (w *worker) surveyPile(n *plan.Node, s *state) {
	if s.pile == nil {
		s.pile = newPile(n)
	}
	p := s.pile
	if w.chunk >= p.end {
		p.fill(w.chunk)
	}
	w.use(ScatterKernel)
	s.mask, s.settled, s.listed, s.uniform = p.masks[w.chunk-p.first], true, true, false
	for i, d := range p.blocks[w.chunk-p.first] {
		if s.list[i] = int32(len(w.lists)); s.mask>>i&1 == 1 {
			w.lists = d.AppendOffsets(w.lists, d.Count())
		}
	}
	s.list[bitmap.ChunkBlocks] = int32(len(w.lists))
	if s.users, s.next = float64(s.list.len()), w.chunk+1; s.next == p.end {
		s.next = p.next
	}
}
