package bitmap

import (
	"errors"
	"fmt"
	"slices"

	"github.com/throngdb/throng/engine/internal/kernel"
)

// Check says what is wrong with a decoded bitmap, if anything. Everything else
// in the package, and the kernels, trust what it verifies.
func (b *Bitmap) Check() error {
	if b.layout > BothLayout {
		return errors.New("a bitmap has an unknown layout")
	}
	var scratch kernel.Dense
	for i, e := range b.extents() {
		if e.first > e.last || e.last >= Key(1<<47) || i > 0 && e.first/ChunkBlocks <= b.extents()[i-1].last/ChunkBlocks {
			return errors.New("a bitmap's extents are out of order")
		}
		if err := e.check(&scratch); err != nil {
			return fmt.Errorf("a bitmap's extent %d %w", i, err)
		}
	}
	return nil
}

// covers reports whether the extent's summary admits a block.
func (e *extent) covers(key uint32) bool {
	return key >= e.first && key <= e.last && e.residues>>(key%64)&1 == 1
}

func (e *extent) check(scratch *kernel.Dense) error {
	data := e.base.Size() - e.tableBytes()
	if e.rows == 0 || data < 0 || e.thin && data != 2*int(e.rows) || !e.thin && data%4 != 0 {
		return errors.New("does not fit its object")
	}
	var y body
	if e.load(&y); !y.inOrder() {
		return errors.New("has blocks out of place")
	}
	count := net(e.edits)
	for row := 0; row < len(y.keys); {
		var block Block
		key := y.key(row)
		if row = y.block(row, &block); !e.covers(key) || e.forms>>block.form&1 == 0 || !block.valid(scratch) {
			return fmt.Errorf("has a malformed block at %d", Position(key, 0))
		}
		count += block.Count()
	}
	for i, edit := range e.edits {
		if edit.position() >= 1<<47 || !e.covers(edit.key()) || y.has(edit.position()) == edit.adds() ||
			i > 0 && edit.position() <= e.edits[i-1].position() {
			return errors.New("has an edit that does not apply")
		}
	}
	if uint64(count) != e.count {
		return fmt.Errorf("holds %d positions, but counts %d", count, e.count)
	}
	return nil
}

// inOrder reports whether the keys ascend, and the blocks lie aligned within the data.
func (y *body) inOrder() bool {
	if y.thin() {
		return slices.IsSorted(y.keys)
	}
	var before uint32
	for _, place := range y.places {
		start := place / 8
		if start < before || int(start) > len(y.data) || start%2 != 0 || Form(place%8) >= Dense && start%64 != 0 {
			return false
		}
		before = start
	}
	return ascending(y.keys)
}

func (b *Block) valid(scratch *kernel.Dense) bool {
	switch b.form {
	case Array:
		return len(b.data) >= b.size() && ascending(b.array())
	case Runs:
		return len(b.data) >= 2 && len(b.data) >= 2+4*(int(b.data[0])|int(b.data[1])<<8) && countRuns(b.runs()) == int(b.count)
	case Packed:
		if !kernel.Packed(b.data).Valid() {
			return false
		}
	case Dense, DenseArray:
		if len(b.data) < b.size() {
			return false
		}
	default:
		return false
	}
	b.CopyTo(scratch)
	return scratch.Shape().Count == int(b.count) &&
		(b.form != DenseArray || slices.Equal(b.array(), scratch.AppendOffsets(nil, int(b.count))))
}

func ascending(offsets []uint16) bool {
	for i := 1; i < len(offsets); i++ {
		if offsets[i] <= offsets[i-1] {
			return false
		}
	}
	return true
}

// countRuns returns how many offsets the runs hold, or -1 if they are out of order.
func countRuns(runs []uint16) (count int) {
	for last := -1; len(runs) >= 2; last, runs = int(runs[1]), runs[2:] {
		if int(runs[0]) <= last || runs[1] < runs[0] {
			return -1
		}
		count += int(runs[1]-runs[0]) + 1
	}
	return count
}
