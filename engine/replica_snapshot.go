package engine

import (
	"context"
	"io"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/sliced"
	"github.com/throngdb/throng/engine/internal/wire"
)

// Snapshot writes this replica's part of the version, for Load.
func (v *Version) Snapshot(ctx context.Context, out io.Writer) error {
	return v.archive(ctx, out, v.catalog)
}

// Load puts a snapshot of the same shard, which is ahead of the replica, in place
// of its data. The goroutine that calls Apply calls it.
func (r *Replica) Load(ctx context.Context, snapshot io.Reader) error {
	db := r.db
	staged := &stagedBackup{overflow: db.purger.openStaging(), catalog: catalog.New()}
	defer db.purger.closeStaging(staged.overflow)
	staged.catalog.Shard = r.shard
	if err := staged.read(ctx, snapshot); err != nil {
		return err
	}
	r.ballot = ballot{position: staged.version}
	// The data that it replaces may hold users who have been erased since.
	j := &job{purges: afterErasure}
	j.apply = func(c *catalog.Catalog) error {
		*c = *staged.catalog
		db.purger.handOver(staged.overflow, j)
		return nil
	}
	_, err := db.applier.submit(ctx, j)
	return err
}

// Checksum is equal for the replicas of a shard at a version. It covers the names
// and the size of every bitmap and dictionary, and if it is deep, every position.
func (r *Replica) Checksum(ctx context.Context, version uint64, deep bool) (_ uint64, err error) {
	defer object.Catch(&err)
	v, err := r.at(version)
	if err != nil {
		return 0, err
	}
	sum, w := xxhash.New(), new(wire.Writer)
	add := func(b *bitmap.Bitmap) {
		if w.Uint(b.Count()); deep {
			for key, offsets := range b.Offsets() {
				w.Uint(uint64(key))
				w.Uint(xxhash.Sum64(object.Raw(offsets)))
			}
		}
		_, _ = sum.Write(w.Bytes)
		w.Bytes = w.Bytes[:0]
	}
	for e := range v.catalog.Saved.After("") {
		w.Texts([]string{e.Name, e.Expression})
	}
	w.Len(v.catalog.IDs.Len())
	add(v.catalog.Known)
	for e := range v.catalog.Names.After("") {
		w.Text(e.Name)
		if w.Uint(uint64(e.Kind)); e.Attribute != nil {
			w.Len(e.Attribute.Texts.Len())
		}
		for _, table := range e.Tables() {
			add(table.Users)
			for _, digit := range slices.Concat(table.Fields...) {
				add(digit)
			}
		}
		if err := ctx.Err(); err != nil {
			return 0, err
		}
	}
	return sum.Sum64(), nil
}

// divide cuts a backup down to the replica's part, for a Restore from the log.
func (r *Replica) divide(ctx context.Context, live *catalog.Catalog, staged *stagedBackup) error {
	c := staged.catalog
	for e := range live.Feeds.After("") {
		return errorf(ErrNotClustered, "a cluster cannot carry feeds such as %q over a restore; drop them first, and export them afresh afterwards", e.Name)
	}
	for e := range c.Feeds.After("") {
		if slices.ContainsFunc(e.Feed.Holdings(), func(h catalog.Holding) bool { return len(h.Columns) > 0 }) {
			return errorf(ErrNotClustered, "a cluster exports changes by ID only, and the backup's feed %q follows addresses", e.Name)
		}
	}
	for item := range c.Keys.From(0) {
		return errorf(ErrNotClustered, "a cluster holds no Redis keys, and the backup has %d that are not tags, such as %.80q; adopt or delete them, and back up again", c.Keys.Len(), item.Key)
	}
	for _, a := range c.Bridge.Adoptions {
		if a.Kind != Tag {
			return errorf(ErrNotClustered, "a cluster adopts keys only as tags, and the backup adopts %q as %v", a.Pattern, a.Kind)
		}
	}
	part := func(whole *bitmap.Bitmap) *bitmap.Bitmap {
		own := r.shard.Part(whole)
		staged.overflow.TakeAll(own.Objects())
		return own
	}
	c.Shard, c.Known, c.Epoch = r.shard, part(c.Known), ctx.Value(applyingKey{}).(*request).Epoch
	for _, e := range slices.Collect(c.Names.After("")) {
		tables := e.Tables()
		for i, table := range tables {
			tables[i] = table.Mapped(part)
		}
		if c.Names.Put(e.WithTables(tables)); ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

// joined returns the catalog that a single machine would have. Its bitmaps spill
// to a staging.
func (v *Version) joined(ctx context.Context, staging *object.Overflow) (_ *catalog.Catalog, err error) {
	defer object.Catch(&err)
	v.hold()
	whole, err := v.db.scratchFork(ctx, v.catalog)
	if err != nil {
		return nil, err
	}
	fetch := func(at storedPlace) *bitmap.Bitmap {
		out := bitmap.NewBuilder(at.in(v.catalog).Layout())
		err := v.blocksAcross(ctx, inquiry{Asks: storedBlocks, Place: at}, func(key uint32, b *bitmap.Block) bool {
			out.AddSpilling(key, b, staging)
			return true
		})
		if err != nil {
			object.Throw(err)
		}
		b := out.Bitmap()
		staging.TakeAll(b.Objects())
		return b
	}
	whole.Shard, whole.Known = nil, fetch(storedPlace{})
	for e := range v.catalog.Names.After("") {
		if e.Kind != Tag {
			if e, err = v.outlined(ctx, e); err != nil {
				return nil, err
			}
		}
		tables := e.Tables()
		for t, table := range tables {
			tables[t] = sliced.NewTable(len(table.Fields))
			tables[t].Users = fetch(storedPlace{Name: e.Name, Table: t, Field: -1})
			for f, field := range table.Fields {
				for d := range field {
					tables[t].Fields[f] = append(tables[t].Fields[f], fetch(storedPlace{e.Name, t, f, d}))
				}
			}
		}
		whole.Names.Put(e.WithTables(tables))
	}
	return whole, nil
}

// scratchFork returns a fork of a catalog, which only the applier may make.
func (db *DB) scratchFork(ctx context.Context, of *catalog.Catalog) (fork *catalog.Catalog, err error) {
	_, err = db.applier.submit(ctx, &job{hidden: true, apply: func(*catalog.Catalog) error {
		fork = of.Fork()
		return nil
	}})
	return fork, err
}

// storedPlace names one of a catalog's divided bitmaps. Without a Name it is the
// known users, and with a Field below zero a table's.
type storedPlace struct {
	Name                string
	Table, Field, Digit int
}

func (p storedPlace) in(c *catalog.Catalog) *bitmap.Bitmap {
	if p.Name == "" {
		return c.Known
	}
	switch table := c.Names.Exact(p.Name).Tables()[p.Table]; {
	case p.Field < 0:
		return table.Users
	case p.Digit < len(table.Fields[p.Field]):
		return table.Fields[p.Field][p.Digit]
	}
	return bitmap.Empty
}
