package bitmap

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/object"
)

// body is the layout of an extent's object: the blocks' data, then the columns
// of a table with a row for each block.
//
// Where blocks hold only a position or two, that table would be most of the
// bytes. A thin body has a row for each position instead, and no column but the
// keys. Its data is the offsets, so each block is still an Array read in place.
type body struct {
	data   []byte
	places []uint32 // where in data the block starts, times 8, plus its Form
	counts []uint16 // less one
	keys   []uint16 // their lower halves
	high   uint32   // the upper half, in place
}

const (
	rowBytes     = 4 + 2 + 2
	thinRowBytes = 2
)

func (y *body) thin() bool { return len(y.places) == 0 }

func (e *extent) tableBytes() int {
	if e.thin {
		return int(e.rows) * thinRowBytes
	}
	return int(e.rows) * rowBytes
}

func (e *extent) load(into *body) { e.layOut(e.base.Bytes(), into) }

func (e *extent) layOut(all []byte, into *body) {
	n := int(e.rows)
	into.data, into.keys = all[:len(all)-e.tableBytes()], object.View[uint16](all[len(all)-2*n:])
	if into.high = uint32(e.high) << 16; e.thin {
		into.places, into.counts = nil, nil
		return
	}
	table := all[len(into.data):]
	into.places, into.counts = object.View[uint32](table[:4*n]), object.View[uint16](table[4*n:6*n])
}

// prefetchTable starts loading the table, if the extent is in memory.
func (e *extent) prefetchTable() {
	if data := e.base.Peek(); data != nil {
		kernel.PrefetchAll(data[len(data)-min(e.tableBytes(), 512):])
	}
}

// key returns the key of a row, or noKey after the last.
func (y *body) key(row int) uint32 {
	if row >= len(y.keys) {
		return noKey
	}
	return y.high | uint32(y.keys[row])
}

// seek returns the first row, from the given one on, whose key is not below key.
func (y *body) seek(row int, key uint32) int {
	switch {
	case y.key(row) >= key:
		return row
	case key&^0xffff != y.high:
		return len(y.keys)
	}
	skip, _ := slices.BinarySearch(y.keys[row:], uint16(key))
	return row + skip
}

func (y *body) find(key uint32, b *Block) {
	if row := y.seek(0, key); y.key(row) == key {
		y.block(row, b)
	} else {
		*b = Block{}
	}
}

func (y *body) has(position uint64) bool {
	var block Block
	y.find(Key(position), &block)
	return block.Has(uint16(position))
}

// block points b at the block that starts in a row, without its edits, and
// returns the row of the next.
func (y *body) block(row int, b *Block) (next int) {
	if next = row + 1; y.thin() {
		for next < len(y.keys) && y.keys[next] == y.keys[row] {
			next++
		}
		b.data, b.edits, b.count, b.form = y.data[2*row:2*next], nil, int32(next-row), Array
		return next
	}
	place, end := y.places[row], uint32(len(y.data))
	if next < len(y.places) {
		end = y.places[next] / 8
	}
	b.data, b.edits, b.count, b.form = y.data[place/8:end], nil, int32(y.counts[row])+1, Form(place%8)
	return next
}
