package engine

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/spool"
)

// Import stages any amount of data and then applies all of it in one version.
// Writes that are acknowledged meanwhile survive it.
//
// An Import is for one goroutine at a time and keeps none of its arguments. To
// abandon one, close it. After any error it can only be closed.
type Import struct {
	db        *DB
	zone      catalog.Zone
	overflow  *object.Overflow
	backlog   backlog
	epoch     catalog.Epoch
	tags      map[string]*stagedTag
	order     []*stagedTag
	listed    stagedSet    // users who only become known
	buffered  int          // positions waiting in those sets
	thin      *spool.Spool // a set's index and a position in each row
	table     *stagedTable
	events    *stagedEvents
	erased    *catalog.Erasures // as it began
	skipped   uint64            // rows of erased users
	recording *recording        // in a cluster, which takes the place of the rest
	forgotten runtime.Cleanup
	err       error
}

type stagedTag struct {
	name string
	stagedSet
}

// NewImport starts an import.
func (db *DB) NewImport() *Import {
	staging := db.purger.openStaging()
	c := db.Current().catalog
	im := &Import{db: db, zone: c.Zone, epoch: c.Epoch, erased: c.Erased, overflow: staging, tags: map[string]*stagedTag{}}
	im.forgotten = runtime.AddCleanup(im, db.purger.closeStaging, staging)
	if db.replica != nil {
		im.recording = &recording{replica: db.replica}
	}
	return im
}

// Close abandons the import unless it is over. One that is only dropped can hold
// up a Purge until the garbage collector finds it.
func (im *Import) Close() {
	im.err = cmp.Or(im.err, errorf(ErrInvalid, "the import is over"))
	im.forgotten.Stop()
	im.recording.close()
	im.db.purger.closeStaging(im.overflow)
}

// guard, when deferred, makes the first error final.
func (im *Import) guard(err *error) {
	if im.err == nil {
		im.err = *err
	}
	*err = im.err
}

func (im *Import) tag(name string) (*stagedTag, error) {
	if im.tags[name] == nil {
		if err := CheckName(name); err != nil {
			return nil, err
		}
		t := &stagedTag{name: strings.Clone(name)}
		im.tags[t.name], im.order = t, append(im.order, t)
	}
	return im.tags[name], nil
}

func (im *Import) sets(tags []string) ([]*stagedSet, error) {
	sets := make([]*stagedSet, len(tags))
	for i, name := range tags {
		t, err := im.tag(name)
		if err != nil {
			return nil, err
		}
		sets[i] = &t.stagedSet
	}
	return sets, nil
}

// Add stages users for every one of the tags, which are created as needed.
// With no tags, the users only become known.
func (im *Import) Add(ctx context.Context, ids IDs, tags ...string) (err error) {
	defer im.guard(&err)
	defer object.Catch(&err)
	if im.recording != nil {
		return im.record(importStep{Call: addCall, IDs: ids, Tags: tags})
	}
	sets, err := im.sets(tags)
	if err != nil {
		return err
	}
	if len(sets) == 0 {
		sets = append(sets, &im.listed)
	}
	return im.stage(ctx, ids.without(im.erasedRows(ids)), 0, func(positions []uint64) error {
		for _, s := range sets {
			for _, position := range positions {
				s.add(position)
			}
			if err := im.grew(len(positions)); err != nil {
				return err
			}
		}
		return nil
	})
}

// AddPairs stages the i-th user for tags[tagIndexes[i]].
func (im *Import) AddPairs(ctx context.Context, ids IDs, tags []string, tagIndexes []uint32) (err error) {
	defer im.guard(&err)
	defer object.Catch(&err)
	if im.recording != nil {
		return im.record(importStep{Call: pairsCall, IDs: ids, Tags: tags, TagIndexes: tagIndexes})
	}
	if len(tagIndexes) != ids.Len() || len(tagIndexes) > 0 && int(slices.Max(tagIndexes)) >= len(tags) {
		return errorf(ErrInvalid, "each of the %d IDs needs the index of one of the %d tags", ids.Len(), len(tags))
	}
	sets, err := im.sets(tags)
	if err != nil {
		return err
	}
	erased := im.erasedRows(ids)
	ids, tagIndexes = ids.without(erased), withoutRows(tagIndexes, 1, erased)
	if len(ids.Texts) == 0 && im.err == nil { // A set has no order, so these need not queue.
		for i, id := range ids.Integers {
			sets[tagIndexes[i]].waiting[0].add(id)
		}
		return im.grew(ids.Len())
	}
	tagIndexes = slices.Clone(tagIndexes)
	return im.stage(ctx, ids, 4*len(tagIndexes)+8*len(sets), func(positions []uint64) error {
		for i, position := range positions {
			sets[tagIndexes[i]].add(position)
		}
		return im.grew(len(positions))
	})
}
