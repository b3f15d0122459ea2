package keys

import (
	"github.com/throngdb/throng/engine/internal/catalog"
)

// Watch notices changes to some keys, from one writing Tx to a later one. The
// zero value watches none.
type Watch struct {
	seen      map[string]sighting
	disturbed bool
}

// sighting is what shows the changes that no Tx makes.
type sighting struct {
	expiry int64          // which is gone once it has passed
	tag    *catalog.Entry // for writes by name
	epoch  catalog.Epoch  // for a restore
}

// Len returns how many keys are watched.
func (w *Watch) Len() int { return len(w.seen) }

// Watch adds a key to w.
func (tx *Tx) Watch(w *Watch, name []byte) {
	if _, ok := w.seen[string(name)]; ok {
		return
	}
	if tx.Key(name).changed {
		tx.whole()
	}
	k := tx.Key(name)
	if w.seen == nil {
		w.seen = map[string]sighting{}
	}
	if tx.writer.watches == nil {
		tx.writer.watches = map[string]map[*Watch]bool{}
	}
	if tx.writer.watches[k.name] == nil {
		tx.writer.watches[k.name] = map[*Watch]bool{}
	}
	w.seen[k.name], tx.writer.watches[k.name][w] = sighting{k.Expiry(), k.tag, tx.catalog.Epoch}, true
}

// Unwatch empties w, and reports whether any of its keys has changed.
func (tx *Tx) Unwatch(w *Watch) (disturbed bool) {
	disturbed = w.disturbed
	for name, then := range w.seen {
		k := tx.Key([]byte(name))
		disturbed = disturbed || then != sighting{k.Expiry(), k.tag, tx.catalog.Epoch}
		if delete(tx.writer.watches[name], w); len(tx.writer.watches[name]) == 0 {
			delete(tx.writer.watches, name)
		}
	}
	*w = Watch{}
	return disturbed
}
