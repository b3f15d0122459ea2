package engine

import (
	"context"
	"errors"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/grammar"
)

// submitVetted submits a write after planning the segments that it saves.
//
// Planning can read much data, so it happens here and not in the applier. Only
// the writes that could undo its verdict wait meanwhile: those that save a
// segment or take a name away.
func (db *DB) submitVetted(ctx context.Context, j *job, changes []Change) (uint64, error) {
	var saves, removes bool
	for _, change := range changes {
		switch change.(type) {
		case Save, *Save:
			saves = true
		case Drop, *Drop, Expire, *Expire:
			removes = true
		}
	}
	if saves {
		db.definitions.Lock()
		defer db.definitions.Unlock()
		if err := db.rehearse(ctx, j, changes); err != nil {
			return 0, err
		}
	} else if removes {
		db.definitions.RLock()
		defer db.definitions.RUnlock()
	}
	return db.applier.submit(ctx, j)
}

// rehearse follows what the changes do to names, on a catalog of its own.
func (db *DB) rehearse(ctx context.Context, j *job, changes []Change) (err error) {
	defer object.Catch(&err)
	c, err := db.scratchCatalog(ctx)
	if err != nil {
		return err
	}
	if j.receipt != nil && c.Receipts.Find(j.receipt.Key, j.receipt.Time) != nil {
		// A repeat is answered from its receipt, and must never apply unvetted.
		j.apply = func(*catalog.Catalog) error { return errorf(ErrConflict, "the idempotency key has just lapsed") }
		return nil
	}
	for _, change := range changes {
		if err := db.rehearseChange(ctx, c, change); err != nil {
			return err
		}
	}
	return nil
}

func (db *DB) rehearseChange(ctx context.Context, c *catalog.Catalog, change Change) error {
	scope := scopeOf(ctx)
	if name, ok := nameOf(change); ok {
		if err := checkScope(scope, name); err != nil {
			return err
		}
	}
	if r, ok := change.(rehearsed); ok && r.rehearse(c) != nil {
		// This fails at the same point, in words that the scope may hear.
		return applyWithin(scope, c, []Change{change})
	}
	save, ok := change.(interface {
		vet(context.Context, *catalog.Catalog, func(string) (grammar.Expr, error)) error
	})
	if !ok {
		return nil
	}
	if scope != nil {
		c = c.Within(scope)
	}
	return save.vet(ctx, c, db.parse)
}

// scratchCatalog returns a fork, which only the applier may make. Nothing may be
// added to its dictionaries.
func (db *DB) scratchCatalog(ctx context.Context) (scratch *catalog.Catalog, err error) {
	taken := errors.New("the fork is not to be kept")
	_, err = db.applier.submit(ctx, &job{hidden: true, shrinks: true, apply: func(c *catalog.Catalog) error {
		scratch = c
		return taken
	}})
	if errors.Is(err, taken) {
		return scratch, nil
	}
	return nil, err
}

// rehearsed is a change that bears on what a name means.
type rehearsed interface {
	rehearse(*catalog.Catalog) error
}

func (s Save) rehearse(c *catalog.Catalog) error   { return s.apply(c) }
func (d Drop) rehearse(c *catalog.Catalog) error   { return d.apply(c) }
func (e Expire) rehearse(c *catalog.Catalog) error { return e.apply(c) }

func (a Add) rehearse(c *catalog.Catalog) error {
	e, err := findOfKind(c, a.Tag, Tag, a.Create)
	return declare(c, e, err)
}

func (r Record) rehearse(c *catalog.Catalog) error {
	e, err := findOfKind(c, r.Event, Event, r.Create)
	return declare(c, e, err)
}

func (s Set) rehearse(c *catalog.Catalog) error {
	e, err := s.target(c)
	return declare(c, e, err)
}

func declare(c *catalog.Catalog, e *catalog.Entry, err error) error {
	if err == nil {
		c.Names.Put(e)
	}
	return err
}
