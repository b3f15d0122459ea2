package catalog

import (
	"iter"

	"github.com/tidwall/btree/v2"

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

	epochRecord    = "p"
	receiptRecord  = "i"
	lifetimeRecord = "l"
	keysRecord     = "y"
	bridgeRecord   = "b"
	erasedRecord   = "x"
	bookmarkRecord = "m"
)

// Change is a record as it was and as it is. Either may be nil.
type Change struct {
	Name     string
	Old, New Record
}

// Records yields all of the catalog, as the changes that make it from nothing.
func (c *Catalog) Records() iter.Seq[Change] { return c.ChangesSince(New()) }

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
		if c.Epoch != old.Epoch && !yield(Change{epochRecord, old.Epoch, c.Epoch}) {
			return
		}
		if c.Erased != old.Erased && !yield(Change{erasedRecord, old.Erased, c.Erased}) {
			return
		}
		if c.Bookmarks != old.Bookmarks && !yield(Change{bookmarkRecord, old.Bookmarks, c.Bookmarks}) {
			return
		}
		if !c.Receipts.changes(old.Receipts, yield) || !c.Lifetimes.changes(old.Lifetimes, yield) || !c.keyChanges(old, yield) {
			return
		}
		_ = c.Names.changes(old.Names, entryRecord, yield) && c.Saved.changes(old.Saved, savedRecord, yield) &&
			c.Feeds.changes(old.Feeds, feedRecord, yield)
	}
}

func (n Names) changes(old Names, prefix string, yield func(Change) bool) bool {
	return treeChanges(old.tree, n.tree, func(e *Entry) string { return prefix + e.Name }, yield)
}

// treeChanges yields the records that differ between two trees, until yield
// returns false.
func treeChanges[R interface {
	comparable
	Record
}](old, next *btree.Map[string, R], name func(R) string, yield func(Change) bool) bool {
	before, stop := iter.Pull2(old.All())
	defer stop()
	oldKey, was, more := before()
	for key, is := range next.All() {
		for ; more && oldKey < key; oldKey, was, more = before() {
			if !yield(Change{name(was), was, nil}) {
				return false
			}
		}
		change := Change{New: is}
		if more && oldKey == key {
			change.Old = was
			oldKey, was, more = before()
		}
		if change.Old != change.New && !yield(Change{name(is), change.Old, is}) {
			return false
		}
	}
	for ; more; _, was, more = before() {
		if !yield(Change{name(was), was, nil}) {
			return false
		}
	}
	return true
}

// Load puts one stored record into the catalog.
func (c *Catalog) Load(name string, r *wire.Reader) error {
	switch name[:min(1, len(name))] {
	case epochRecord:
		c.Epoch = Epoch(r.Text())
	case receiptRecord:
		c.Receipts.put(DecodeReceipt(name[1:], r))
	case lifetimeRecord:
		c.Lifetimes.Put(&Lifetime{name[1:], r.Int(), int(r.Int())})
	case keysRecord:
		c.Keys = c.Keys.Load(name[1:], r)
	case bridgeRecord:
		c.Bridge = decodeBridge(r)
	case erasedRecord:
		c.Erased = decodeErasures(r)
	case bookmarkRecord:
		c.Bookmarks = decodeBookmarks(r)
	case knownRecord:
		c.Known = bitmap.Decode(r)
	case idsRecord:
		c.IDs = dictionary.Decode(r)
	case entryRecord:
		c.Names.load(decodeEntry(name[1:], r))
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
