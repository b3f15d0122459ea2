package catalog

import (
	"iter"

	"github.com/tidwall/btree/v2"

	"github.com/throngdb/throng/engine/internal/wire"
)

// Lifetime bounds how long a name's data is kept. It lies apart from the name's
// entry, so that it outlasts whatever replaces the data.
type Lifetime struct {
	Name string
	// Expires is when a tag is dropped, in Unix milliseconds.
	Expires int64
	// Days is how many days before today an event keeps.
	Days int
}

// Encode writes all but the name.
func (l *Lifetime) Encode(w *wire.Writer) {
	w.Int(l.Expires)
	w.Int(int64(l.Days))
}

// Lifetimes holds them by exact name.
type Lifetimes struct{ tree *btree.Map[string, *Lifetime] }

func newLifetimes() Lifetimes { return Lifetimes{btree.NewMap[string, *Lifetime]()} }

func (ls Lifetimes) fork() Lifetimes { return Lifetimes{ls.tree.Clone()} }

// Of returns a name's lifetime, or nil.
func (ls Lifetimes) Of(name string) *Lifetime { return ls.tree.Get(name) }

// RetainedDays returns how many days before today an event keeps, or 0 for all.
// A part without a period of its own follows its whole.
func (c *Catalog) RetainedDays(event *Entry) int {
	life := c.Lifetimes.Of(event.Name)
	if life == nil && event.Event.PartOf != "" {
		if whole, _ := c.Names.Find(event.Event.PartOf); whole != nil {
			life = c.Lifetimes.Of(whole.Name)
		}
	}
	if life == nil {
		return 0
	}
	return life.Days
}

// Put adds or replaces a lifetime.
func (ls Lifetimes) Put(l *Lifetime) { ls.tree.Set(l.Name, l) }

// Delete lets a name's data stay for ever.
func (ls Lifetimes) Delete(name string) { ls.tree.Delete(name) }

// All yields them in order.
func (ls Lifetimes) All() iter.Seq[*Lifetime] { return ls.After("") }

// After yields those whose names sort after the given one.
func (ls Lifetimes) After(name string) iter.Seq[*Lifetime] {
	return func(yield func(*Lifetime) bool) {
		ls.tree.Ascend(name + "\x00")(func(_ string, l *Lifetime) bool { return yield(l) })
	}
}

func (ls Lifetimes) changes(old Lifetimes, yield func(Change) bool) bool {
	return treeChanges(old.tree, ls.tree, func(l *Lifetime) string { return lifetimeRecord + l.Name }, yield)
}
