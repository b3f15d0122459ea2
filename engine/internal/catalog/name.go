package catalog

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/btree/v2"

	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

// MaxNameBytes limits a name and a user ID alike.
const MaxNameBytes = 256

// CheckText says why s cannot be a name or an ID, if it cannot.
func CheckText(s string) error {
	switch {
	case s == "":
		return errors.New("is empty")
	case len(s) > MaxNameBytes:
		return fmt.Errorf("has %d bytes, and the limit is %d", len(s), MaxNameBytes)
	case isPlain(s):
		return nil
	case !utf8.ValidString(s):
		return errors.New("is not UTF-8")
	case strings.ContainsFunc(s, unicode.IsControl):
		return errors.New("holds a control character")
	}
	return nil
}

// isPlain reports whether s is all printable ASCII.
func isPlain(s string) bool {
	for i := range len(s) {
		if s[i]-' ' > '~'-' ' {
			return false
		}
	}
	return true
}

// Names is one namespace.
type Names struct {
	tree  *btree.Map[string, *Entry] // by treeKey
	scope *Scope                     // hides the entries outside it
}

func newNames() Names { return Names{tree: btree.NewMap[string, *Entry]()} }

// treeKey sorts names without regard to case, so those that differ in case
// alone are neighbours.
func treeKey(name string) string { return value.Fold(name) + "\x00" + name }

// Exact returns the entry with just that name, or nil.
func (n Names) Exact(name string) *Entry {
	if !n.scope.Allows(name) {
		return nil
	}
	return n.tree.Get(treeKey(name))
}

// Put adds or replaces an entry.
func (n Names) Put(e *Entry) { n.tree.Set(treeKey(e.Name), e) }

// load is Put, and quicker for an entry that sorts last.
func (n Names) load(e *Entry) {
	if !n.tree.PushBack(treeKey(e.Name), e) {
		n.Put(e)
	}
}

// Delete removes an entry.
func (n Names) Delete(e *Entry) { n.tree.Delete(treeKey(e.Name)) }

// After yields the entries that sort after a name, in order.
func (n Names) After(name string) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for _, e := range n.tree.Ascend(treeKey(name) + "\x00") {
			if n.scope.Allows(e.Name) && !yield(e) {
				return
			}
		}
	}
}

// withPrefix yields the entries whose folded names start with a folded prefix.
func (n Names) withPrefix(prefix string) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for key, e := range n.tree.Ascend(prefix) {
			if !strings.HasPrefix(key, prefix) || n.scope.Allows(e.Name) && !yield(e) {
				return
			}
		}
	}
}

// Matching returns the entries whose names match a pattern.
func (n Names) Matching(pattern value.Pattern) (entries []*Entry) {
	for e := range n.withPrefix(pattern.Prefix()) {
		if pattern.Match(e.Name) {
			entries = append(entries, e)
		}
	}
	return entries
}

// UnknownNameError says that a name stands for nothing.
type UnknownNameError struct {
	Name       string
	Suggestion string
}

func (e *UnknownNameError) Error() string {
	if e.Suggestion == "" {
		return fmt.Sprintf("unknown name %q", e.Name)
	}
	return fmt.Sprintf("unknown name %q; did you mean %q?", e.Name, e.Suggestion)
}

// Find returns the entry with a name or else the only one whose name differs
// from it in case alone. It returns nil if there is none, and fails if there
// are several.
func (n Names) Find(name string) (*Entry, error) {
	alike := slices.Collect(n.withPrefix(value.Fold(name) + "\x00"))
	if exact := slices.IndexFunc(alike, func(e *Entry) bool { return e.Name == name }); exact >= 0 {
		return alike[exact], nil
	}
	switch len(alike) {
	case 0:
		return nil, nil
	case 1:
		return alike[0], nil
	}
	return nil, fmt.Errorf("the name %q is ambiguous: it could be %q or %q", name, alike[0].Name, alike[1].Name)
}

// Resolve is Find, except that an unknown name is an *UnknownNameError.
func (n Names) Resolve(name string) (*Entry, error) {
	e, err := n.Find(name)
	if e != nil || err != nil {
		return e, err
	}
	suggestion, _ := grammar.Suggest(name, func(yield func(string) bool) {
		n.withPrefix("")(func(e *Entry) bool { return yield(e.Name) })
	})
	return nil, &UnknownNameError{name, suggestion}
}
