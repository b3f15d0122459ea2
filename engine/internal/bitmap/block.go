package bitmap

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/object"
)

// Form is how one block is held.
type Form uint8

// Array and Runs are roaring's containers. Dense doubles as its bitmap
// container, but in Redis's bit order.
const (
	Array      Form = iota // sorted uint16 offsets
	Runs                   // uint16s: how many runs, then each one's first and last offset
	Packed                 // a kernel.Packed
	Dense                  // a kernel.Dense
	DenseArray             // a Dense for scans, then an Array for probes
)

// Block is a read-only view of 65,536 positions. The zero value is empty.
type Block struct {
	data  []byte // may end in padding
	edits []edit // what differs from data, in order
	count int32  // of data alone
	form  Form
}

// ArrayBlock views sorted offsets as a block.
func ArrayBlock(offsets []uint16) Block {
	return Block{data: object.Raw(offsets), count: int32(len(offsets))}
}

// DenseBlock views d, which has count offsets set, as a block.
func DenseBlock(d *kernel.Dense, count int) Block {
	return Block{data: d[:], count: int32(count), form: Dense}
}

// Count returns how many offsets the block holds.
func (b *Block) Count() int { return int(b.count) + net(b.edits) }

// Edits returns at how many offsets it differs from its stored form.
func (b *Block) Edits() int { return len(b.edits) }

func (b *Block) dense() *kernel.Dense { return (*kernel.Dense)(b.data) }

func (b *Block) array() []uint16 {
	if b.form == DenseArray {
		return object.View[uint16](b.data[kernel.BlockBytes:][:2*b.count])
	}
	return object.View[uint16](b.data[:2*b.count])
}

// runs returns each run's first and last offset, in turn.
func (b *Block) runs() []uint16 {
	all := object.View[uint16](b.data)
	return all[1 : 1+2*int(all[0])]
}

// size returns how many bytes of data are the block's.
func (b *Block) size() int {
	switch b.form {
	case Array:
		return 2 * int(b.count)
	case Runs:
		return 2 + 2*len(b.runs())
	case Packed:
		return kernel.Packed(b.data).Size()
	case DenseArray:
		return kernel.BlockBytes + 2*int(b.count)
	}
	return kernel.BlockBytes
}

// Step returns the step that applies the block straight from where it lies, if
// there is one. Otherwise the block must go through OrInto first.
func (b *Block) Step(op kernel.Op) (kernel.Step, bool) {
	switch {
	case len(b.edits) > 0:
	case b.form == Runs && b.count == kernel.BlockBits:
		return kernel.DenseStep(op, kernel.Full), true
	case b.form == Packed:
		return kernel.PackedStep(op, b.data), true
	case b.form >= Dense:
		return kernel.StoredStep(op, b.dense()), true
	}
	return kernel.Step{}, false
}

// PatchedStep is Step for a dense block whose edits fit into a patch, as those of
// the step with that index.
func (b *Block) PatchedStep(op kernel.Op, patch *kernel.Patch, index int) (kernel.Step, bool) {
	if b.form < Dense || len(b.edits) > patch.Room() {
		return kernel.Step{}, false
	}
	for _, e := range b.edits {
		patch.Flip(index, e.offset())
	}
	return kernel.StoredStep(op, b.dense()), true
}

// CopyTo overwrites d with the block.
func (b *Block) CopyTo(d *kernel.Dense) {
	base := Block{data: b.data, count: b.count, form: b.form}
	if load, ok := base.Step(kernel.Load); ok {
		d.Load(load)
	} else {
		clear(d[:])
		base.OrInto(d)
	}
	for _, e := range b.edits {
		d.Flip(e.offset())
	}
}

// Scatters reports whether OrInto costs in proportion to the block's size.
func (b *Block) Scatters() bool { return b.form <= Runs && b.count < kernel.BlockBits }

// OrInto adds the offsets of a block that scatters to d.
func (b *Block) OrInto(d *kernel.Dense) {
	// An offset that was edited out must end up as d had it.
	var wasClear []uint16
	for _, e := range b.edits {
		if !e.adds() && !d.Has(e.offset()) {
			wasClear = append(wasClear, e.offset())
		}
	}
	if b.form == Array {
		d.Scatter(b.array())
	} else {
		d.Fill(b.runs())
	}
	for _, e := range b.edits {
		if e.adds() && !d.Has(e.offset()) {
			d.Flip(e.offset())
		}
	}
	for _, offset := range wasClear {
		d.Flip(offset)
	}
}

// AppendOffsets appends the block's offsets in order. It may overwrite scratch.
func (b *Block) AppendOffsets(dst []uint16, scratch *kernel.Dense) []uint16 {
	switch {
	case b.form == Array || b.form == DenseArray:
		return appendEdited(dst, b.array(), b.edits)
	case len(b.edits) > 0 || b.form == Packed:
		b.CopyTo(scratch)
		return scratch.AppendOffsets(dst, b.Count())
	case b.form == Dense:
		return b.dense().AppendOffsets(dst, b.Count())
	}
	dst = slices.Grow(dst, int(b.count))
	for runs := b.runs(); len(runs) >= 2; runs = runs[2:] {
		for offset := int(runs[0]); offset <= int(runs[1]); offset++ {
			dst = append(dst, uint16(offset))
		}
	}
	return dst
}

func appendEdited(dst, offsets []uint16, edits []edit) []uint16 {
	for _, e := range edits {
		at, _ := slices.BinarySearch(offsets, e.offset())
		dst, offsets = append(dst, offsets[:at]...), offsets[at:]
		if e.adds() {
			dst = append(dst, e.offset())
		} else {
			offsets = offsets[1:]
		}
	}
	return append(dst, offsets...)
}
