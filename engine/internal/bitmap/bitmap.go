// Package bitmap is an immutable set of positions.
//
// Positions are cut into blocks of 2^16, each held in the form that suits its
// contents, and 16 blocks make a chunk, the unit of planning. For storage,
// consecutive chunks are gathered into extents of around 200 KiB. Two
// well-filled chunks make one, while a thin set has just one for each 2^32
// positions, so cost follows the data and not the highest position.
//
// An extent is an object plus a short overlay of edits. A small write copies
// only the overlay and the list of extents; the overlay is folded into a new
// object once it outgrows a share of the old one.
package bitmap

import (
	"iter"
	"slices"
	"strings"

	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/wire"
)

const (
	// ChunkBlocks is how many blocks a chunk has.
	ChunkBlocks = 16
	// NoChunk comes after every chunk.
	NoChunk = 1 << 28
)

// Key returns the number of the block that holds a position.
func Key(position uint64) uint32 { return uint32(position >> 16) }

// Position is the reverse of Key.
func Position(key uint32, offset uint16) uint64 { return uint64(key)<<16 | uint64(offset) }

// Bitmap is a set of positions below 2^47.
type Bitmap struct {
	merged []*extent // in order; no two share a chunk. Read them through extents
	late   *late     // if set, stands in for merged
	count  uint64
	size   uint64
	work   uint64
	edits  int // in the overlays of merged
	layout Layout
}

// Empty holds nothing, in the automatic layout.
var Empty = new(Bitmap)

func newBitmap(layout Layout, extents []*extent) *Bitmap {
	b := &Bitmap{merged: extents, layout: layout}
	for _, e := range extents {
		b.count += e.count
		b.size += uint64(e.base.Size() + 8*len(e.edits))
		b.work += e.work()
		b.edits += len(e.edits)
	}
	return b
}

// Count returns how many positions the bitmap holds.
func (b *Bitmap) Count() uint64 { return b.count }

// Size returns how many bytes its data takes when loaded.
func (b *Bitmap) Size() uint64 { return b.size }

// Work returns how many bytes of dense blocks take as long to scan as the bitmap.
func (b *Bitmap) Work() uint64 { return b.work }

// work counts a visit to each block, and for arrays and runs, setting their bits.
func (e *extent) work() uint64 {
	const visit, spread = 2 << 10, 8
	size := uint64(e.base.Size())
	if e.forms < 1<<Packed {
		size *= spread
	}
	return size + visit*uint64(min(e.rows, e.last-e.first+1))
}

// Rows returns how many blocks are stored, or where they are thin, how many positions.
func (b *Bitmap) Rows() (rows uint64) {
	for _, e := range b.extents() {
		rows += uint64(e.rows)
	}
	return rows
}

// IsSmall reports whether the bitmap has few positions, in blocks that scatter.
func (b *Bitmap) IsSmall() bool {
	return b.count < 1<<15 && !slices.ContainsFunc(b.extents(), func(e *extent) bool { return e.forms >= 1<<Packed })
}

// Layout returns the rule by which its blocks get their forms.
func (b *Bitmap) Layout() Layout { return b.layout }

// FirstChunk returns a chunk before which the bitmap is empty.
func (b *Bitmap) FirstChunk() uint32 {
	if len(b.extents()) == 0 {
		return NoChunk
	}
	return b.extents()[0].first / ChunkBlocks
}

// EndChunk returns a chunk from which on the bitmap is empty.
func (b *Bitmap) EndChunk() uint32 {
	if len(b.extents()) == 0 {
		return 0
	}
	return b.extents()[len(b.extents())-1].last/ChunkBlocks + 1
}

// Forms names the forms in use, such as "packed+roaring".
func (b *Bitmap) Forms() string {
	var used uint8
	for _, e := range b.extents() {
		used |= e.forms
	}
	var names []string
	if used&(1<<Dense|1<<DenseArray) != 0 {
		names = append(names, "dense")
	}
	if used&(1<<Packed) != 0 {
		names = append(names, "packed")
	}
	if used&(1<<Array|1<<Runs|1<<DenseArray) != 0 {
		names = append(names, "roaring")
	}
	if used == 0 {
		return "empty"
	}
	return strings.Join(names, "+")
}

// Blocks yields the blocks that are not empty, in order, with their keys. Each
// is valid until the next.
func (b *Bitmap) Blocks() iter.Seq2[uint32, *Block] {
	return func(yield func(uint32, *Block) bool) {
		var w walker
		for w.start(b); w.key != noKey && yield(w.key, &w.block); {
			w.advance()
		}
	}
}

// Objects yields everything that the bitmap is stored in.
func (b *Bitmap) Objects() iter.Seq[*object.Object] {
	return func(yield func(*object.Object) bool) {
		for _, e := range b.extents() {
			if !yield(e.base) {
				return
			}
		}
	}
}

// Encode writes what Decode reads.
func (b *Bitmap) Encode(w *wire.Writer) {
	w.Uint(uint64(b.layout))
	w.Len(len(b.extents()))
	for _, e := range b.extents() {
		for _, n := range [...]uint64{uint64(e.first), uint64(e.last), uint64(e.rows), uint64(e.high), uint64(e.forms), e.count, e.residues} {
			w.Uint(n)
		}
		w.Bool(e.thin)
		w.Object(e.base)
		w.Len(len(e.edits))
		for _, edit := range e.edits {
			w.Uint(uint64(edit))
		}
	}
}

// Decode reads a bitmap without loading any of its objects.
func Decode(r *wire.Reader) *Bitmap {
	layout := Layout(r.Uint())
	extents := make([]*extent, r.Len())
	for i := range extents {
		e := &extent{
			first: uint32(r.Uint()), last: uint32(r.Uint()), rows: uint32(r.Uint()), high: uint16(r.Uint()),
			forms: uint8(r.Uint()), count: r.Uint(), residues: r.Uint(), thin: r.Bool(), base: r.Object(), origin: origins.Add(1),
		}
		for range r.Len() {
			e.edits = append(e.edits, edit(r.Uint()))
		}
		extents[i] = e
	}
	return newBitmap(layout, extents)
}
