package bitmap

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/object"
)

const (
	// extentTarget is the size past which an extent ends with its chunk.
	extentTarget = 160 << 10
	// An extent is thin if its blocks average no more positions than this, and
	// none has so many that walking over its rows would be slow.
	thinPerBlock = 3
	maxThinBlock = 512
)

// Builder makes a bitmap from blocks given in ascending order.
type Builder struct {
	layout  Layout
	target  int
	extents []*extent
	open    extent
	body    body // of open

	pending []uint16 // positions added to the block of last
	last    uint64

	scratch  kernel.Dense
	offsets  []uint16
	thinKeys []uint16
}

var builders = sync.Pool{New: func() any { return new(Builder) }}

// NewBuilder starts an empty bitmap.
func NewBuilder(layout Layout) *Builder {
	b := builders.Get().(*Builder)
	b.layout, b.target = layout, extentTarget
	return b
}

// Bitmap returns what was added. The builder must not be used again.
func (b *Builder) Bitmap() *Bitmap {
	b.addPending()
	b.cut()
	built := newBitmap(b.layout, b.extents)
	b.extents = nil
	builders.Put(b)
	return built
}

// FromSorted makes a bitmap from ascending positions, which may repeat.
func FromSorted(layout Layout, positions []uint64) *Bitmap {
	b := NewBuilder(layout)
	for _, position := range positions {
		b.AddPosition(position)
	}
	return b.Bitmap()
}

// AddPosition appends a position, which may be the last one again. A builder
// takes either positions or blocks.
func (b *Builder) AddPosition(position uint64) {
	if position^b.last >= kernel.BlockBits {
		b.addPending()
	}
	if position != b.last || len(b.pending) == 0 {
		b.last, b.pending = position, append(b.pending, uint16(position))
	}
}

func (b *Builder) addPending() {
	if n := len(b.pending); n > b.layout.arrayLimit() {
		block := ArrayBlock(b.pending)
		b.Add(Key(b.last), &block)
	} else if n > 0 {
		b.addOffsets(Key(b.last), b.pending)
	}
	b.pending = b.pending[:0]
}

// Add appends a copy of a block, in the form that the layout gives it.
func (b *Builder) Add(key uint32, block *Block) {
	count := block.Count()
	if count == 0 {
		return
	}
	if count <= b.layout.arrayLimit() {
		b.offsets = block.AppendOffsets(b.offsets[:0], &b.scratch)
		b.addOffsets(key, b.offsets)
		return
	}
	block.CopyTo(&b.scratch)
	d := &b.scratch
	form := b.layout.form(d.Shape())
	b.begin(key, form, count)
	data := b.body.data
	switch form {
	case Runs:
		data = appendDenseRuns(data, d)
	case Packed:
		data = kernel.AppendPacked(data, d)
	case DenseArray:
		b.offsets = d.AppendOffsets(b.offsets[:0], count)
		data = append(append(data, d[:]...), object.Raw(b.offsets)...)
	default:
		data = append(data, d[:]...)
	}
	b.body.data = data
}

// addOffsets adds a block that is within the layout's array limit.
func (b *Builder) addOffsets(key uint32, offsets []uint16) {
	shape := kernel.Shape{Count: len(offsets), Runs: 1}
	for i, offset := range offsets[1:] {
		shape.Runs += kernel.OneIf[int](offset != offsets[i]+1)
	}
	form := b.layout.form(shape)
	b.begin(key, form, len(offsets))
	if form == Array {
		b.body.data = append(b.body.data, object.Raw(offsets)...)
		return
	}
	data := binary.LittleEndian.AppendUint16(b.body.data, uint16(shape.Runs))
	for i, offset := range offsets {
		if i == 0 || offsets[i-1]+1 != offset {
			data = binary.LittleEndian.AppendUint16(data, offset)
		}
		if i+1 == len(offsets) || offsets[i+1] != offset+1 {
			data = binary.LittleEndian.AppendUint16(data, offset)
		}
	}
	b.body.data = data
}

