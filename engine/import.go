package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/radix"
)

// Import stages any amount of data and then applies all of it in one version.
// Writes that are acknowledged meanwhile survive it.
//
// An Import is for one goroutine at a time and keeps none of its arguments. To
// abandon one, drop it. After any error it can only be dropped.
type Import struct {
	db       *DB
	tags     map[string]*stagedTag // by folded name
	order    []*stagedTag
	listed   stagedSet // users who only become known
	buffered int
	err      error
}

type stagedTag struct {
	name string
	stagedSet
}

// stagedSet gathers positions, and compresses them whenever many have come.
type stagedSet struct {
	buffer []uint64
	users  *bitmap.Bitmap
}

// maxBuffered is how many positions an import holds before compressing them.
const maxBuffered = 1 << 23

func (s *stagedSet) flush() {
	radix.Sort(s.buffer, 0)
	s.users, s.buffer = s.users.With(s.buffer), s.buffer[:0]
	if s.users.Size() < uint64(cap(s.buffer))/8 {
		s.buffer = nil // a tag that has gone quiet should not keep a large buffer
	}
}

// NewImport starts an import.
func (db *DB) NewImport() *Import {
	return &Import{db: db, tags: map[string]*stagedTag{}, listed: stagedSet{users: bitmap.Empty}}
}

// guard, when deferred, makes the first error final.
func (im *Import) guard(err *error) {
	if im.err == nil {
		im.err = *err
	}
	*err = im.err
}

func (im *Import) tag(name string) (*stagedTag, error) {
	key := catalog.Fold(name)
	if im.tags[key] == nil {
		if err := CheckName(name); err != nil {
			return nil, err
		}
		im.tags[key] = &stagedTag{strings.Clone(name), stagedSet{users: bitmap.Empty}}
		im.order = append(im.order, im.tags[key])
	}
	return im.tags[key], nil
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
		s.buffer = append(s.buffer, positions...)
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
		s := sets[tagIndexes[i]]
		s.buffer = append(s.buffer, position)
	}
	return im.grew(len(positions))
}

// positions gives each ID its position. New text IDs get theirs for good, even
// if the import is abandoned, but do not become known by that.
func (im *Import) positions(ctx context.Context, ids IDs) ([]uint64, error) {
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
	t.users = t.users.Union(b)
	return im.grew(int(b.Size() / 8))
}

// grew keeps the import's memory bounded as it takes in n more positions.
func (im *Import) grew(n int) error {
	if im.buffered += n; im.buffered < maxBuffered {
		return nil
	}
	bitmaps, err := im.flush()
	if err != nil {
		return err
	}
	return im.db.spill(bitmaps)
}

// flush compresses every buffer and returns all staged bitmaps.
func (im *Import) flush() ([]*bitmap.Bitmap, error) {
	sets := []*stagedSet{&im.listed}
	for _, t := range im.order {
		sets = append(sets, &t.stagedSet)
	}
	im.buffered = 0
	bitmaps := make([]*bitmap.Bitmap, len(sets))
	return bitmaps, inParallel(len(sets), func(i int) {
		sets[i].flush()
		bitmaps[i] = sets[i].users
	})
}
