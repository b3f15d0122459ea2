package bitmap

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/object"
)

// extent holds one or more consecutive chunks.
type extent struct {
	first, last uint32 // no block outside these keys has a position
	blocks      uint32 // how many base has
	forms       uint8  // bit f says that base has a block of Form f
	count       uint64 // edits included
	residues    uint64 // has bit key%64 for every block with a position
	base        *object.Object
	origin      uint64 // tells base from every other
	edits       []edit // sorted; each one differs from base
}

// body is the layout of an extent's object: the blocks' data, then three tables.
type body struct {
	keys   []uint32
	places []uint32 // where in data the block starts, times 8, plus its Form
	counts []uint16 // less one
	data   []byte
}

const tableBytesPerBlock = 4 + 4 + 2

func (e *extent) load(into *body) {
	all, n := e.base.Bytes(), int(e.blocks)
	tables := all[len(all)-n*tableBytesPerBlock:]
	into.data = all[:len(all)-len(tables)]
	into.keys = object.View[uint32](tables[:4*n])
	into.places = object.View[uint32](tables[4*n : 8*n])
	into.counts = object.View[uint16](tables[8*n:])
}

// prefetchTables starts loading the tables, if the extent is in memory.
func (e *extent) prefetchTables() {
	if data := e.base.Peek(); data != nil {
		tables := data[len(data)-int(e.blocks)*tableBytesPerBlock:]
		kernel.PrefetchAll(tables[:min(len(tables), 512)])
	}
}

// storedBlock points b at the block with a key, without its edits.
func (e *extent) storedBlock(key uint32, b *Block) {
	var y body
	e.load(&y)
	y.find(key, b)
}

func (y *body) find(key uint32, b *Block) {
	if i, found := slices.BinarySearch(y.keys, key); found {
		y.block(i, b)
	} else {
		*b = Block{}
	}
}

// block points b at the i-th block, without its edits.
func (y *body) block(i int, b *Block) {
	place, end := y.places[i], uint32(len(y.data))
	if i+1 < len(y.places) {
		end = y.places[i+1] / 8
	}
	b.data, b.edits, b.count, b.form = y.data[place/8:end], nil, int32(y.counts[i])+1, Form(place%8)
}

// edit is a position times two, plus one if it is added and not removed.
type edit uint64

func newEdit(position uint64, adds bool) edit { return edit(position<<1 | uint64(oneIf(adds))) }

func (e edit) position() uint64 { return uint64(e >> 1) }
func (e edit) key() uint32      { return Key(e.position()) }
func (e edit) offset() uint16   { return uint16(e >> 1) }
func (e edit) adds() bool       { return e&1 == 1 }
func (e edit) sign() int        { return int(e&1)*2 - 1 }

// net returns by how much edits change a count.
func net(edits []edit) (n int) {
	for _, e := range edits {
		n += e.sign()
	}
	return n
}

// editsBefore returns how many of the edits are in blocks before key.
func editsBefore(edits []edit, key uint32) int {
	n, _ := slices.BinarySearch(edits, newEdit(Position(key, 0), false))
	return n
}

// flips reports whether the overlay has an edit of a position.
func (e *extent) flips(position uint64) bool {
	at, _ := slices.BinarySearch(e.edits, newEdit(position, false))
	return at < len(e.edits) && e.edits[at].position() == position
}
