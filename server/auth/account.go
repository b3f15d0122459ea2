package auth

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/throngdb/throng/engine"
)

// Account is a name with its secrets and what they allow.
type Account struct {
	Name   string  `json:"name"`
	Rights []Right `json:"rights"`
	// Names holds patterns for the names that it may use. None means all.
	Names []string `json:"names,omitempty"`
	// Token is the Hash of a secret from NewToken, which is enough to sign in.
	Token string `json:"token_sha256,omitempty"`
	// Passwords holds the Hash of each secret that signs in together with Name.
	Passwords []string `json:"passwords_sha256,omitempty"`
	// Rules narrow what it may do over the Redis protocol, whose listener reads them.
	Rules    []string  `json:"rules,omitempty"`
	Disabled bool      `json:"disabled,omitempty"`
	Created  time.Time `json:"created,omitzero"`
}

// NewToken returns a secret with 128 random bits, too many to find from its hash.
func NewToken() string { return "throng_" + rand.Text() }

// Hash returns a secret's SHA-256 in hexadecimal.
func Hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

func invalidf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", engine.ErrInvalid, fmt.Sprintf(format, args...))
}

// principal checks the account, and compiles its patterns.
func (a *Account) principal() (*Principal, error) {
	if ok, _ := regexp.MatchString(`^[\pL\pN_][\pL\pN_.:@/+-]*$`, a.Name); !ok || len(a.Name) > 256 {
		return nil, invalidf("%.80q cannot name an account: use up to 256 bytes of letters, digits and _.:@/+-", a.Name)
	}
	for _, right := range a.Rights {
		if !slices.Contains(Rights, right) {
			return nil, invalidf("%.80q is not a right: use count, read, write or admin", right)
		}
	}
	if a.Has(Admin) && len(a.Names) > 0 {
		return nil, invalidf("an admin can make any token, so it cannot be kept to some names")
	}
	scope, err := engine.NewScope(a.Names, !a.Has(Read))
	return &Principal{Account: *a, Scope: scope}, err
}

func (a Account) clone() Account {
	a.Rights, a.Names = slices.Clone(a.Rights), slices.Clone(a.Names)
	a.Passwords, a.Rules = slices.Clone(a.Passwords), slices.Clone(a.Rules)
	return a
}
