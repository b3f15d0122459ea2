package engine

import (
	"errors"
	"fmt"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/store"
)

// Kinds of error, to match with errors.Is. A mistake in an expression, an
// unknown name included, is a *grammar.Error instead.
var (
	ErrNoDatabase = store.ErrNoDatabase
	ErrLocked     = store.ErrLocked
	ErrClosed     = store.ErrClosed
	ErrDamaged    = store.ErrDamaged
	ErrFailed     = store.ErrFailed
	ErrNoSpace    = store.ErrNoSpace

	// ErrInvalid is a bad argument.
	ErrInvalid = errors.New("invalid argument")
	// ErrUnknownName is a write to a name that does not exist.
	ErrUnknownName = errors.New("unknown name")
	// ErrShrink is a replacement that looks like a cut-off file.
	ErrShrink = errors.New("the replacement removes too many users")
	// ErrConflict is a write that does not fit what the database holds, such as
	// text for a number attribute, or dropping what a saved segment uses.
	ErrConflict = errors.New("the write conflicts with the stored data")
	// ErrRepeatedID is an import with different values for one user.
	ErrRepeatedID = errors.New("an ID is repeated with different values")
	// ErrDayLoaded is an import into a day on which its event has data.
	ErrDayLoaded = errors.New("the event already has data on that day")
	// ErrLoadedBefore is an import of occurrences that were imported before.
	ErrLoadedBefore = errors.New("the rows have been loaded already")
	// ErrExpired is a page token whose version is gone, or any read of a version
	// that an erasure has ended.
	ErrExpired = object.ErrExpired
	// ErrKeyReused is an idempotency key that came with other content before.
	ErrKeyReused = errors.New("the idempotency key was used for another write")
	// ErrNotEmpty is a restore, without force, into a database that was written to.
	ErrNotEmpty = errors.New("the database already holds data")
	// ErrTextIDs is a result with a text ID where only integers can go.
	ErrTextIDs = errors.New("the result holds text IDs")
)

// kindError has a message of its own and matches one of the kinds.
type kindError struct {
	kind    error
	message string
}

func (e *kindError) Error() string { return e.message }
func (e *kindError) Unwrap() error { return e.kind }

func errorf(kind error, format string, args ...any) error {
	return &kindError{kind, fmt.Sprintf(format, args...)}
}

// nameError gives a kind to a failure to resolve a name.
func nameError(err error) error {
	if _, unknown := errors.AsType[*catalog.UnknownNameError](err); unknown {
		return errorf(ErrUnknownName, "%v", err)
	}
	return errorf(ErrInvalid, "%v", err)
}
