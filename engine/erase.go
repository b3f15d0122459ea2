package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/erasure"
	"github.com/throngdb/throng/engine/keys"
)

// MaxErased limits the IDs in one call of Erase or Unerase.
const MaxErased = 5_000_000

// Erased says what an erasure found. It counts a repeated ID once.
type Erased struct {
	Version uint64
	// Users is how many known users it removed, and Before how many of the IDs had
	// been erased already.
	Users, Before uint64
	// Unknown lists the other IDs, which are kept out from now on all the same.
	Unknown []string
	// Rewritten names the saved segments that named the users, and Quoting those
	// that still hold a value that only they had, but that is no ID or address.
	Rewritten, Quoting []string
	// Feeds names those that have an erased user's exit yet to send.
	Feeds []string
}

// Erase removes users from everything, in one step, and has every later write and
// import skip them. All earlier versions end: reading one fails with ErrExpired.
//
// Their bytes leave the database's files soon after. Purge waits for that.
func (db *DB) Erase(ctx context.Context, ids []string) (done Erased, err error) {
	if ids, err = erasable(ctx, ids); err != nil {
		return Erased{}, err
	}
	if db.proposes(ctx) {
		return proposeIDs[Erased](ctx, db.replica, eraseRequest, ids)
	}
	j := &job{shrinks: true}
	j.apply = func(c *catalog.Catalog) error {
		fresh := slices.DeleteFunc(ids, c.Erased.Has)
		if done.Before = uint64(len(ids) - len(fresh)); len(fresh) == 0 {
			done.Version, done.Feeds = db.applier.number, owingFeeds(c)
			return errUnchanged
		}
		known := make([]uint64, len(fresh)/64+1)
		for i, position := range c.Positions(fresh) {
			if c.Known.Has(position) {
				known[i/64] |= 1 << (i % 64)
			}
		}
		known = c.Shard.Or(known)
		for i := range fresh {
			if known[i/64]>>(i%64)&1 == 0 {
				done.Unknown = append(done.Unknown, fresh[i])
			}
		}
		remarks, err := db.remove(ctx, c, erasure.Named(c, fresh))
		done.Users, done.Rewritten, done.Quoting = uint64(len(fresh)-len(done.Unknown)), remarks.Rewritten, remarks.Quoting
		c.Erased, done.Feeds, j.purges = c.Erased.With(fresh), owingFeeds(c), afterErasure
		return err
	}
	version, err := db.applier.submit(ctx, j)
	if err != nil && !errors.Is(err, errUnchanged) {
		return Erased{}, err
	}
	done.Version = max(done.Version, version)
	return done, nil
}

// remove takes users out of a catalog. It stores each entry as it goes, whatever
// the room on the disk, so that an erasure of many needs little memory.
func (db *DB) remove(ctx context.Context, c *catalog.Catalog, users erasure.Users) (erasure.Remarks, error) {
	keys.Erase(c, users)
	return erasure.Remove(c, users, func(e *catalog.Entry) error {
		for o := range e.Objects() {
			if _, err := db.checkpoints.pool.Keep(o); err != nil {
				return err
			}
		}
		return ctx.Err()
	})
}

func owingFeeds(c *catalog.Catalog) (names []string) {
	for e := range c.Feeds.After("") {
		if len(e.Feed.Unconfirmed()) > 0 {
			names = append(names, e.Name)
		}
	}
	return names
}

// Unerased says what Unerase found.
type Unerased struct {
	Version uint64
	// IDs is how many were let back in, and Others lists those that were not erased.
	IDs    uint64
	Others []string
}

// Unerase lets IDs be written to again. None of their data comes back.
func (db *DB) Unerase(ctx context.Context, ids []string) (done Unerased, err error) {
	if ids, err = erasable(ctx, ids); err != nil {
		return Unerased{}, err
	}
	if db.proposes(ctx) {
		return proposeIDs[Unerased](ctx, db.replica, uneraseRequest, ids)
	}
	done.Version, err = db.applier.submit(ctx, &job{shrinks: true, apply: func(c *catalog.Catalog) error {
		done.Others = slices.DeleteFunc(slices.Clone(ids), c.Erased.Has)
		if done.IDs = uint64(len(ids) - len(done.Others)); done.IDs == 0 {
			return errUnchanged
		}
		c.Erased = c.Erased.Without(ids)
		return nil
	}})
	if errors.Is(err, errUnchanged) {
		done.Version, err = db.Current().number, nil
	}
	return done, err
}

// erasable checks some IDs, and returns them sorted and distinct in a new slice.
func erasable(ctx context.Context, ids []string) ([]string, error) {
	if scopeOf(ctx) != nil {
		return nil, errorf(ErrDenied, "erasure needs a token for all of the data")
	}
	if len(ids) > MaxErased {
		return nil, errorf(ErrInvalid, "one call takes at most %d IDs, not %d", MaxErased, len(ids))
	}
	return slices.Compact(slices.Sorted(slices.Values(ids))), checkIDs(ids)
}
