package auth

import (
	"fmt"
	"net"
	"slices"
)

// Secrets are compared as hashes, so the time taken tells nothing about them.
var (
	errNoToken    = fmt.Errorf("%w: this server needs a token", ErrUnauthenticated)
	errWrongToken = fmt.Errorf("%w: the token is wrong or has been revoked", ErrUnauthenticated)
)

// Anonymous returns the principal of a caller who shows no secret, on a
// connection with that local address. There is one only on loopback, and only
// until access is set up.
func (a *Accounts) Anonymous(local net.Addr) (*Principal, error) {
	if p := a.roster.Load().anonymous; p != nil && isLoopback(local) {
		return p, nil
	}
	return nil, errNoToken
}

// ByToken returns the principal that a token stands for.
func (a *Accounts) ByToken(token string) (*Principal, error) {
	if p := a.roster.Load().byToken[Hash(token)]; p != nil && !p.Disabled {
		return p, nil
	}
	return nil, errWrongToken
}

// ByPassword returns an account's principal for one of its passwords, or its token.
func (a *Accounts) ByPassword(name, password string) (*Principal, error) {
	hash := Hash(password)
	if p := a.roster.Load().byName[name]; p != nil && !p.Disabled && (p.Token == hash || slices.Contains(p.Passwords, hash)) {
		return p, nil
	}
	return nil, errWrongToken
}

// Refresh returns p as it is now, for a caller who stays signed in. It fails if
// the account is gone, is disabled or has another token. While nothing has
// changed it returns p itself, at the cost of one atomic load.
func (a *Accounts) Refresh(p *Principal) (*Principal, error) {
	if !p.outdated.Load() {
		return p, nil
	}
	if now := a.roster.Load().byName[p.Name]; now != nil && !now.Disabled && now.Token == p.Token && now.Created.Equal(p.Created) {
		return now, nil
	}
	return nil, errWrongToken
}
