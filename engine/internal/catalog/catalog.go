// Package catalog says what names and IDs mean at one version of the data.
package catalog

import (
	"iter"
	"strings"

	"github.com/tidwall/btree"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/dictionary"
)

// Catalog is everything that a database holds.
//
// Readers may share a catalog freely, because nobody changes one that has been
// handed out. A writer forks it, changes the fork, and either publishes that or
// lets it go. Forking takes constant time: the name tree is copied on write and
// everything that it points to is immutable.
type Catalog struct {
	// Known is every user. All other bitmaps are subsets of it.
	Known *bitmap.Bitmap
	// IDs gives text IDs their positions.
	IDs *dictionary.Dictionary

	names *btree.Map[string, *Entry] // by treeKey
}

// Entry is what a name stands for. It is immutable.
type Entry struct {
	Name string
	Tag  *bitmap.Bitmap
}

// New returns an empty catalog.
func New() *Catalog {
	return &Catalog{Known: bitmap.Empty, IDs: new(dictionary.Dictionary), names: btree.NewMap[string, *Entry](8)}
}

// Fork returns a copy to change. Only one goroutine may fork a given catalog.
func (c *Catalog) Fork() *Catalog {
	fork := *c
	fork.names = c.names.Copy()
	return &fork
}

// treeKey sorts names without regard to case, so those that differ in case
// alone are neighbours.
func treeKey(name string) string { return Fold(name) + "\x00" + name }

// Exact returns the entry with just that name, or nil.
func (c *Catalog) Exact(name string) *Entry {
	e, _ := c.names.Get(treeKey(name))
	return e
}

// Put adds or replaces an entry.
func (c *Catalog) Put(e *Entry) { c.names.Set(treeKey(e.Name), e) }

// Delete removes an entry.
func (c *Catalog) Delete(e *Entry) { c.names.Delete(treeKey(e.Name)) }

// After yields the entries that sort after a name, in order.
func (c *Catalog) After(name string) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		c.names.Ascend(treeKey(name)+"\x00", func(_ string, e *Entry) bool { return yield(e) })
	}
}

// withPrefix yields the entries whose folded names start with a folded prefix.
func (c *Catalog) withPrefix(prefix string) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		c.names.Ascend(prefix, func(key string, e *Entry) bool { return strings.HasPrefix(key, prefix) && yield(e) })
	}
}
