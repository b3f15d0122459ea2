package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/throngdb/throng/engine/value"
)

// Scope says which names a caller may use. Its methods take nil to allow everything.
type Scope struct {
	texts      []string
	patterns   []value.Pattern
	countsOnly bool
}

const maxScopePatterns = 1000

// NewScope returns nil if nothing is restricted.
func NewScope(patterns []string, countsOnly bool) (*Scope, error) {
	if len(patterns) > maxScopePatterns {
		return nil, fmt.Errorf("there are %d name patterns, and the limit is %d", len(patterns), maxScopePatterns)
	}
	if len(patterns) == 0 && !countsOnly {
		return nil, nil
	}
	s := &Scope{texts: slices.Clone(patterns), countsOnly: countsOnly}
	for _, pattern := range patterns {
		if err := CheckText(pattern); err != nil {
			return nil, fmt.Errorf("the name pattern %.80q %w", pattern, err)
		}
		if strings.ContainsAny(value.Fold(strings.ReplaceAll(pattern, "*", "")), `*?\`) {
			return nil, fmt.Errorf(`the name pattern %q holds ? or \, but * is the only wildcard`, pattern)
		}
		s.patterns = append(s.patterns, value.Glob(pattern))
	}
	return s, nil
}

// Patterns returns those that the scope was made of.
func (s *Scope) Patterns() []string {
	if s == nil {
		return nil
	}
	return s.texts
}

// HidesNames reports whether any name is outside the scope.
func (s *Scope) HidesNames() bool { return s != nil && len(s.patterns) > 0 }

// CountsOnly reports whether IDs and values must stay unseen.
func (s *Scope) CountsOnly() bool { return s != nil && s.countsOnly }

// Allows reports whether a name is in the scope. Given a pattern, it reports
// whether all that it could ever match is, since only a * of the scope's can
// match a wildcard.
func (s *Scope) Allows(name string) bool {
	return !s.HidesNames() || slices.ContainsFunc(s.patterns, func(p value.Pattern) bool { return p.Match(name) })
}

// Within returns a catalog, for reading only, without the names outside a scope.
func (c *Catalog) Within(scope *Scope) *Catalog {
	view := *c
	view.Names.scope, view.Saved.scope, view.Feeds.scope = scope, scope, scope
	return &view
}

// Scope returns the scope that the catalog is seen from.
func (c *Catalog) Scope() *Scope { return c.Names.scope }
