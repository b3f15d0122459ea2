package keys

import (
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/exec"
	"github.com/throngdb/throng/engine/internal/keyspace"
)

// Writer holds what lasts from one writing Tx to the next.
type Writer struct {
	watches map[string]map[*Watch]bool
	// flips is kept so that a busy key does not grow a table for every Tx.
	flips pending
	spare scratch
}

// scratch is the memory that a Tx passes on, which would otherwise be many times
// what it stores. One that only reads has nothing but keys.
type scratch struct {
	open    map[string]*Key
	changed []*Key
	keys    []*Key // in use, and beyond the length blank or nil
	items   []keyspace.Item
	effects []byte
	met     []uint64 // users to make known
}

// A Tx that was larger than this passes nothing on.
const maxSpareKeys, maxSpareSlots, maxSpareBytes = 4096, 1 << 14, 1 << 20

// Begin returns a Tx that changes c. It ends the use of the last one's effects.
func (w *Writer) Begin(c *catalog.Catalog, x *exec.Executor, now int64) *Tx {
	tx := &Tx{catalog: c, executor: x, now: now, writer: w, scratch: w.spare}
	if w.spare, tx.log.Bytes = (scratch{}), tx.effects; tx.open == nil {
		tx.open = map[string]*Key{}
	}
	return tx
}

// End settles the changes. It returns their effects, and the size of the strings
// that these make without holding them. The Tx and its keys must not be used again.
func (tx *Tx) End() (effects []byte, debt uint64) {
	tx.settle()
	if len(tx.keys) <= maxSpareKeys && cap(tx.log.Bytes)+8*cap(tx.met) <= maxSpareBytes {
		tx.keys, tx.effects = blanked(tx.keys), tx.log.Bytes[:0]
		tx.writer.spare = tx.scratch
	}
	tx.scratch = scratch{}
	return tx.log.Bytes, tx.debt
}

// blanked returns keys that are no longer in use, for blankKey to find.
func blanked(keys []*Key) []*Key {
	for _, k := range keys {
		*k = Key{}
	}
	return keys[:0]
}

// blankKey returns memory for a key.
func (tx *Tx) blankKey() *Key {
	n := len(tx.keys)
	switch {
	case n > maxSpareKeys:
		return new(Key)
	case n < cap(tx.keys) && tx.keys[:n+1][n] != nil:
		tx.keys = tx.keys[:n+1]
	default:
		tx.keys = append(tx.keys, new(Key))
	}
	return tx.keys[n]
}