func appendDenseRuns(data []byte, d *kernel.Dense) []byte {
	header, edges := len(data), 0
	data = append(data, 0, 0)
	var carry uint64
	for at := 0; at < kernel.BlockBytes; at += 8 {
		word := binary.BigEndian.Uint64(d[at:])
		// Every second change of value is the offset after a run's last.
		for changes := word ^ (word>>1 | carry); changes != 0; edges++ {
			i := bits.LeadingZeros64(changes)
			data = binary.LittleEndian.AppendUint16(data, uint16(at*8+i-edges%2))
			changes &^= 1 << (63 - i)
		}
		carry = word << 63
	}
	if edges%2 == 1 {
		data = binary.LittleEndian.AppendUint16(data, kernel.BlockBits-1)
	}
	binary.LittleEndian.PutUint16(data[header:], uint16((edges+1)/2))
	return data
}

// keep appends a block of a bitmap with the builder's layout, as it is if it can.
func (b *Builder) keep(key uint32, block *Block) {
	if len(block.edits) > 0 {
		b.Add(key, block)
		return
	}
	b.begin(key, block.form, int(block.count))
	b.body.data = append(b.body.data, block.data[:block.size()]...)
}

// begin enters a block whose data is about to be appended.
func (b *Builder) begin(key uint32, form Form, count int) {
	y, e := &b.body, &b.open
	if key/ChunkBlocks != e.last/ChunkBlocks && (b.size() >= b.target || uint16(key>>16) != e.high) {
		b.cut()
	}
	if e.rows == 0 {
		e.first, e.high = key, uint16(key>>16)
	}
	e.last, e.rows, e.forms, e.count = key, e.rows+1, e.forms|1<<form, e.count+uint64(count)
	e.residues |= 1 << (key % 64)
	if form >= Dense {
		b.align(64)
	} else {
		b.align(2)
	}
	y.keys = append(y.keys, uint16(key))
	y.places = append(y.places, uint32(len(y.data))*8+uint32(form))
	y.counts = append(y.counts, uint16(count-1))
}

func (b *Builder) align(to int) {
	b.body.data = append(b.body.data, make([]byte, -len(b.body.data)&(to-1))...)
}

// isThin reports whether the open extent is smaller with a row for each position.
func (b *Builder) isThin() bool {
	return b.open.forms < 1<<Packed && b.open.count <= thinPerBlock*uint64(b.open.rows)
}

// size returns about how many bytes the open extent will take.
func (b *Builder) size() int {
	if b.isThin() {
		return int(b.open.count) * (2 + thinRowBytes)
	}
	return len(b.body.data) + b.open.tableBytes()
}

// cut ends the open extent.
func (b *Builder) cut() {
	if b.open.rows == 0 {
		return
	}
	y, e := &b.body, b.open
	if b.isThin() && slices.Max(y.counts) < maxThinBlock {
		e.base, e.thin, e.rows, e.forms = b.thinObject(), true, uint32(e.count), 1<<Array
	} else {
		b.align(4)
		e.base = object.New(y.data, object.Raw(y.places), object.Raw(y.counts), object.Raw(y.keys))
	}
	e.origin = origins.Add(1)
	b.extents = append(b.extents, &e)
	b.open, *y = extent{}, body{data: y.data[:0], places: y.places[:0], counts: y.counts[:0], keys: y.keys[:0]}
}

func (b *Builder) thinObject() *object.Object {
	y, offsets, keys := &b.body, b.body.data, b.thinKeys[:0]
	for row, key := range y.keys {
		for range y.counts[row] + 1 {
			keys = append(keys, key)
		}
	}
	if b.thinKeys = keys; b.open.forms != 1<<Array {
		var listed []uint16
		var block Block
		for row := 0; row < len(y.keys); listed = block.AppendOffsets(listed, nil) {
			row = y.block(row, &block)
		}
		offsets = object.Raw(listed)
	}
	return object.New(offsets, object.Raw(keys))
}
