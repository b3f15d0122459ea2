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
	zoneRecord  = "z"
	entryRecord = "e"
	savedRecord = "s"
	feedRecord  = "f"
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
		if c.Zone != old.Zone && !yield(Change{zoneRecord, old.Zone, c.Zone}) {
			return
		}
		_ = c.Names.changes(old.Names, entryRecord, yield) && c.Saved.changes(old.Saved, savedRecord, yield) &&
			c.Feeds.changes(old.Feeds, feedRecord, yield)
	}
}

func (n Names) changes(old Names, prefix string, yield func(Change) bool) bool {
	was, is := old.tree.Iter(), n.tree.Iter()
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
		if change.Old != change.New && !yield(Change{prefix + change.Name, change.Old, change.New}) {
			return false
		}
	}
	return true
}

// Load puts one stored record into the catalog.
func (c *Catalog) Load(name string, r *wire.Reader) error {
	switch name[:1] {
	case knownRecord:
		c.Known = bitmap.Decode(r)
	case idsRecord:
		c.IDs = dictionary.Decode(r)
	case entryRecord:
		c.Names.Put(decodeEntry(name[1:], r))
	case savedRecord:
		c.Saved.Put(decodeEntry(name[1:], r))
	case feedRecord:
		c.Feeds.Put(decodeEntry(name[1:], r))
	case zoneRecord:
		zone, err := LoadZone(r.Text())
		if err != nil {
			return err
		}
		c.Zone = zone
	default:
		r.Fail()
	}
	return r.Close()
}
