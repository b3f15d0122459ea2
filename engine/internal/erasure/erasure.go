// Package erasure takes users out of a catalog so that none of its records or
// objects keeps a trace of them. What holds no trace is shared with the old
// catalog, and so is not stored again.
package erasure

import (
	"iter"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/radix"
)

// Users is who is to go.
type Users struct {
	// Positions has each of them that has one, and HasID tests for any of them.
	Positions *bitmap.Bitmap
	HasID     func(string) bool
}

// Named returns the users with some IDs.
func Named(c *catalog.Catalog, ids []string) Users {
	named := make(map[string]bool, len(ids))
	for _, id := range ids {
		named[id] = true
	}
	positions := slices.DeleteFunc(c.Positions(ids), func(p uint64) bool { return p == catalog.NoPosition })
	radix.Sort(positions, 0)
	return Users{bitmap.FromSorted(bitmap.AutoLayout, positions), func(id string) bool { return named[id] }}
}

// Among returns the users of c who were erased from another catalog.
func Among(c *catalog.Catalog, erased *catalog.Erasures) Users {
	sieve, texts := erased.Sieve(), bitmap.NewBuilder(bitmap.AutoLayout)
	for code := range uint32(c.IDs.Len()) {
		if sieve.Has(c.IDs.Text(code)) {
			texts.AddPosition(catalog.FirstText + uint64(code))
		}
	}
	return Users{erased.Integers().Union(texts.Bitmap()), sieve.Has}
}

// Remarks is what an operator should hear about a removal.
type Remarks struct {
	// Rewritten names the saved segments that named the users. Quoting names those
	// that still quote a value which only they had, and which may be anybody's.
	Rewritten, Quoting []string
}

// removal is the taking of some users out of one catalog's entries.
type removal struct {
	Users
	Remarks
	catalog *catalog.Catalog
	// ownValues has, for each text attribute, the folded values that only they had.
	ownValues map[string]map[string]bool
	// scrubbed keeps attributes that were alike, such as in a feed, alike.
	scrubbed map[string][][2]*catalog.Attribute
}

func newRemoval(c *catalog.Catalog, users Users) *removal {
	return &removal{Users: users, catalog: c, ownValues: map[string]map[string]bool{}, scrubbed: map[string][][2]*catalog.Attribute{}}
}

// Remove takes the users out of all of c but its keys. It shows keep each entry
// that it makes, so that those need not all stay in memory.
func Remove(c *catalog.Catalog, users Users, keep func(*catalog.Entry) error) (Remarks, error) {
	r := newRemoval(c, users)
	for _, names := range [...]catalog.Names{c.Names, c.Saved, c.Feeds} {
		for _, old := range slices.Collect(names.After("")) {
			e, err := r.entry(*old)
			if err == nil && e != *old {
				names.Put(&e)
				err = keep(&e)
			}
			if err != nil {
				return Remarks{}, err
			}
		}
	}
	c.Known = c.Known.Scrubbed(users.Positions)
	c.Vacate(slices.Collect(textPositions(users.Positions)))
	return r.Remarks, nil
}

// textPositions yields those of some users who have text IDs.
func textPositions(users *bitmap.Bitmap) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for key, offsets := range users.Offsets() {
			for i := 0; i < len(offsets) && key >= bitmap.Key(catalog.FirstText); i++ {
				if !yield(bitmap.Position(key, offsets[i])) {
					return
				}
			}
		}
	}
}

func (r *removal) entry(e catalog.Entry) (_ catalog.Entry, err error) {
	switch {
	case e.Tag != nil:
		e.Tag = e.Tag.Scrubbed(r.Positions)
	case e.Attribute != nil:
		before := e.Attribute
		if e.Attribute = r.attribute(catalog.Source{Name: e.Name, Attribute: before}); e.Kind == catalog.TextKind {
			r.noteOwnValues(e.Name, before, e.Attribute)
		}
	case e.Event != nil:
		e.Event = r.event(e.Event)
	case e.Feed != nil:
		e.Feed, err = r.feed(e.Name, e.Feed)
	default:
		e.Expression, err = r.saved(e.Name, e.Expression)
	}
	return e, err
}

func (r *removal) event(e *catalog.Event) *catalog.Event {
	days, ever := make([]*catalog.Day, len(e.Days)), e.Ever.Scrubbed(r.Positions)
	changed := ever != e.Ever
	for i, old := range e.Days {
		day, scrubbed := *old, false
		day.Table, scrubbed = old.Scrubbed(r.Positions)
		days[i], changed = &day, changed || scrubbed
	}
	r.catalog.Shard.NoteElsewhere(days)
	next := e.WithDays(days...)
	if next.Ever = ever; !changed && len(next.Days) == len(e.Days) {
		return e
	}
	return next
}
