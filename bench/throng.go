package main

import (
	"context"
	"errors"
	"os"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/throngdb/throng/engine"
)

// A stager puts an audience into an import.
type stager func(context.Context, *engine.Import, *audience) error

func (b *bench) createDatabase(ctx context.Context, a *audience, stage stager) (dir string, err error) {
	return b.importDatabase(ctx, func(im *engine.Import) error { return stage(ctx, im, a) })
}

// importDatabase makes a new database from one import and closes it, so that
// what is timed is what a restarted server would hold.
func (b *bench) importDatabase(ctx context.Context, stage func(*engine.Import) error) (dir string, err error) {
	if dir, err = b.tempDir(); err != nil {
		return "", err
	}
	db, err := engine.Open(dir, engine.Options{Create: true})
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	im := db.NewImport()
	if err := stage(im); err != nil {
		return "", err
	}
	_, err = im.Commit(ctx, engine.CommitOptions{})
	return dir, err
}

func stageIntegers(ctx context.Context, im *engine.Import, a *audience) error {
	err := inBatches(a.known, func(ids []uint32) error { return im.Add(ctx, engine.IDs{Integers: ids}) })
	if err != nil {
		return err
	}
	for _, t := range a.tags {
		portable, err := t.users.ToBytes()
		if err != nil {
			return err
		}
		if err := im.AddRoaring(ctx, t.name, portable); err != nil {
			return err
		}
	}
	return nil
}

const batchIDs = 1 << 16

func inBatches(users *roaring.Bitmap, each func([]uint32) error) error {
	batch := make([]uint32, batchIDs)
	for rest := users.ManyIterator(); ; {
		n := rest.NextMany(batch)
		if n == 0 {
			return nil
		}
		if err := each(batch[:n]); err != nil {
			return err
		}
	}
}

// copyDatabase gives a contender a database of its own.
func (b *bench) copyDatabase(dir string) (string, error) {
	copied, err := b.tempDir()
	if err != nil {
		return "", err
	}
	return copied, os.CopyFS(copied, os.DirFS(dir))
}

// openCopy opens a copy of a database until the next cleanUp.
func (b *bench) openCopy(dir string) (*engine.DB, error) {
	return b.openCopyWith(dir, engine.Options{})
}

func (b *bench) openCopyWith(dir string, options engine.Options) (*engine.DB, error) {
	copied, err := b.copyDatabase(dir)
	if err != nil {
		return nil, err
	}
	return b.openWith(copied, options)
}

// noReuse is the contender that openScanning gives.
const noReuse = "without reuse"

// openScanning is openCopy for a database that builds no roll-up or index.
func (b *bench) openScanning(dir string) (*engine.DB, error) {
	return b.openCopyWith(dir, engine.Options{Strategy: engine.AlwaysScan})
}

// open opens a database until the next cleanUp.
func (b *bench) open(dir string) (*engine.DB, error) { return b.openWith(dir, engine.Options{}) }

func (b *bench) openWith(dir string, options engine.Options) (*engine.DB, error) {
	db, err := engine.Open(dir, options)
	if err != nil {
		return nil, err
	}
	b.later(db.Close)
	return db, nil
}

// listedBytes returns the memory that all of the data takes once it is loaded.
func listedBytes(db *engine.DB) (bytes float64) {
	for name := range db.Current().Names("") {
		bytes += float64(name.Bytes)
	}
	return bytes
}

func enterInProcess(ctx context.Context, r *race, db *engine.DB, queries []query) {
	for _, q := range queries {
		r.enter(q.name, inProcess, timed(func() (uint64, error) { return db.Count(ctx, q.expression) }))
	}
}
