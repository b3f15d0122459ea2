package engine

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/erasure"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/grammar"
)

var (
	// ErrFeedChanged is a request for changes that differs from its feed's last.
	ErrFeedChanged = errors.New("the feed was made for something else")
	// ErrSuperseded is a confirmation of a delta that is not its feed's latest.
	ErrSuperseded = errors.New("a later delta has been offered")
)

// FeedQuery asks who entered and left a segment since a feed's baseline.
type FeedQuery struct {
	Query
	Feed string
	// Tracked lists the columns that the receiver knows users by, if not by ID.
	// A member whose values in them change exits with the old and enters with the new.
	Tracked []string
	// Form is the caller's note of how it sends those values. It comes back with
	// the exits.
	Form string
	// Destination names the kind of receiver. A reset to another one has no exits.
	Destination string
	// Again repeats the last confirmed delta, and changes nothing.
	Again bool
	// Reset accepts a query that differs from the feed's last, and has every
	// member enter.
	Reset bool
}

// Changes returns a delta, after storing that it may be on its way. Until it is
// confirmed, later ones are right whether all of it was applied, some or none.
// Deltas must be applied in the order of their versions.
func (db *DB) Changes(ctx context.Context, q FeedQuery) (_ *Delta, err error) {
	defer object.Catch(&err)
	if q.Again && q.Reset {
		return nil, errorf(ErrInvalid, "a delta cannot both be repeated and start afresh")
	}
	if err := cmp.Or(CheckName(q.Feed), checkScope(scopeOf(ctx), q.Feed)); err != nil {
		return nil, err
	}
	if db.proposes(ctx) && !q.Again {
		return db.replica.proposeOffer(ctx, q)
	}
	for {
		// An erasure or another export of the feed got in first, so this one starts from there.
		if delta, err := db.View(ctx).offer(ctx, q); !errors.Is(err, ErrSuperseded) && !errors.Is(err, ErrExpired) {
			return delta, err
		}
	}
}

func (v *Version) offer(ctx context.Context, q FeedQuery) (*Delta, error) {
	segment, err := v.SegmentContext(ctx, q.Query)
	if err != nil {
		return nil, err
	}
	selection, err := segment.Select(q.Tracked...)
	if err != nil {
		return nil, err
	}
	syntax, err := v.db.parse(q.Expression)
	if err != nil {
		return nil, err
	}
	offered := &catalog.Delta{Version: v.number, To: catalog.Holding{Columns: selection.sources, Form: q.Form}}
	next := &catalog.Feed{Destination: q.Destination, Offered: offered}
	if next.Expression, _, err = erasure.Unnamed(v.catalog, q.Feed, grammar.Format(syntax)); err != nil {
		return nil, err
	}
	old, err := v.catalog.Feeds.Find(q.Feed)
	if err != nil {
		return nil, nameError(err)
	}
	if old != nil {
		if v.shown(old.Feed.Expression) == "" { // its baseline tells who was in something hidden
			return nil, errorf(ErrDenied, "the feed %q follows something that this token may not use", old.Name)
		}
		// A cluster that was restored into numbers its versions afresh.
		q.Feed, offered.Version = old.Name, max(v.number, old.Feed.Latest().Version+1)
		if err := continueFeed(q, old.Feed, next); err != nil {
			return nil, err
		}
	}
	if q.Again {
		if next.Confirmed == nil {
			return nil, errorf(ErrUnknownName, "the feed %q has no confirmed delta to repeat", q.Feed)
		}
		return newDelta(ctx, segment, next.Confirmed)
	}
	if offered.To.Sure, err = segment.members(ctx); err != nil {
		return nil, err
	}
	offered.To.Maybe = offered.To.Sure
	delta, err := newDelta(ctx, segment, offered)
	if err != nil {
		return nil, err
	}
	j := new(job)
	j.apply = func(c *catalog.Catalog) error {
		if now, _ := c.Feeds.Find(q.Feed); now != old || c.Epoch != v.catalog.Epoch || c.Era != v.catalog.Era {
			return ErrSuperseded
		}
		c.Feeds.Put(&catalog.Entry{Name: q.Feed, Kind: catalog.FeedKind, Feed: next})
		j.purgeFarewells(c, old)
		return nil
	}
	_, err = v.db.applier.submit(ctx, j)
	return delta, err
}

