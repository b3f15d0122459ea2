package bitmap

import (
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/object"
)

// Cursor visits a bitmap's chunks in ascending order. It loads only the
// extents that it stops in.
type Cursor struct {
	// Mask has bit i set if block i of the current chunk may hold a position.
	Mask uint16
	// Count is how many positions the current chunk holds.
	Count int
	// Next is a later chunk, before which the bitmap holds nothing more.
	Next uint32

	buffer     *[]byte   // see Glance
	extents    []*extent // from the current one on
	loaded     bool
	body       body
	start, end int    // the current chunk's rows in body
	stored     uint16 // the part of Mask that is in body
	forms      uint8  // bit f says that one of those has Form f; zero in a thin body
	firstKey   uint32
	edits      []edit                 // of the current chunk
	editStarts [ChunkBlocks + 1]int32 // where each block's edits begin, if there are any
}

// Reset puts the cursor before the first chunk of b.
func (c *Cursor) Reset(b *Bitmap) { *c = Cursor{extents: b.extents()} }

// Glance has the cursor read the extents that are not in memory into one
// buffer, so that they do not stay there. A chunk then lasts until the next Seek.
func (c *Cursor) Glance() { c.buffer = new([]byte) }

// Seek moves to a chunk after the one that the cursor is on.
func (c *Cursor) Seek(chunk uint32) {
	c.Mask, c.stored, c.Count, c.edits = 0, 0, 0, nil
	if chunk < c.Next {
		return
	}
	key := chunk * ChunkBlocks
	if len(c.extents) > 0 && c.extents[0].last < key {
		skip := 1
		if len(c.extents) > 1 && c.extents[1].last < key {
			skip = sort.Search(len(c.extents), func(i int) bool { return c.extents[i].last >= key })
		}
		c.extents, c.loaded = c.extents[skip:], false
	}
	switch {
	case len(c.extents) == 0:
		c.Next = NoChunk
	case c.extents[0].first >= key+ChunkBlocks:
		c.Next = c.extents[0].first / ChunkBlocks
	default:
		c.enter(c.extents[0], key)
	}
}

func (c *Cursor) enter(e *extent, key uint32) {
	if !c.loaded {
		if c.buffer == nil {
			e.load(&c.body)
		} else {
			e.layOut(e.base.Glance(c.buffer), &c.body)
		}
		c.loaded, c.end = true, 0
		prefetchExtents(c.extents[1:])
	}
	y := &c.body
	keys, at := y.keys, y.seek(c.end, key)
	c.start, c.firstKey = at, key
	var mask uint16
	count, chunk := 0, uint16(key/ChunkBlocks)%(1<<16/ChunkBlocks)
	switch c.forms = 0; {
	case key&^0xffff != y.high: // only edits reach here
	case y.thin():
		for ; at < len(keys) && keys[at]/ChunkBlocks == chunk; at++ {
			mask |= 1 << (keys[at] % ChunkBlocks)
		}
		count = at - c.start
	default:
		for ; at < len(keys) && keys[at]/ChunkBlocks == chunk; at++ {
			mask |= 1 << (keys[at] % ChunkBlocks)
			count += int(y.counts[at]) + 1
			c.forms |= 1 << (y.places[at] % 8)
		}
		if ahead := at + ChunkBlocks - 1; mask == 0xffff && ahead < len(keys) {
			kernel.PrefetchValue(&keys[ahead])
			kernel.PrefetchValue(&y.places[ahead])
			kernel.PrefetchValue(&y.counts[ahead])
		}
	}
	c.end, c.stored, c.Mask, c.Count = at, mask, mask, count

	switch {
	case at < len(keys):
		c.Next = y.key(at) / ChunkBlocks
	case len(c.extents) > 1:
		c.Next = c.extents[1].first / ChunkBlocks
	default:
		c.Next = NoChunk
	}
	if len(e.edits) > 0 {
		c.overlay(e.edits[editsBefore(e.edits, key):])
	}
}

// prefetchExtents hides the chain of cache misses on the way to an extent's
// table, by taking one link of it for each of the next three.
func prefetchExtents(next []*extent) {
	if len(next) > 2 {
		kernel.PrefetchValue(next[2])
	}
	if len(next) > 1 {
		kernel.PrefetchValue(next[1].base)
	}
	if len(next) > 0 {
		next[0].prefetchTable()
	}
}

