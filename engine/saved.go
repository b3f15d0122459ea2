package engine

import (
	"context"
	"strings"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/plan"
	"github.com/throngdb/throng/engine/internal/wire"
	"github.com/throngdb/throng/grammar"
)

// Save names an expression, for others to use as @name. It replaces an earlier
// one of that name. A mistake in it, or a cycle, is a *grammar.Error.
type Save struct{ Name, Expression string }

func (s Save) check() error { return CheckName(strings.TrimPrefix(s.Name, "@")) }

func (s Save) encode(w *wire.Writer) {
	w.Uint(saveChange)
	w.Text(s.Name)
	w.Text(s.Expression)
}

// apply relies on vet having passed.
func (s Save) apply(c *catalog.Catalog) error {
	e := &catalog.Entry{Name: strings.TrimPrefix(s.Name, "@"), Kind: SavedSegment, Expression: s.Expression}
	if old, _ := c.Saved.Find(e.Name); old != nil {
		e.Name = old.Name
	}
	c.Saved.Put(e)
	return nil
}

// vet plans the expression against a catalog that it has been applied to.
func (s Save) vet(ctx context.Context, c *catalog.Catalog, parse func(string) (grammar.Expr, error)) error {
	if _, err := plan.Build(s.Expression, c, plan.Options{Context: ctx, Parse: parse}); err != nil {
		return err
	}
	expr, _ := parse(s.Expression)
	for life := range c.Lifetimes.All() {
		if e := c.Names.Exact(life.Name); e != nil && e.Kind == Tag && plan.Uses(expr, c, e) {
			return errorf(ErrConflict, "a saved segment cannot use %q, because that tag is set to expire", e.Name)
		}
	}
	return nil
}

// checkUnused refuses to let something happen to an entry that a saved segment uses.
func checkUnused(c *catalog.Catalog, e *catalog.Entry, name, happen string) error {
	for saved := range c.Saved.After("") {
		// It was parsed when it was saved.
		if expr, _ := grammar.Parse(saved.Expression); plan.Uses(expr, c, e) {
			return errorf(ErrConflict, "%q cannot %s, because the saved segment @%s uses it", name, happen, grammar.QuoteName(saved.Name))
		}
	}
	return nil
}

// Drop deletes a name and its data. Its users stay known. A saved segment is
// "@name", or just the name if nothing else has it. Whatever a saved segment
// uses cannot be dropped.
type Drop struct{ Name string }

func (Drop) shrinks() {}

func (d Drop) check() error { return CheckName(d.Name) }

func (d Drop) encode(w *wire.Writer) {
	w.Uint(dropChange)
	w.Text(d.Name)
}

func (d Drop) apply(c *catalog.Catalog) error {
	names := c.Names
	e, err := names.Resolve(d.Name)
	if err != nil {
		if e, _ = c.Saved.Find(strings.TrimPrefix(d.Name, "@")); e == nil {
			return nameError(err)
		}
		names = c.Saved
	}
	if err := checkUnused(c, e, d.Name, "be dropped"); err != nil {
		return err
	}
	if names.Delete(e); e.Kind != SavedSegment {
		c.Lifetimes.Delete(e.Name)
	}
	return nil
}
