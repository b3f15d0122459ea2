package plan

import (
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/grammar"
)

// Options are what a plan depends on besides the expression and the catalog.
type Options struct {
	// AsOf is the day that windows end on, in days since 1970.
	AsOf int
	// Literal turns every rewrite off. The answer must be the same.
	Literal bool
}

// Build plans the expression that was parsed from source. A mistake in it is a
// *grammar.Error.
func Build(source string, expr grammar.Expr, c *catalog.Catalog, opts Options) (*Plan, error) {
	l := lowering{algebra: newAlgebra(c.Known, opts.Literal), source: source, catalog: c}
	root, err := l.lower(expr)
	if err != nil {
		return nil, err
	}
	return l.finish(root), nil
}

// lowering turns syntax into terms.
type lowering struct {
	*algebra
	source  string
	catalog *catalog.Catalog
}

func (l *lowering) errorf(at interface{ Offset() int }, format string, args ...any) (Term, error) {
	return Term{}, grammar.Errorf(l.source, at.Offset(), format, args...)
}

func (l *lowering) lower(expr grammar.Expr) (Term, error) {
	switch e := expr.(type) {
	case *grammar.All:
		return l.everybody(), nil
	case *grammar.Name:
		entry, err := l.catalog.Resolve(e.Text)
		if err != nil {
			return l.errorf(e, "%v", err)
		}
		return l.stored(entry.Tag, grammar.QuoteName(entry.Name)), nil
	case *grammar.Not:
		t, err := l.lower(e.X)
		if err != nil {
			return t, err
		}
		return l.not(t), nil
	case *grammar.And:
		return l.chain(e.Terms, l.and)
	case *grammar.Or:
		return l.chain(e.Terms, l.or)
	case *grammar.Xor:
		return l.chain(e.Terms, l.xor)
	}
	return l.errorf(expr, "only tags, all() and the operators can be run")
}

func (l *lowering) chain(exprs []grammar.Expr, join func(...Term) Term) (_ Term, err error) {
	terms := make([]Term, len(exprs))
	for i, e := range exprs {
		if terms[i], err = l.lower(e); err != nil {
			return Term{}, err
		}
	}
	return join(terms...), nil
}
