package erasure

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

// address matches what is written like an e-mail address or a phone number.
var address = regexp.MustCompile(`^([^@\s]+@[^@\s]+|\+?([ ()./-]*[0-9]){9,})$`)

// Unnamed returns an expression without the erased IDs that it names, and how
// many those were.
func Unnamed(c *catalog.Catalog, name, text string) (_ string, dropped int, _ error) {
	if !c.Erased.Any() {
		return text, 0, nil
	}
	next, w, err := (&removal{HasID: c.Erased.Has, catalog: c}).expression(name, text)
	return next, w.dropped, err
}

func (r *removal) saved(name, text string) (string, error) {
	next, w, err := r.expression(name, text)
	if w.dropped > 0 {
		r.Rewritten = append(r.Rewritten, name)
	}
	if w.quotes {
		r.Quoting = append(r.Quoting, name)
	}
	return next, err
}

// rewriting is the removal of the users from one expression.
type rewriting struct {
	*removal
	dropped int  // IDs and values
	quotes  bool // a value that only they had is left
}

// expression returns a text that means the same for everybody else.
func (r *removal) expression(name, text string) (string, rewriting, error) {
	w := rewriting{removal: r}
	tree, err := grammar.Parse(text)
	if err != nil {
		return "", w, err
	}
	if tree = w.rewrite(tree); w.dropped == 0 {
		return text, w, nil
	}
	text = grammar.Format(tree)
	if _, err := grammar.Parse(text); err != nil { // the canonical spelling can pass a limit
		return "", w, fmt.Errorf("%q cannot be rewritten without the erased users, so shorten it first: %w", name, err)
	}
	return text, w, nil
}

// rewrite changes a tree that nobody else has.
func (w *rewriting) rewrite(expr grammar.Expr) grammar.Expr {
	_, terms := grammar.Chain(expr)
	switch e := expr.(type) {
	case *grammar.And, *grammar.Or, *grammar.Xor:
	case *grammar.Threshold:
		terms = e.Terms
	default:
		return w.condition(expr)
	}
	for i, term := range terms {
		terms[i] = w.rewrite(term)
	}
	return expr
}

func (w *rewriting) condition(expr grammar.Expr) grammar.Expr {
	switch e := expr.(type) {
	case *grammar.Not:
		e.X = w.rewrite(e.X)
	case *grammar.Users:
		n := len(e.IDs)
		e.IDs = slices.DeleteFunc(e.IDs, w.HasID)
		if w.dropped += n - len(e.IDs); len(e.IDs) == 0 {
			return amongNone(nil, false)
		}
	case *grammar.Compare:
		if (e.Op == grammar.Eq || e.Op == grammar.Ne) && w.drops(e.Subject, e.Value.Text) {
			return amongNone(e.Subject, e.Op == grammar.Ne)
		}
	case *grammar.Like:
		if w.drops(e.Attr, e.Pattern) {
			return amongNone(e.Attr, e.Negated)
		}
	case *grammar.In:
		if e.Values = slices.DeleteFunc(e.Values, func(l grammar.Literal) bool { return w.drops(e.Subject, l.Text) }); len(e.Values) == 0 {
			return amongNone(e.Subject, e.Negated)
		}
	}
	return expr
}

// amongNone is what "attribute IN ()" would mean, or "attribute NOT IN ()".
func amongNone(attribute grammar.Subject, negated bool) grammar.Expr {
	if negated {
		return &grammar.IsNull{Attr: attribute.(*grammar.Name), Negated: true}
	}
	return &grammar.Not{X: new(grammar.All)}
}

// drops reports whether a value stands for one of the users. That only they had
// it is not enough: "plan = 'gold'" must outlive the last gold user.
func (w *rewriting) drops(subject grammar.Subject, text string) bool {
	name, ok := subject.(*grammar.Name)
	if !ok {
		return false
	}
	e, _ := w.catalog.Names.Find(name.Text)
	if e == nil || e.Kind != catalog.TextKind {
		return false
	}
	isOwn, isID := w.ownValues[e.Name][value.Fold(text)], w.HasID(text)
	isNobodys := isOwn || isID && len(e.Attribute.Texts.Alike(text)) == 0
	if isOwn && isID || isNobodys && address.MatchString(text) {
		w.dropped++
		return true
	}
	w.quotes = w.quotes || isOwn
	return false
}
