package engine

import (
	"context"
	"fmt"
	"io"

	"github.com/throngdb/throng/engine/internal/archive"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/erasure"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/wire"
)

// Restore replaces all of the data with a backup's. Without force, a database
// that has been written to refuses with ErrNotEmpty.
//
// The backup is staged beside the data, as an import is, and checked in full.
// One checkpoint then puts it in place, so a crash leaves the old data or the
// new. Page tokens and unfinished imports from before it fail.
//
// Whoever is erased in the database or in the backup is erased afterwards. A feed
// that was exported after the backup goes on from what it has sent.
func (db *DB) Restore(ctx context.Context, file io.Reader, force bool) (version uint64, err error) {
	mayReplace := func(version uint64) error {
		if version > 0 && !force {
			return errorf(ErrNotEmpty, "the database already holds data, all of which a restore would replace")
		}
		return nil
	}
	if err := mayReplace(db.Current().number); err != nil {
		return 0, err
	}
	if db.proposes(ctx) {
		return db.replica.proposeRestore(ctx, file, force)
	}
	staged := &stagedBackup{overflow: db.purger.openStaging(), catalog: catalog.New()}
	defer db.purger.closeStaging(staged.overflow)
	if db.Current().catalog.Erased.Any() {
		if err := db.purger.taint(staged.overflow); err != nil {
			return 0, err
		}
	}
	if err := staged.read(ctx, file); err != nil {
		return 0, err
	}
	db.definitions.RLock()
	defer db.definitions.RUnlock()
	j := &job{after: staged.version}
	j.apply = func(c *catalog.Catalog) error {
		if err := mayReplace(db.applier.number); err != nil {
			return err
		}
		if staged.catalog.Epoch = catalog.NewEpoch(); db.replica != nil {
			if err := db.replica.divide(ctx, c, staged); err != nil {
				return err
			}
		}
		live, erased := *c, c.Erased
		*c = *staged.catalog
		c.Era = live.Era
		if err := erasure.CarryFeeds(&live, c, staged.version); err != nil || !erased.Any() && !c.Erased.Any() {
			return err
		}
		// The backup's own erased users may be in the data that it replaces.
		j.purges = afterErasure
		if _, err := db.remove(ctx, c, erasure.Among(c, erased)); err != nil {
			return err
		}
		c.Erased = c.Erased.Joined(erased)
		db.purger.handOver(staged.overflow, j)
		return nil
	}
	version, err = db.applier.submit(ctx, j)
	if err == nil {
		if db.pins.clear(); db.replica == nil {
			_ = db.Sweep(ctx) // the upkeep would, within a second
		}
	}
	return version, err
}

// stagedBackup is a backup whose objects are in the store, but loose.
type stagedBackup struct {
	overflow *object.Overflow
	objects  []*object.Object
	catalog  *catalog.Catalog
	version  uint64
}

func (s *stagedBackup) read(ctx context.Context, file io.Reader) error {
	err := archive.Read(file, func(kind archive.Kind, data []byte) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		if kind == archive.Object && len(data) > 0 {
			s.objects = append(s.objects, object.New(data))
			return s.overflow.Save(s.objects[len(s.objects)-1])
		}
		if !s.decode(kind, data) {
			return fmt.Errorf("%w: a record cannot be decoded", ErrBadBackup)
		}
		return nil
	})
	if err != nil {
		return err
	}
	var checked Checked
	if err := checked.catalog(ctx, s.catalog); err != nil || len(checked.Problems) == 0 {
		return err
	}
	return fmt.Errorf("%w: %s", ErrBadBackup, checked.Problems[0])
}

func (s *stagedBackup) decode(kind archive.Kind, data []byte) (ok bool) {
	r := &wire.Reader{Bytes: data}
	r.Resolve = func(number uint64, size int) *object.Object {
		if number < uint64(len(s.objects)) && s.objects[number].Size() == size {
			return s.objects[number]
		}
		r.Fail()
		return new(object.Object)
	}
	if kind == archive.End {
		s.version = r.Uint()
		return r.Close() == nil && s.version < 1<<62
	}
	return s.catalog.Load(r.Text(), r) == nil
}
