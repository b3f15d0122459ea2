package keys

import (
	"maps"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/keyspace"
	"github.com/throngdb/throng/engine/internal/object"
)

// follower is a day of an event, or a location, that takes on each change to a
// key. What it has from elsewhere stays, and does not show in the key.
type follower struct {
	Adoption
	day int
}

func (f follower) isDay() bool { return f.Kind == catalog.EventKind }

func (tx *Tx) followersOf(name string) (all []follower) {
	for _, a := range tx.catalog.Bridge.Adoptions {
		if a.Kind == catalog.TagKind {
			continue
		}
		if day, ok := claim(a, name); ok && tx.inForce(a) {
			all = append(all, follower{a, day})
		}
	}
	return all
}

func (f follower) follow(k *Key) {
	c := k.tx.catalog
	e := *c.Names.Exact(f.Name)
	if f.isDay() {
		added, removed := k.changedBits()
		e.Event = withUsers(e.Event, f.day, added, removed)
	} else {
		e.Attribute = k.locate(e.Attribute)
	}
	c.Names.Put(&e)
}

// changedBits returns known users whose bits are now set, and those whose are not any more.
func (k *Key) changedBits() (added, removed *bitmap.Bitmap) {
	now, known := k.bits().Bitmap(), k.tx.catalog.Known
	if k.replaced {
		return now.Difference(now.Difference(known)), bitsOf(k.stored).Bitmap().Difference(now)
	}
	slices.Sort(k.offsets)
	written := bitmap.FromSorted(bitmap.AutoLayout, k.offsets)
	added = bitmap.FromSorted(bitmap.AutoLayout, slices.DeleteFunc(slices.Clone(k.offsets), func(at uint64) bool { return !now.Has(at) || !known.Has(at) }))
	return added, written.Difference(added)
}

func withUsers(event *catalog.Event, number int, added, removed *bitmap.Bitmap) *catalog.Event {
	day := *event.Day(number)
	day.Table = day.Overwrite(removed, catalog.NewDay(number).Table, nil)
	day.Users = day.Users.Union(added)
	event = event.WithDays(&day)
	for _, other := range event.Days {
		removed = removed.Difference(other.Users)
	}
	event.Ever = event.Ever.Difference(removed).Union(added)
	return event
}

// locate returns a location with the changes to the members that can be user IDs.
func (k *Key) locate(a *catalog.Attribute) *catalog.Attribute {
	c, now, ids := k.tx.catalog, k.places(), k.members
	if k.replaced {
		ids = nil
		for _, members := range [...]*keyspace.Members{membersOf(k.stored), now} {
			for member := range members.After(0) {
				ids = append(ids, string(member))
			}
		}
	}
	var placed, gone []string
	var scores []float64
	for _, id := range ids {
		if score := now.Score([]byte(id)); score == keyspace.Removed {
			gone = append(gone, id)
		} else if catalog.CheckText(id) == nil && !c.Erased.Has(id) {
			placed, scores = append(placed, id), append(scores, score)
		}
	}
	positions, err := c.Intern(placed)
	if err != nil {
		object.Throw(err)
	}
	cells := make(map[uint64]catalog.Cell, len(positions))
	for i, position := range positions {
		cells[position] = catalog.PointCell(PointOf(scores[i]))
	}
	revision, positions := a.Revise(a.Texts), slices.Sorted(maps.Keys(cells))
	for _, position := range positions {
		revision.Set(position, cells[position])
		k.tx.meet(position)
	}
	k.tx.settleKnown()
	positions = append(positions, c.Positions(gone)...)
	slices.Sort(positions)
	return revision.Attribute(bitmap.FromSorted(bitmap.AutoLayout, positions))
}