func (c *Cursor) overlay(edits []edit) {
	clear(c.editStarts[:])
	n, added := 0, 0
	for end := newEdit(Position(c.firstKey+ChunkBlocks, 0), false); n < len(edits) && edits[n] < end; n++ {
		c.editStarts[edits[n].key()%ChunkBlocks+1] = int32(n + 1)
		added += int(edits[n] & 1)
	}
	if n < len(edits) {
		c.Next = min(c.Next, edits[n].key()/ChunkBlocks)
	}
	c.edits, c.Count = edits[:n], c.Count+2*added-n
	for i := range ChunkBlocks {
		c.Mask |= uint16(kernel.OneIf[int](c.editStarts[i+1] > 0)) << i
		c.editStarts[i+1] = max(c.editStarts[i+1], c.editStarts[i])
	}
}

// Block points b at block i of the current chunk.
func (c *Cursor) Block(i int, b *Block) {
	if bit := uint16(1) << i; c.stored&bit != 0 {
		row := c.start + bits.OnesCount16(c.stored&(bit-1))
		for int(c.body.keys[row]%ChunkBlocks) < i { // in a thin body, a block may have several
			row++
		}
		c.body.block(row, b)
	} else {
		*b = Block{}
	}
	if len(c.edits) > 0 {
		b.edits = c.edits[c.editStarts[i]:c.editStarts[i+1]]
	}
}

// Uniform reports whether the current chunk is 16 blocks of one form, without
// edits. They then lie end to end.
func (c *Cursor) Uniform(form Form) bool {
	return c.stored == 0xffff && c.forms == 1<<form && len(c.edits) == 0
}

// Runs returns about how many runs the current chunk has, if it has that form
// and none that is scanned in place. Otherwise it returns zero.
func (c *Cursor) Runs() int {
	if c.stored == 0 || c.forms&^(1<<Array) != 1<<Runs {
		return 0
	}
	var last Block
	c.body.block(c.end-1, &last)
	return (int(c.body.places[c.end-1]/8-c.body.places[c.start]/8) + len(last.data)) / 4
}

// Data returns the bytes from the start of the current chunk on.
func (c *Cursor) Data() []byte { return c.body.data[c.body.places[c.start]/8:] }

// Arrays stores the offsets of a chunk that is uniformly Array, those of block
// i in dst[i*stride].
func (c *Cursor) Arrays(dst [][]uint16, stride int) {
	offsets := object.View[uint16](c.Data())
	for i, count := range c.body.counts[c.start:c.end] {
		dst[i*stride], offsets = offsets[:count+1], offsets[count+1:]
	}
}

// AppendOffsets appends the offsets of each block of the current chunk to its
// list. It may overwrite scratch.
func (c *Cursor) AppendOffsets(lists *[ChunkBlocks][]uint16, scratch *kernel.Dense) {
	switch plain := c.stored != 0 && len(c.edits) == 0; {
	case plain && c.body.thin():
		offsets := object.View[uint16](c.body.data)[c.start:c.end]
		for i, key := range c.body.keys[c.start:c.end] {
			lists[key%ChunkBlocks] = append(lists[key%ChunkBlocks], offsets[i])
		}
	case plain && c.forms == 1<<Array:
		c.appendArrays(lists)
	default:
		var b Block
		for left := c.Mask; left != 0; left &= left - 1 {
			i := bits.TrailingZeros16(left)
			c.Block(i, &b)
			lists[i] = b.AppendOffsets(lists[i], scratch)
		}
	}
}

