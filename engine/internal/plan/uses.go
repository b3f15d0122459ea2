package plan

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

// Uses reports whether an expression itself refers to an entry, by name or
// through a pattern. It reads no data, so it also answers for an expression
// that cannot be planned at present.
func Uses(expr grammar.Expr, c *catalog.Catalog, entry *catalog.Entry) bool {
	isIn := func(names catalog.Names, name string) bool {
		found, _ := names.Find(name) // an ambiguous name refers to nothing
		return found == entry
	}
	matches := func(pattern string) bool {
		return entry.Kind == catalog.TagKind && value.Glob(pattern).Match(entry.Name)
	}
	var uses func(node any) bool
	anyUses := func(terms []grammar.Expr) bool {
		return slices.ContainsFunc(terms, func(e grammar.Expr) bool { return uses(e) })
	}
	uses = func(node any) bool {
		switch e := node.(type) {
		case *grammar.Name:
			return isIn(c.Names, e.Text)
		case *grammar.Segment:
			return isIn(c.Saved, e.Name)
		case *grammar.AnyTag:
			return matches(e.Pattern)
		case *grammar.EveryTag:
			return matches(e.Pattern)
		case *grammar.Pattern:
			return matches(e.Text)
		case *grammar.Not:
			return uses(e.X)
		case *grammar.And:
			return anyUses(e.Terms)
		case *grammar.Or:
			return anyUses(e.Terms)
		case *grammar.Xor:
			return anyUses(e.Terms)
		case *grammar.Threshold:
			return anyUses(e.Terms)
		case *grammar.Compare:
			return uses(e.Subject)
		case *grammar.Between:
			return uses(e.Subject)
		case *grammar.In:
			return uses(e.Subject)
		case *grammar.Like:
			return uses(e.Attr)
		case *grammar.IsNull:
			return uses(e.Attr)
		case *grammar.Anniversary:
			return uses(e.Attr)
		case *grammar.Near:
			return uses(e.Attr)
		case *grammar.Within:
			return uses(e.Name)
		case *grammar.Aggregate:
			return uses(e.Event)
		case *grammar.LastDate:
			return uses(e.Event)
		case *grammar.LastOrder:
			return uses(e.Event) || uses(e.Other)
		}
		return false
	}
	return uses(expr)
}
