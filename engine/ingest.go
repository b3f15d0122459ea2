package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/wire"
)

// Entry is what one entry of a stream asks for: all of its changes, or none. It is
// skipped if it names an erased user.
type Entry struct {
	Changes []Change
	// Flaw is why the caller could not read the entry, if it could not.
	Flaw error
}

// Stretch is the next part of a stream.
type Stretch struct {
	Reader Reader
	// From is the bookmark that it follows, and Position that of the next one.
	From     Bookmark
	Position string
	Entries  []Entry
	// SetAside and Lost count its other entries.
	SetAside, Lost uint64
}

// Refusal says why the entry at an index cannot be applied.
type Refusal struct {
	Index int
	Err   error
}

var errRefusals = errors.New("some entries were refused")

// Ingest applies a stretch and moves its bookmark in one write, so that no crash
// and no second reader can repeat or skip an entry. It fails with ErrSuperseded if
// the bookmark is elsewhere.
//
// If any entries are bad, it applies nothing and returns them all. The caller
// puts them somewhere safe first, and then sends the stretch without them.
func (db *DB) Ingest(ctx context.Context, s Stretch) (Bookmark, []Refusal, error) {
	if _, err := db.Bookmark(ctx, s.Reader); err != nil {
		return Bookmark{}, nil, err
	}
	if len(s.Position) > catalog.MaxNameBytes {
		return Bookmark{}, nil, errorf(ErrInvalid, "a position has at most %d bytes", catalog.MaxNameBytes)
	}
	if db.proposes(ctx) {
		return db.replica.proposeIngest(ctx, s)
	}
	in := &ingestion{Stretch: s, replica: db.replica, scope: scopeOf(ctx)}
	in.job.apply = in.apply
	switch _, err := db.applier.submit(ctx, &in.job); {
	case errors.Is(err, errRefusals):
		return s.From, in.refusals, nil
	case err != nil:
		return Bookmark{}, nil, err
	}
	return in.next, nil, nil
}

// ingestion is a stretch on its way into a catalog.
type ingestion struct {
	Stretch
	replica  *Replica
	scope    *Scope
	job      job
	next     Bookmark
	refusals []Refusal
}

func (in *ingestion) apply(c *catalog.Catalog) error {
	if in.next = c.Bookmarks.Of(in.Reader); in.next != in.From {
		return errorf(ErrSuperseded, "another reader of %q has moved its bookmark", in.Reader.Stream)
	}
	in.next.Position, in.next.SetAside, in.next.Lost = in.Position, in.next.SetAside+in.SetAside, in.next.Lost+in.Lost
	var applied []Change
	for i, entry := range in.Entries {
		if entry.namesErased(c) {
			in.next.Erased++
			continue
		}
		switch err := entry.apply(in.replica, in.scope, c); {
		case err == nil:
			in.next.Applied++
			applied = append(applied, entry.Changes...)
		case errors.Is(err, ErrInvalid), errors.Is(err, ErrConflict), errors.Is(err, ErrUnknownName), errors.Is(err, entry.Flaw):
			in.refusals = append(in.refusals, Refusal{i, err})
		default: // not the entry's fault
			return err
		}
	}
	if len(in.refusals) > 0 {
		return errRefusals
	}
	move := moveBookmark{in.Reader, in.next}
	var log wire.Writer
	log.Len(len(applied) + 1)
	for _, change := range append(applied, move) {
		change.encode(&log)
	}
	in.job.entry = log.Bytes
	return move.apply(c)
}

func (e Entry) namesErased(c *catalog.Catalog) bool {
	return c.Erased.Any() && slices.ContainsFunc(e.Changes, func(change Change) bool {
		ids, _ := usersOfEntry(change)
		return slices.ContainsFunc(ids, c.Erased.Has)
	})
}

// usersOfEntry returns whom a change is about, if an entry may hold it.
func usersOfEntry(change Change) (ids []string, ok bool) {
	switch c := change.(type) {
	case Add:
		return c.IDs, true
	case Remove:
		return c.IDs, true
	case Set:
		return []string{c.ID}, true
	case Record:
		return []string{c.ID}, true
	}
	return nil, false
}

// apply leaves c alone if it fails, so that later entries are judged as they
// will be without this one.
func (e Entry) apply(r *Replica, scope *Scope, c *catalog.Catalog) error {
	if e.Flaw != nil {
		return e.Flaw
	}
	for _, change := range e.Changes {
		if _, ok := usersOfEntry(change); !ok {
			return errorf(ErrInvalid, "an entry can only tag, untag, set and record")
		}
		if err := change.check(); err != nil {
			return err
		}
	}
	fork := c.Fork()
	err := func() (err error) {
		defer object.Catch(&err)
		return applyWithin(scope, fork, e.Changes)
	}()
	if r != nil && slices.ContainsFunc(e.Changes, needsAgreement) {
		err = r.agree(err)
	}
	if err == nil {
		*c = *fork
	}
	return err
}
