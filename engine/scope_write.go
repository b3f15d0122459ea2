package engine

import (
	"errors"
	"strings"

	"github.com/throngdb/throng/engine/internal/catalog"
)

// nameOf returns the one name that a change touches, if it keeps to one.
func nameOf(change Change) (name string, ok bool) {
	switch c := change.(type) {
	case Add:
		return c.Tag, true
	case Remove:
		return c.Tag, true
	case Pin:
		return c.Tag, true
	case Set:
		return c.Attribute, true
	case Record:
		return c.Event, true
	case Save:
		return strings.TrimPrefix(c.Name, "@"), true
	case Drop:
		return strings.TrimPrefix(c.Name, "@"), true
	}
	return "", false
}

func checkScope(scope *Scope, name string) error {
	if !scope.Allows(name) {
		return errorf(ErrDenied, "this token may not use the name %.80q", name)
	}
	return nil
}

// applyWithin is applyAll for a caller with a scope. The log holds no scopes,
// so one can refuse a change but never alters what it does.
func applyWithin(scope *Scope, c *catalog.Catalog, changes []Change) error {
	if !scope.HidesNames() {
		return applyAll(c, changes)
	}
	for _, change := range changes {
		name, ok := nameOf(change)
		if !ok {
			return errorf(ErrDenied, "this change needs a token for all names")
		}
		if err := checkScope(scope, name); err != nil {
			return err
		}
		if err := applyDiscreetly(scope, c, change, name); err != nil {
			return err
		}
	}
	return nil
}

// applyDiscreetly fails with errors that mention no name outside the scope.
func applyDiscreetly(scope *Scope, c *catalog.Catalog, change Change, name string) error {
	if _, ok := change.(Drop); ok { // it looks at other names, so it is tried on those in scope first
		if err := change.apply(c.Fork().Within(scope)); err != nil {
			return err
		}
		if change.apply(c) != nil {
			return errorf(ErrConflict, "%q is in use by something that this token may not see", name)
		}
		return nil
	}
	err := change.apply(c)
	if errors.Is(err, ErrUnknownName) {
		if _, unknown := c.Within(scope).Names.Resolve(name); unknown != nil {
			return nameError(unknown)
		}
	}
	return err
}
