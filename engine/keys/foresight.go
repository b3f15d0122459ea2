package keys

import "github.com/throngdb/throng/engine/internal/keyspace"

// How many keys and offsets can be expected at once.
const (
	MaxExpectedKeys = keyspace.MaxExpected
	MaxExpectedBits = 64
)

// Expect says which keys will be asked for next. It changes nothing but their speed.
func (tx *Tx) Expect(names [][]byte) { tx.catalog.Keys.Expect(names) }

// foresight is bits that were looked up together, before they were asked for.
type foresight struct {
	of        *keyspace.Bits
	offsets   [MaxExpectedBits]uint64
	set       [MaxExpectedBits]bool
	next, end int
}

// Expect says which bits will be read or written next. It changes nothing but their speed.
func (k *Key) Expect(offsets []uint64) {
	if bits, f := k.value.Bits, &k.tx.foresight; bits != nil && bits.Formula() == nil {
		f.of, f.next, f.end = bits, 0, copy(f.offsets[:], offsets)
		bits.Bitmap().AppendHas(f.set[:0], f.offsets[:f.end])
	}
}

// take returns a bit, if it is the one that was expected next.
func (f *foresight) take(of *keyspace.Bits, offset uint64) (set, ok bool) {
	for f.of == of && f.next < f.end {
		// Those that were flipped or refused are never asked for.
		if f.next++; f.offsets[f.next-1] == offset {
			return f.set[f.next-1], true
		}
	}
	return false, false
}
