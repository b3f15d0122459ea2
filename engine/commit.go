package engine

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/plan"
)

// CommitOptions say how an import meets the data that is there.
type CommitOptions struct {
	// Replace makes the staged users the only ones in each staged tag.
	Replace bool
	// AllowShrink lets a replacement hold nobody, or remove more than half (and
	// over 100) of a tag's users. Otherwise that fails with ErrShrink, so that a
	// cut-off file cannot empty a list of those who unsubscribed.
	AllowShrink bool
}

// Imported says what an import changed.
type Imported struct {
	Version uint64
	// NewUsers is how many were not known before.
	NewUsers uint64
	// Tags is how many the import touched.
	Tags uint64
	// Added and Removed count memberships, over all those tags.
	Added, Removed uint64
}

// Commit applies everything that was staged, or nothing.
func (im *Import) Commit(ctx context.Context, opts CommitOptions) (result Imported, err error) {
	if im.err != nil {
		return result, im.err
	}
	im.err = errorf(ErrInvalid, "the import is over")
	defer object.Catch(&err)
	bitmaps, err := im.flush()
	if err != nil {
		return result, err
	}
	users, err := im.db.executor.Bitmap(ctx, plan.Union(bitmaps))
	if err != nil {
		return result, err
	}
	if opts.Replace && !opts.AllowShrink && users.Count() == 0 {
		return result, errorf(ErrShrink, "the replacement holds no users")
	}
	var tally Imported
	version, err := im.db.applier.submit(ctx, &job{apply: func(c *catalog.Catalog) error {
		if err := im.applyTags(c, opts, &tally); err != nil {
			return err
		}
		known := c.Known.Union(users)
		tally.NewUsers, c.Known = known.Count()-c.Known.Count(), known
		return ctx.Err()
	}})
	if err != nil {
		return result, err
	}
	tally.Version = version
	return tally, nil
}

func (im *Import) applyTags(c *catalog.Catalog, opts CommitOptions, tally *Imported) error {
	var merged mergedBitmaps
	for _, t := range im.order {
		e, err := findTag(c, t.name, true)
		if err != nil {
			return err
		}
		old, users := e.Tag, t.users
		kept := old.Count()
		if opts.Replace {
			kept, users = bitmap.IntersectionCount(old, users), users.InLayout(old.Layout())
			if !opts.AllowShrink && shrinks(old.Count(), kept) {
				return errorf(ErrShrink, "the replacement would remove %d of the %d users in %q", old.Count()-kept, old.Count(), e.Name)
			}
		} else {
			users = old.Union(users)
		}
		tally.Tags++
		tally.Added += users.Count() - kept
		tally.Removed += old.Count() - kept
		c.Put(&catalog.Entry{Name: e.Name, Tag: users})
		if err := merged.add(im.db, users); err != nil {
			return err
		}
	}
	return nil
}

// shrinks reports whether keeping so few of a set's users looks like a mistake.
func shrinks(before, kept uint64) bool { return before-kept > 100 && before-kept > before/2 }

// mergedBitmaps keeps what a large commit builds from piling up in memory.
type mergedBitmaps struct {
	bitmaps []*bitmap.Bitmap
	bytes   uint64 // since the last look
}

func (m *mergedBitmaps) add(db *DB, b *bitmap.Bitmap) error {
	if m.bitmaps, m.bytes = append(m.bitmaps, b), m.bytes+b.Size(); m.bytes < 32<<20 {
		return nil
	}
	m.bytes = 0
	return db.spill(m.bitmaps)
}

// spill lets bitmaps that are not stored yet leave memory, if they are large.
func (db *DB) spill(bitmaps []*bitmap.Bitmap) error {
	return db.checkpoints.pool.Spill(func(yield func(*object.Object) bool) {
		for _, b := range bitmaps {
			for o := range b.Objects() {
				if !yield(o) {
					return
				}
			}
		}
	})
}

// inParallel calls work with each number below n, on all cores.
func inParallel(n int, work func(i int)) error {
	var group errgroup.Group
	var next atomic.Int64
	for range min(n, runtime.GOMAXPROCS(0)) {
		group.Go(func() (err error) {
			defer object.Catch(&err)
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
			return nil
		})
	}
	return group.Wait()
}
