package sliced

import (
	"math/bits"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/object"
)

// Builder makes a table from rows in ascending order of position.
type Builder struct {
	// Overflow, if set, takes the table's objects as they are made.
	Overflow *object.Overflow

	users  *bitmap.Builder
	digits [][]*bitmap.Builder

	// The rows of the current block.
	key     uint32
	offsets []uint16
	values  [][]uint64
	ones    []uint16
}

// NewBuilder starts a table with that many fields.
func NewBuilder(fields int) *Builder {
	return &Builder{users: bitmap.NewBuilder(bitmap.AutoLayout), digits: make([][]*bitmap.Builder, fields), values: make([][]uint64, fields)}
}

// Add appends one user's row.
func (b *Builder) Add(position uint64, row ...uint64) {
	if key := bitmap.Key(position); key != b.key {
		b.flush()
		b.key = key
	}
	b.offsets = append(b.offsets, uint16(position))
	for i, value := range row {
		b.values[i] = append(b.values[i], value)
	}
}

func (b *Builder) flush() {
	all := bitmap.ArrayBlock(b.offsets)
	b.users.AddSpilling(b.key, &all, b.Overflow)
	b.ones = slices.Grow(b.ones[:0], len(b.offsets))[:len(b.offsets)]
	for i, values := range b.values {
		var used uint64
		for _, value := range values {
			used |= value
		}
		for len(b.digits[i]) < bits.Len64(used) {
			b.digits[i] = append(b.digits[i], bitmap.NewBuilder(bitmap.AutoLayout))
		}
		for ; used != 0; used &= used - 1 {
			d := bits.TrailingZeros64(used)
			block := bitmap.ArrayBlock(withDigit(b.ones, b.offsets, values, d))
			b.digits[i][d].AddSpilling(b.key, &block, b.Overflow)
		}
		b.values[i] = values[:0]
	}
	b.offsets = b.offsets[:0]
}

// withDigit lists in dst the offsets whose values have digit d.
func withDigit(dst, offsets []uint16, values []uint64, d int) []uint16 {
	n := 0
	for i, value := range values[:len(offsets)] {
		dst[n] = offsets[i]
		n += int(value >> (d & 63) & 1)
	}
	return dst[:n]
}

// Table returns what was added. The builder must not be used again.
func (b *Builder) Table() Table {
	b.flush()
	t := Table{b.users.Bitmap(), make([]Field, len(b.digits))}
	for i, digits := range b.digits {
		for _, digit := range digits {
			t.Fields[i] = append(t.Fields[i], digit.Bitmap())
		}
	}
	return t
}
