package catalog

import (
	"iter"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/dictionary"
	"github.com/throngdb/throng/engine/internal/wire"
)

// Record is a part of a catalog that a checkpoint stores under its own name.
type Record interface{ Encode(*wire.Writer) }

// A record's name is one of these, followed for an entry by the entry's name.
const (
	knownRecord = "k"
	idsRecord   = "d"
	entryRecord = "e"
)

// Change is a record as it was and as it is. Either may be nil.
type Change struct {
	Name     string
	Old, New Record
}

// ChangesSince yields the records that differ from those of an earlier catalog.
func (c *Catalog) ChangesSince(old *Catalog) iter.Seq[Change] {
	return func(yield func(Change) bool) {
		if c.Known != old.Known && !yield(Change{knownRecord, old.Known, c.Known}) {
			return
		}
		if c.IDs != old.IDs && !yield(Change{idsRecord, old.IDs, c.IDs}) {
			return
		}
		was, is := old.names.Iter(), c.names.Iter()
		for moreOld, moreNew := was.First(), is.First(); moreOld || moreNew; {
			var change Change
			inOld := moreOld && (!moreNew || was.Key() <= is.Key())
			inNew := moreNew && (!moreOld || is.Key() <= was.Key())
			if inOld {
				change.Name, change.Old = was.Value().Name, was.Value()
				moreOld = was.Next()
			}
			if inNew {
				change.Name, change.New = is.Value().Name, is.Value()
				moreNew = is.Next()
			}
			if change.Old != change.New && !yield(Change{entryRecord + change.Name, change.Old, change.New}) {
				return
			}
		}
	}
}

// Load puts one stored record into the catalog.
func (c *Catalog) Load(name string, r *wire.Reader) error {
	switch name[:1] {
	case knownRecord:
		c.Known = bitmap.Decode(r)
	case idsRecord:
		c.IDs = dictionary.Decode(r)
	case entryRecord:
		c.Put(decodeEntry(name[1:], r))
	default:
		r.Fail()
	}
	return r.Close()
}

const tagKind = 1

// Encode writes what the entry stands for.
func (e *Entry) Encode(w *wire.Writer) {
	w.Uint(tagKind)
	e.Tag.Encode(w)
}

func decodeEntry(name string, r *wire.Reader) *Entry {
	if r.Uint() != tagKind {
		r.Fail()
	}
	return &Entry{Name: name, Tag: bitmap.Decode(r)}
}
