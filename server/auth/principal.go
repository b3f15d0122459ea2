// Package auth decides who a caller is and what they may do, for every protocol.
//
// A listener is opened through a Door, asks Accounts for the caller's Principal,
// and has that Require the right for each request. Names are confined by the
// engine, through the context that With returns.
package auth

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/throngdb/throng/engine"
)

// ErrUnauthenticated is a token or a password that is missing, wrong or revoked.
var ErrUnauthenticated = errors.New("not signed in")

// Right is a kind of thing that a caller may do.
type Right string

// The rights. Each includes Count, and Admin includes all.
const (
	Count Right = "count" // counts and names, but nothing about one user
	Read  Right = "read"  // IDs, their values and their memberships
	Write Right = "write"
	Admin Right = "admin"
)

// Rights lists them all.
var Rights = []Right{Count, Read, Write, Admin}

// Principal is an account as it was when a caller signed in. Do not change it.
type Principal struct {
	Account
	// Scope holds the account's names. It is nil if nothing is hidden.
	Scope *engine.Scope

	outdated atomic.Bool // the account has changed since
}

// Owner is whoever can enter the database's directory.
var Owner = &Principal{Name: "(owner)", Rights: []Right{Admin}}

// Has reports whether the account has a right, or one that includes it.
func (a *Account) Has(right Right) bool {
	return slices.Contains(a.Rights, Admin) || slices.Contains(a.Rights, right) || right == Count && len(a.Rights) > 0
}

// Require fails with engine.ErrDenied unless the principal has a right.
func (p *Principal) Require(right Right) error {
	if p.Has(right) {
		return nil
	}
	return fmt.Errorf("%w: this needs the right %q, which %q does not have", engine.ErrDenied, right, p.Name)
}

// RequireNames fails with engine.ErrDenied unless all of the names are in scope.
func (p *Principal) RequireNames(names ...string) error {
	for _, name := range names {
		if !p.Scope.Allows(name) {
			return fmt.Errorf("%w: %q may not use the name %.80q", engine.ErrDenied, p.Name, name)
		}
	}
	return nil
}

type principalKey struct{}

// With returns a context in which the engine keeps to the principal's scope.
func With(ctx context.Context, p *Principal) context.Context {
	return engine.WithScope(context.WithValue(ctx, principalKey{}, p), p.Scope)
}

// From returns the context's principal, or else one without rights.
func From(ctx context.Context) *Principal {
	if p, ok := ctx.Value(principalKey{}).(*Principal); ok {
		return p
	}
	return &Principal{Name: "(nobody)"}
}
