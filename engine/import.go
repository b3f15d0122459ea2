package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/plan"
)

// Import stages any amount of data and then applies all of it in one version.
// Writes that are acknowledged meanwhile survive it.
//
// An Import is for one goroutine at a time and keeps none of its arguments. To
// abandon one, drop it. After any error it can only be dropped.
type Import struct {
	db       *DB
	zone     catalog.Zone
	tags     map[string]*stagedTag
	order    []*stagedTag
	listed   stagedSet // users who only become known
	buffered int
	table    *stagedTable
	events   *stagedEvents
	err      error
}

type stagedTag struct {
	name string
	stagedSet
}

// maxBuffered is how many positions an import holds before compressing them.
const maxBuffered = 1 << 24

// NewImport starts an import.
func (db *DB) NewImport() *Import {
	return &Import{db: db, zone: db.Current().catalog.Zone, tags: map[string]*stagedTag{}}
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
	sets, err := im.sets(tags)
	if err != nil {
		return err
	}
	positions, err := im.positions(ctx, ids)
	if err != nil {
		return err
	}
	if len(sets) == 0 {
		sets = append(sets, &im.listed)
	}
	for _, s := range sets {
		for _, position := range positions {
			s.add(position)
		}
		if err := im.grew(len(positions)); err != nil {
			return err
		}
	}
	return nil
}

// AddPairs stages the i-th user for tags[tagIndexes[i]].
func (im *Import) AddPairs(ctx context.Context, ids IDs, tags []string, tagIndexes []uint32) (err error) {
	defer im.guard(&err)
	defer object.Catch(&err)
	if len(tagIndexes) != ids.Len() || len(tagIndexes) > 0 && int(slices.Max(tagIndexes)) >= len(tags) {
		return errorf(ErrInvalid, "each of the %d IDs needs the index of one of the %d tags", ids.Len(), len(tags))
	}
	sets, err := im.sets(tags)
	if err != nil {
		return err
	}
	positions, err := im.positions(ctx, ids)
	if err != nil {
		return err
	}
	for i, position := range positions {
		sets[tagIndexes[i]].add(position)
	}
	return im.grew(len(positions))
}

// positions gives each ID its position. New text IDs get theirs for good, even
// if the import is abandoned, but do not become known by that.
func (im *Import) positions(ctx context.Context, ids IDs) ([]uint64, error) {
	if im.err != nil { // after a commit, what was staged belongs to the database
		return nil, im.err
	}
	positions := make([]uint64, len(ids.Integers), ids.Len())
	for i, id := range ids.Integers {
		positions[i] = uint64(id)
	}
	if err := checkIDs(ids.Texts); err != nil || len(ids.Texts) == 0 {
		return positions, err
	}
	_, err := im.db.applier.submit(ctx, &job{hidden: true, apply: func(c *catalog.Catalog) error {
		interned, err := c.Intern(ids.Texts)
		if err != nil {
			return errorf(ErrInvalid, "%v", err)
		}
		positions = append(positions, interned...)
		return im.db.checkpoints.pool.Spill(c.IDs.Objects())
	}})
	return positions, err
}

func (im *Import) addBitmap(t *stagedTag, b *bitmap.Bitmap) error {
	t.parts = append(t.parts, b)
	return im.grew(int(b.Size() / 8))
}

// grew keeps the import's memory bounded as it takes in n more positions.
func (im *Import) grew(n int) error {
	if im.buffered += n; im.buffered < maxBuffered {
		return nil
	}
	im.buffered = 0
	sets := im.allSets()
	err := inParallel(len(sets), func(i int) error {
		sets[i].flush()
		return nil
	})
	if err != nil {
		return err
	}
	var objects []*object.Object
	for _, s := range sets {
		for _, part := range s.parts {
			objects = slices.AppendSeq(objects, part.Objects())
		}
	}
	return im.db.checkpoints.pool.Spill(slices.Values(objects))
}

func (im *Import) allSets() []*stagedSet {
	sets := []*stagedSet{&im.listed}
	for _, t := range im.order {
		sets = append(sets, &t.stagedSet)
	}
	return sets
}

// finishSets leaves each staged set in one part, and returns those.
func (im *Import) finishSets(ctx context.Context) ([]*bitmap.Bitmap, error) {
	sets := im.allSets()
	whole := make([]*bitmap.Bitmap, len(sets))
	return whole, inParallel(len(sets), func(i int) (err error) {
		s := sets[i]
		s.flush()
		if whole[i], err = im.db.executor.Bitmap(ctx, plan.Union(s.parts)); err != nil {
			return err
		}
		s.parts = []*bitmap.Bitmap{whole[i]}
		return im.db.checkpoints.pool.Spill(whole[i].Objects())
	})
}
