package engine

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/value"
)

// CommitOptions say how an import meets the data that is there.
type CommitOptions struct {
	// Replace makes the staged users the only ones in each staged tag, attribute
	// and day of an event.
	Replace bool
	// AllowShrink lets a replacement hold nobody, or remove more than half (and
	// over 100) of those users. Otherwise that fails with ErrShrink, so that a
	// cut-off file cannot empty a list of those who unsubscribed.
	AllowShrink bool
	// Append adds to days on which an event has data. Without it or Replace, such
	// a day fails with ErrDayLoaded.
	Append bool
	Keep   Keep
	// Once has a repeat of the import change nothing. Its Content must stand for
	// all that was staged.
	Once Once
}

// Imported says what an import changed.
type Imported struct {
	Version uint64
	// NewUsers is how many were not known before.
	NewUsers uint64
	// Tags, Attributes and Events are how many of each the import touched.
	Tags, Attributes, Events uint64
	// Added and Removed count memberships, over all those tags.
	Added, Removed uint64
	// Erased is how many rows were skipped for being about erased users.
	Erased uint64
}

// committing is an import on its way into a catalog.
type committing struct {
	CommitOptions
	Imported
	ctx     context.Context
	db      *DB
	staged  *Import
	catalog *catalog.Catalog
	users   []*bitmap.Bitmap // everyone in the import
	// late has at least those who were erased after their rows were staged.
	late        *bitmap.Bitmap
	droppedRows bool // of theirs
	// replacements wait to be judged by the counts of all shards.
	replacements []replacement
}

// Commit applies everything that was staged, or nothing.
func (im *Import) Commit(ctx context.Context, opts CommitOptions) (_ Imported, err error) {
	defer im.Close()
	if im.err != nil {
		return Imported{}, im.err
	}
	im.err = errorf(ErrInvalid, "the import is over")
	defer object.Catch(&err)
	if opts.Append && opts.Replace || opts.Keep > KeepLast {
		return Imported{}, errorf(ErrInvalid, "an import cannot both append and replace, and can only keep the first or the last row")
	}
	if im.recording != nil {
		return im.recording.propose(ctx, opts)
	}
	k := &committing{CommitOptions: opts, ctx: ctx, db: im.db, staged: im}
	if err := im.settle(ctx); err != nil {
		return Imported{}, err
	}
	if k.users, err = im.finishSets(ctx); err != nil {
		return Imported{}, err
	}
	version, err := im.submit(ctx, opts.Once, &k.Imported, func(c *catalog.Catalog) error {
		k.catalog = c
		return im.apply(k)
	})
	if err != nil {
		return Imported{}, err
	}
	k.Version = version
	return k.Imported, nil
}

func (im *Import) apply(k *committing) error {
	if (im.table != nil || im.events != nil) && k.catalog.Zone.String() != im.zone.String() {
		return errorf(ErrConflict, "the time zone was changed during the import")
	}
	k.dropLate()
	k.dropForeign()
	err := im.applyTags(k)
	if err == nil && im.table != nil {
		err = im.table.apply(k)
	}
	if err == nil && im.events != nil {
		err = im.events.apply(k)
	}
	if err != nil {
		return err
	}
	users, err := im.unite(k.ctx, k.users)
	if err != nil {
		return err
	}
	known := k.catalog.Known.Union(users)
	k.Erased = im.skipped
	k.NewUsers, k.catalog.Known = known.Count()-k.catalog.Known.Count(), known
	if listed, err := k.total(users.Count()); err != nil {
		return err
	} else if k.Replace && !k.AllowShrink && listed == 0 {
		return errorf(ErrShrink, "the replacement holds no users")
	}
	return k.ctx.Err()
}

func (im *Import) applyTags(k *committing) error {
	names := make([]string, len(im.order))
	for i, t := range im.order {
		names[i] = t.name
	}
	entries, err := k.entries(names, Tag)
	if err != nil {
		return err
	}
	for i, e := range entries {
		users, kept := im.order[i].parts[0], e.Tag.Count()
		if k.Replace {
			if err := k.checkShrink(e.Tag, users, e.Name); err != nil {
				return err
			}
			kept, users = bitmap.IntersectionCount(e.Tag, users), users.InLayout(e.Tag.Layout())
		} else {
			users = e.Tag.Union(users)
		}
		k.Tags, k.Added, k.Removed = k.Tags+1, k.Added+users.Count()-kept, k.Removed+e.Tag.Count()-kept
		if err := k.put(e.WithTag(users)); err != nil {
			return err
		}
	}
	return nil
}

// entries finds or makes the entries that an import writes to. A name that
// differs from a stored one in case alone means that one, as in an expression,
// unless the import itself tells several such spellings apart.
func (k *committing) entries(names []string, kind Kind) (_ []*catalog.Entry, err error) {
	spellings := map[string]int{}
	for _, name := range names {
		spellings[value.Fold(name)]++
	}
	entries := make([]*catalog.Entry, len(names))
	for i, name := range names {
		e := k.catalog.Names.Exact(name)
		if e == nil && spellings[value.Fold(name)] == 1 {
			if e, err = k.catalog.Names.Find(name); err != nil {
				return nil, nameError(err)
			}
		}
		if e == nil && kind == Tag {
			if err := k.catalog.CheckUnadopted(name); err != nil {
				return nil, errorf(ErrConflict, "%v", err)
			}
		}
		if entries[i], err = ofKind(e, name, kind); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

func (k *committing) meet(users *bitmap.Bitmap) { k.users = append(k.users, users) }

// put stores an entry's data at once, so that it can leave memory while the
// commit goes on. The checkpoint that ends the commit would store it anyway.
func (k *committing) put(e *catalog.Entry) error {
	k.catalog.Names.Put(e)
	for o := range e.Objects() {
		if _, err := k.db.checkpoints.pool.Save(o); err != nil {
			return err
		}
	}
	return k.ctx.Err()
}

// checkShrink refuses a replacement that keeps so few users that it looks like
// a mistake.
func (k *committing) checkShrink(before, after *bitmap.Bitmap, what string) error {
	if k.AllowShrink {
		return nil
	}
	r := replacement{what, before.Count(), before.Count() - bitmap.IntersectionCount(before, after)}
	if k.catalog.Shard == nil {
		return r.check()
	}
	k.replacements = append(k.replacements, r)
	return nil
}

// replacement says how many of the users in something an import takes out.
type replacement struct {
	what            string
	before, removed uint64
}

func (r replacement) check() error {
	if r.removed > 100 && r.removed > r.before/2 {
		return errorf(ErrShrink, "the replacement would remove %d of the %d users in %q", r.removed, r.before, r.what)
	}
	return nil
}

// inParallel calls work with each number below n, on all cores.
func inParallel(n int, work func(i int) error) error {
	var group errgroup.Group
	var next atomic.Int64
	for range min(n, runtime.GOMAXPROCS(0)) {
		group.Go(func() (err error) {
			defer object.Catch(&err)
			for i := int(next.Add(1)) - 1; i < n && err == nil; i = int(next.Add(1)) - 1 {
				err = work(i)
			}
			return err
		})
	}
	return group.Wait()
}
