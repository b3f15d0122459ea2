package engine

import (
	"iter"
	"sync"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/value"
)

// Version is all of the data as it was after one write.
//
// A version never changes, so readers and writers do not wait for each other,
// and all that is asked of one version agrees. There is nothing to release:
// what only old versions need is deleted once the last of them is unreachable.
type Version struct {
	db      *DB
	number  uint64
	catalog *catalog.Catalog
	plans   cache[Segment]
	views   sync.Map // from a *Scope to the *Version within it
	isAlone bool     // see alone
}

// Number counts the writes up to this version. It is the position in the log.
func (v *Version) Number() uint64 { return v.number }

// KnownUsers returns how many users there are, or in a cluster how many this
// shard holds. Tally has them all.
func (v *Version) KnownUsers() uint64 { return v.catalog.Known.Count() }

// Layout is how a tag is held. It never changes an answer.
type Layout = bitmap.Layout

// The layouts.
const (
	// Auto holds each block in the form that is quickest to query for its size.
	Auto = bitmap.AutoLayout
	// Dense holds every block in use as 8 KiB in Redis's bit order.
	Dense = bitmap.DenseLayout
	// Roaring holds every block as roaring's smallest container.
	Roaring = bitmap.RoaringLayout
	// Both holds dense blocks to scan, and arrays of the sparse ones to list.
	Both = bitmap.BothLayout
)

// Kind is what a name stands for.
type Kind = catalog.Kind

// The kinds.
const (
	Tag               = catalog.TagKind
	TextAttribute     = catalog.TextKind
	NumberAttribute   = catalog.NumberKind
	DateAttribute     = catalog.DateKind
	LocationAttribute = catalog.LocationKind
	Event             = catalog.EventKind
	SavedSegment      = catalog.SavedKind
)

// NameInfo describes a name.
type NameInfo struct {
	Name string
	Kind Kind
	// Users is how many are in the tag, have the attribute or ever had the event.
	Users  uint64
	Layout Layout
	// Forms names the forms that those users are held in, such as "packed+roaring".
	Forms string
	// Bytes is the memory that the data takes when all of it is loaded.
	Bytes uint64
	// FirstDay and LastDay, as YYYY-MM-DD, are set for an event with data.
	FirstDay, LastDay string
	// Expression is set for a saved segment.
	Expression string
}

// Names yields the tags, attributes and events whose names sort after the given
// one, without regard to case.
func (v *Version) Names(after string) iter.Seq[NameInfo] {
	return v.describe(v.catalog.Names.After(after))
}

// SavedSegments is Names for the saved segments, whose names are their own.
func (v *Version) SavedSegments(after string) iter.Seq[NameInfo] {
	return v.describe(v.catalog.Saved.After(after))
}

func (v *Version) describe(entries iter.Seq[*catalog.Entry]) iter.Seq[NameInfo] {
	return func(yield func(NameInfo) bool) {
		for e := range entries {
			users := e.Users()
			info := NameInfo{Name: e.Name, Kind: e.Kind, Users: v.catalog.CountUsers(e), Layout: users.Layout(), Forms: users.Forms(), Expression: v.shown(e.Expression)}
			for o := range e.Objects() {
				info.Bytes += uint64(o.Size())
			}
			if e.Kind == Event && len(e.Event.Days) > 0 {
				days := e.Event.Days
				info.FirstDay, info.LastDay = value.DayStart(days[0].Number).String(), value.DayStart(days[len(days)-1].Number).String()
			}
			if !yield(info) {
				return
			}
		}
	}
}

// TimeZone returns the IANA name of the zone that days follow.
func (v *Version) TimeZone() string { return v.catalog.Zone.String() }
