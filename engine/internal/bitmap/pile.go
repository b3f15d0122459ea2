package bitmap

import (
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/object"
)

// pileChunks keeps a pile within 2 MiB.
const pileChunks = 16

// Pile unites very many small bitmaps, several chunks at a time. Reaching one of
// them takes cache misses, and for one chunk would yield a position or two.
type Pile struct {
	spouts     []spout
	first, end uint32 // the keys that it holds
	current    uint32 // the first key of the current chunk
	next       uint32 // from end on, the first key that may hold a position
	used       [pileChunks * ChunkBlocks]bool
	blocks     *[pileChunks * ChunkBlocks]kernel.Dense
}

// spout is what is left to pour of an extent.
type spout struct {
	next  uint32 // its first key
	row   int
	edits []edit
	body
}

// NewPile loads bitmaps that are small.
func NewPile(bitmaps []*Bitmap) *Pile {
	// Several goroutines may make the same pile at once, and this shares out the reading.
	for _, b := range bitmaps {
		for _, e := range b.extents() {
			e.base.Preload()
		}
	}
	p := &Pile{spouts: make([]spout, 0, len(bitmaps)), blocks: new([pileChunks * ChunkBlocks]kernel.Dense)}
	for _, b := range bitmaps {
		for _, e := range b.extents() {
			s := spout{next: e.first, edits: e.edits}
			e.load(&s.body)
			p.spouts = append(p.spouts, s)
		}
	}
	return p
}

// Seek moves to a later chunk, and returns one before which there is nothing more.
func (p *Pile) Seek(chunk uint32) (next uint32) {
	if p.current = chunk * ChunkBlocks; p.current >= p.end {
		p.fill(p.current)
	}
	switch {
	case p.current+ChunkBlocks < p.end:
		return chunk + 1
	case p.next == noKey:
		return NoChunk
	}
	return p.next / ChunkBlocks
}

// Block returns block i of the current chunk, or nil for one that is empty.
func (p *Pile) Block(i int) *kernel.Dense {
	if at := int(p.current-p.first) + i; p.used[at] {
		return &p.blocks[at]
	}
	return nil
}

// fill takes in the chunks from a key on. It starts with few, for a reader who
// wants only a page.
func (p *Pile) fill(key uint32) {
	for i, used := range p.used {
		if p.used[i] = false; used {
			clear(p.blocks[i][:])
		}
	}
	p.first, p.end, p.next = key, key+min(max(ChunkBlocks, 2*(p.end-p.first)), pileChunks*ChunkBlocks), noKey
	const ahead = 4
	for i := range p.spouts {
		if i+ahead < len(p.spouts) && p.spouts[i+ahead].next < p.end {
			p.spouts[i+ahead].prefetch()
		}
		s := &p.spouts[i]
		if s.next < p.end {
			p.pour(s)
		}
		p.next = min(p.next, s.next)
	}
}

func (s *spout) prefetch() {
	rows := min(len(s.keys)-s.row, 64)
	if kernel.PrefetchAll(object.Raw(s.keys[s.row:][:rows])); s.thin() {
		kernel.PrefetchAll(s.data[2*s.row:][:2*rows])
	}
}

func (s *spout) nextEdit() uint32 {
	if len(s.edits) == 0 {
		return noKey
	}
	return s.edits[0].key()
}

func (p *Pile) pour(s *spout) {
	for s.key(s.row) < p.first { // another reader had these
		s.row++
	}
	s.edits = s.edits[editsBefore(s.edits, p.first):]
	for {
		if s.thin() {
			p.pourPositions(s, min(p.end, s.nextEdit()))
		}
		if s.next = min(s.key(s.row), s.nextEdit()); s.next >= p.end {
			return
		}
		var b Block
		if s.key(s.row) == s.next {
			s.row = s.block(s.row, &b)
		}
		n := editsBefore(s.edits, s.next+1)
		b.edits, s.edits = s.edits[:n], s.edits[n:]
		b.OrInto(&p.blocks[s.next-p.first])
		p.used[s.next-p.first] = true
	}
}

// pourPositions takes the rows of a thin body, up to a key.
func (p *Pile) pourPositions(s *spout, end uint32) {
	keys, offsets, row, blocks := s.keys, object.View[uint16](s.data), s.row, p.blocks
	for high, first := s.high, p.first; row < len(keys) && high|uint32(keys[row]) < end; row++ {
		at, offset := uint8(uint32(keys[row])-first), offsets[row]
		blocks[at][offset>>3] |= 0x80 >> (offset & 7)
		p.used[at] = true
	}
	s.row = row
}
