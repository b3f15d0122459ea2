package keys

import (
	"bytes"

	"github.com/throngdb/throng/engine/internal/catalog"
)

// Hint names a key that is about to be used and, if that is a long string, a bit.
type Hint struct {
	Name   []byte
	Offset uint64
}

// MaxHints is how many Prefetch takes, which is about what a core's cache holds.
const MaxHints = 64

// Prefetch has the memory that some uses will need fetched together, where each
// would wait for its own in turn. It reads nothing from the disk, and cannot fail.
func (tx *Tx) Prefetch(hints []Hint) {
	var nameSpace [MaxHints][]byte
	var offsetSpace [MaxHints]uint64
	names := nameSpace[:0]
	for len(hints) > 0 {
		name, offsets := hints[0].Name, offsetSpace[:0]
		for ; len(hints) > 0 && bytes.Equal(hints[0].Name, name); hints = hints[1:] {
			offsets = append(offsets, hints[0].Offset)
		}
		if len(offsets) == 1 {
			names = append(names, name)
		} else {
			tx.prefetchBits(name, offsets)
		}
	}
	tx.catalog.Keys.Prefetch(names)
}

func (tx *Tx) prefetchBits(name []byte, offsets []uint64) {
	if bits := tx.catalog.Keys.Bits(name); bits != nil && bits.Formula() == nil {
		bits.Bitmap().Prefetch(offsets)
	} else if e := tx.catalog.Names.Exact(string(name)); e != nil && e.Kind == catalog.TagKind {
		if e.Tag.Prefetch(offsets); tx.writer != nil {
			tx.catalog.Known.Prefetch(offsets)
		}
	}
}
