// Package index keeps the users of an attribute in the order of their values,
// so that a count of a range need not scan the number's digits.
//
// An index lives only in memory, chunk by chunk, and knows nothing of any query.
// A chunk is checked against the digits each time it is used, so nothing has to
// be told about a write.
package index

import (
	"slices"
	"sort"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/radix"
	"github.com/throngdb/throng/engine/internal/sliced"
)

const (
	placeBits = 20 // of a user's place in a chunk
	lowBits   = 32 - placeBits

	// MaxDigits is the most that a key may have.
	MaxDigits = 32 + lowBits
)

// Source is what an index is made from: a key for each of some users.
type Source struct {
	// Name only says where to look, and cannot make an answer wrong.
	Name  string
	Users *bitmap.Bitmap
	Key   sliced.Field
}

func (s *Source) bitmap(i int) *bitmap.Bitmap {
	if i == len(s.Key) {
		return s.Users
	}
	return s.Key[i]
}

// Chunk is the users of one chunk, by key. It is immutable.
type Chunk struct {
	traces  []bitmap.Trace // of the source's bitmaps
	entries []uint32       // the low digits of a user's key, above the user's place in the chunk
	highs   []uint32       // each value that the keys' other digits have
	starts  []uint32       // where its entries begin, and lastly where they all end
	halves  []Set
}

// sortChunk indexes a chunk. It returns its scratch space, for the next call.
func sortChunk(s *Source, chunk uint32, keys []uint64) (*Chunk, []uint64) {
	var block bitmap.Block
	var scratch kernel.Dense
	var offsets []uint16
	keys = keys[:0]
	for i := range uint32(bitmap.ChunkBlocks) {
		s.Users.Block(chunk*bitmap.ChunkBlocks+i, &block)
		offsets = block.AppendOffsets(offsets[:0], &scratch)
		keys = slices.Grow(keys, len(offsets))
		fresh := keys[len(keys):][:len(offsets)]
		s.Key.Read(chunk*bitmap.ChunkBlocks+i, offsets, fresh)
		for j, offset := range offsets {
			keys = append(keys, fresh[j]<<placeBits|bitmap.Position(i, offset))
		}
	}
	radix.Sort(keys, placeBits)

	c := &Chunk{entries: make([]uint32, len(keys))}
	for i, key := range keys {
		if c.entries[i] = uint32(key); i == 0 || key>>32 != keys[i-1]>>32 {
			c.highs, c.starts = append(c.highs, uint32(key>>32)), append(c.starts, uint32(i))
		}
	}
	c.starts = append(c.starts, uint32(len(keys)))
	c.makeHalves()
	for i := range len(s.Key) + 1 {
		c.traces = append(c.traces, s.bitmap(i).Trace(chunk))
	}
	return c, keys
}

// leastBytes returns the size of a chunk's entries and halves.
func leastBytes(users int) int {
	return 4*users + halvesFor(users)*bitmap.ChunkBlocks*kernel.BlockBytes
}

func (c *Chunk) bytes() int64 {
	size := leastBytes(len(c.entries)) + 4*(cap(c.highs)+cap(c.starts))
	for i := range c.traces {
		size += c.traces[i].Size()
	}
	return int64(size)
}

// changed returns, in order, the users who may have another key in the source.
// It fails if that is more than small writes have done.
func (c *Chunk) changed(s *Source, chunk uint32) (positions []uint64, ok bool) {
	if len(c.traces) != len(s.Key)+1 {
		return nil, false
	}
	for i := range c.traces {
		if positions, ok = s.bitmap(i).AppendFlipped(positions, chunk, &c.traces[i], maxChanged); !ok {
			return nil, false
		}
	}
	radix.Sort(positions, 0)
	positions = slices.Compact(positions)
	return positions, len(positions) <= maxChanged
}

// rank returns how many keys are less than one.
func (c *Chunk) rank(key uint64) int {
	at := sort.Search(len(c.highs), func(i int) bool { return uint64(c.highs[i]) >= key>>lowBits })
	start, low := int(c.starts[at]), uint32(key<<placeBits)
	if at == len(c.highs) || uint64(c.highs[at]) != key>>lowBits || low == 0 {
		return start
	}
	rank, _ := slices.BinarySearch(c.entries[start:c.starts[at+1]], low)
	return start + rank
}
