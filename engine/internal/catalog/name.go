package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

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

// Fold returns the same string for texts that differ only in case or Unicode form.
func Fold(s string) string {
	if isPlain(s) {
		return strings.ToLower(s)
	}
	return norm.NFC.String(cases.Fold().String(norm.NFD.String(s)))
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
func (c *Catalog) Find(name string) (*Entry, error) {
	alike := slices.Collect(c.withPrefix(Fold(name) + "\x00"))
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
func (c *Catalog) Resolve(name string) (*Entry, error) {
	e, err := c.Find(name)
	if e != nil || err != nil {
		return e, err
	}
	suggestion, _ := grammar.Suggest(name, func(yield func(string) bool) {
		c.names.Scan(func(_ string, e *Entry) bool { return yield(e.Name) })
	})
	return nil, &UnknownNameError{name, suggestion}
}