// AppendPositions appends where in the current chunk its users are. It may
// overwrite scratch.
func (c *Cursor) AppendPositions(dst []uint32, scratch *kernel.Dense) []uint32 {
	dst = slices.Grow(dst, c.Count)[:len(dst)+c.Count]
	out := dst[len(dst)-c.Count:]
	widen := func(block uint16, offsets []uint16) {
		positions, first := out[:len(offsets)], uint32(block%ChunkBlocks)<<16
		for i, offset := range offsets {
			positions[i] = first | uint32(offset)
		}
		out = out[len(offsets):]
	}
	switch plain := c.stored != 0 && len(c.edits) == 0; {
	case plain && c.body.thin():
		offsets := object.View[uint16](c.body.data)[c.start:c.end]
		for i, key := range c.body.keys[c.start:c.end] {
			out[i] = uint32(key%ChunkBlocks)<<16 | uint32(offsets[i])
		}
	case plain && c.forms == 1<<Array:
		offsets, keys := object.View[uint16](c.Data()), c.body.keys[c.start:c.end]
		for i, count := range c.body.counts[c.start:c.end] {
			widen(keys[i], offsets[:count+1])
			offsets = offsets[count+1:]
		}
	default:
		var b Block
		var offsets []uint16
		for left := c.Mask; left != 0; left &= left - 1 {
			c.Block(bits.TrailingZeros16(left), &b)
			offsets = b.AppendOffsets(offsets[:0], scratch)
			widen(uint16(bits.TrailingZeros16(left)), offsets)
		}
	}
	return dst
}

func (c *Cursor) appendArrays(lists *[ChunkBlocks][]uint16) {
	const short = 8 // copying this many, whatever the count, needs no branch on it
	offsets, keys := object.View[uint16](c.Data()), c.body.keys[c.start:c.end]
	for i, count := range c.body.counts[c.start:c.end] {
		list, n := &lists[keys[i]%ChunkBlocks], int(count)+1
		if at := len(*list); n <= short && len(offsets) >= short && at+short <= cap(*list) {
			*(*[short]uint16)((*list)[at : at+short]) = [short]uint16(offsets)
			*list = (*list)[:at+n]
		} else {
			*list = append(*list, offsets[:n]...)
		}
		offsets = offsets[n:]
	}
}

// ReadAhead is for a chunk that is about to be scanned. If that ends an extent,
// it starts loading the next one, where the kernels' prefetching cannot reach.
func (c *Cursor) ReadAhead() {
	if c.end == len(c.body.keys) && len(c.extents) > 1 {
		next := c.extents[1]
		data := next.base.Peek()
		kernel.PrefetchAll(data[:min(len(data), 3<<10, 4*len(data)/int(next.rows))])
	}
}

const noKey = math.MaxUint32

// walker steps through a bitmap's blocks that are not empty.
type walker struct {
	cursor Cursor
	left   uint16 // of the cursor's mask
	key    uint32 // noKey at the end
	block  Block
}

func (w *walker) start(b *Bitmap) {
	w.cursor.Reset(b)
	w.left = 0
	w.advance()
}

func (w *walker) advance() {
	for c := &w.cursor; ; {
		for w.left == 0 {
			if c.Next == NoChunk {
				w.key = noKey
				return
			}
			c.Seek(c.Next)
			w.left = c.Mask
		}
		i := bits.TrailingZeros16(w.left)
		w.left &= w.left - 1
		if c.Block(i, &w.block); w.block.Count() > 0 {
			w.key = c.firstKey + uint32(i)
			return
		}
	}
}

// Chunks returns how many chunks may hold a position.
func (b *Bitmap) Chunks() (n int) {
	var c Cursor
	for c.Reset(b); c.Next != NoChunk; {
		c.Seek(c.Next)
		n += kernel.OneIf[int](c.Mask != 0)
	}
	return n
}

// Block points into at the block with a key.
func (b *Bitmap) Block(key uint32, into *Block) {
	*into = Block{}
	e := b.extentAt(key)
	if e == nil {
		return
	}
	e.storedBlock(key, into)
	into.edits = e.edits[editsBefore(e.edits, key):editsBefore(e.edits, key+1)]
}

// extentAt returns the extent that spans a key, or nil.
func (b *Bitmap) extentAt(key uint32) *extent {
	all := b.extents()
	if len(all) == 0 {
		return nil
	}
	// Mostly they are of a size, and a search would mispredict at every step.
	guess := uint64(key) * uint64(len(all)) / (uint64(all[len(all)-1].last) + 1)
	for _, e := range all[min(guess, uint64(len(all))):min(guess+2, uint64(len(all)))] {
		if e.first <= key && key <= e.last {
			return e
		}
	}
	at := sort.Search(len(all), func(i int) bool { return all[i].last >= key })
	if at == len(all) || all[at].first > key {
		return nil
	}
	return all[at]
}
