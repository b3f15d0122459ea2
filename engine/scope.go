package engine

import (
	"context"
	"errors"
	"regexp"
	"sync"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/plan"
)

// ErrDenied is a request for something outside the caller's scope or rights.
var ErrDenied = errors.New("permission denied")

// Scope is the part of a database that a caller may use. A nil scope is all of it.
//
// Names outside it look as if they did not exist. An expression means the same
// in every scope that accepts it, so a pattern or a saved segment that could
// reach outside is refused, not narrowed.
type Scope = catalog.Scope

// NewScope allows the names that match one of the patterns, in which * is the
// only wildcard, or all names if there are none. With countsOnly, expressions
// cannot name users, and errors quote no stored values.
func NewScope(patterns []string, countsOnly bool) (*Scope, error) {
	scope, err := catalog.NewScope(patterns, countsOnly)
	if err != nil {
		return nil, errorf(ErrInvalid, "%v", err)
	}
	return scope, nil
}

type scopeKey struct{}

// WithScope confines what is done with the context: View, Page, Write and the
// methods for feeds. An Import's names are for its caller to check.
func WithScope(ctx context.Context, scope *Scope) context.Context {
	if scope == nil {
		return ctx
	}
	return context.WithValue(ctx, scopeKey{}, scope)
}

func scopeOf(ctx context.Context) *Scope {
	scope, _ := ctx.Value(scopeKey{}).(*Scope)
	return scope
}

// View is Current within the context's scope. Whatever answers for a caller
// starts here.
func (db *DB) View(ctx context.Context) *Version { return db.Current().Within(scopeOf(ctx)) }

// Within returns the version as it looks from a scope.
func (v *Version) Within(scope *Scope) *Version {
	if scope == nil {
		return v
	}
	// A view is kept for the sake of its plans, which no other scope may share.
	view, ok := v.views.Load(scope)
	if !ok {
		view, _ = v.views.LoadOrStore(scope, &Version{db: v.db, number: v.number, catalog: v.catalog.Within(scope)})
	}
	return view.(*Version)
}

// shown returns a stored expression, unless it would give away names, IDs or
// addresses that the version's scope hides.
func (v *Version) shown(expression string) string {
	if expression != "" && v.catalog.Scope() != nil {
		if v.hidesAddressIn(expression) || v.checkPlan(expression) != nil {
			return ""
		}
	}
	return expression
}

// address finds an e-mail address, or a text that is written like a phone number.
var address = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[\pL\pN_]@[\pL\pN-]+\.\pL|['"]\+?([ ()./-]*[0-9]){9,}['"]`)
})

// hidesAddressIn reports whether a stored expression may be used, but not read.
func (v *Version) hidesAddressIn(expression string) bool {
	return v.catalog.Scope().CountsOnly() && address().MatchString(expression)
}

func (v *Version) checkPlan(expression string) (err error) {
	defer object.Catch(&err)
	return plan.Check(expression, v.catalog, plan.Options{Parse: v.db.parse})
}