// continueFeed has next start from whatever old's receiver may hold.
func continueFeed(q FeedQuery, old, next *catalog.Feed) error {
	was, is := old.Latest().To, next.Offered.To
	sameColumns := slices.EqualFunc(was.Columns, is.Columns, func(a, b catalog.Source) bool { return a.Name == b.Name })
	switch {
	case q.Reset && old.Destination != next.Destination:
	case q.Reset:
		next.Offered.From, next.Offered.Farewells = old.Holdings(), old.Unconfirmed()
		for i := range next.Offered.From {
			next.Offered.From[i].Sure = bitmap.Empty
		}
	case old.Expression != next.Expression:
		return errorf(ErrFeedChanged, "the feed %q follows another expression: %.200s", q.Feed, old.Expression)
	case old.Destination != next.Destination || was.Form != is.Form || !sameColumns:
		return errorf(ErrFeedChanged, "the feed %q was last exported with another platform, address column or region", q.Feed)
	default:
		next.Confirmed, next.Offered.From, next.Offered.Farewells = old.Confirmed, old.Holdings(), old.Unconfirmed()
	}
	return nil
}

// ConfirmChanges moves a feed's baseline to the delta with that version, which
// has arrived whole. It may be repeated. If a later delta has been offered, it
// fails with ErrSuperseded; that one covers this one.
func (db *DB) ConfirmChanges(ctx context.Context, feed string, version uint64) error {
	if db.proposes(ctx) {
		_, err := propose[any](ctx, db.replica, request{Kind: confirmRequest, Feed: &FeedQuery{Feed: feed}, Version: version}, nil)
		return err
	}
	return db.changeFeed(ctx, feed, func(feeds catalog.Names, e *catalog.Entry) error {
		next := *e.Feed
		if next.Latest().Version != version {
			return errorf(ErrSuperseded, "the latest export of the feed %q is of version %d, not %d", e.Name, next.Latest().Version, version)
		}
		next.Confirmed, next.Offered = next.Latest(), nil
		feeds.Put(&catalog.Entry{Name: e.Name, Kind: catalog.FeedKind, Feed: &next})
		return nil
	})
}

// DropFeed forgets a feed.
func (db *DB) DropFeed(ctx context.Context, feed string) error {
	if db.proposes(ctx) {
		_, err := propose[any](ctx, db.replica, request{Kind: dropFeedRequest, Feed: &FeedQuery{Feed: feed}}, nil)
		return err
	}
	return db.changeFeed(ctx, feed, func(feeds catalog.Names, e *catalog.Entry) error {
		feeds.Delete(e)
		return nil
	})
}

func (db *DB) changeFeed(ctx context.Context, name string, change func(catalog.Names, *catalog.Entry) error) error {
	if err := CheckName(name); err != nil {
		return err
	}
	j := &job{shrinks: true}
	j.apply = func(c *catalog.Catalog) error {
		e, err := c.Within(scopeOf(ctx)).Feeds.Resolve(name)
		if err != nil {
			return errorf(ErrUnknownName, "no feed: %v", err)
		}
		defer j.purgeFarewells(c, e)
		return change(c.Feeds, e)
	}
	_, err := db.applier.submit(ctx, j)
	return err
}

// FeedInfo describes a feed as of its latest delta.
type FeedInfo struct {
	Name, Expression, Destination string
	Users, Version                uint64
	Confirmed                     bool
}

// Feeds yields the feeds whose names sort after the given one.
func (v *Version) Feeds(after string) iter.Seq[FeedInfo] {
	return func(yield func(FeedInfo) bool) {
		for e := range v.catalog.Feeds.After(after) {
			f, latest := e.Feed, e.Feed.Latest()
			if !yield(FeedInfo{e.Name, v.shown(f.Expression), f.Destination, latest.To.Sure.Count(), latest.Version, f.Offered == nil}) {
				return
			}
		}
	}
}
