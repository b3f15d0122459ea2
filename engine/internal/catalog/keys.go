package catalog

import (
	"fmt"
	"strings"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/keyspace"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/wire"
)

// Bridge says which keys bear on names. It is immutable.
type Bridge struct{ Adoptions []Adoption }

// Adoption says that the offsets or the members of some keys are users.
type Adoption struct {
	Pattern string
	// Kind is TagKind, for keys that are tags, or else the kind of the entry with
	// the Name: an event whose days the keys are, or a location.
	Kind Kind
	Name string
}

var firstBridge = &Bridge{Adoptions: []Adoption{{Pattern: "tag:*", Kind: TagKind}}}

// Encode writes the bridge.
func (b *Bridge) Encode(w *wire.Writer) {
	w.Len(len(b.Adoptions))
	for _, a := range b.Adoptions {
		a.Encode(w)
	}
}

func decodeBridge(r *wire.Reader) *Bridge {
	b := new(Bridge)
	for range r.Len() {
		b.Adoptions = append(b.Adoptions, DecodeAdoption(r))
	}
	return b
}

// Encode writes what DecodeAdoption reads.
func (a Adoption) Encode(w *wire.Writer) {
	w.Text(a.Pattern)
	w.Uint(uint64(a.Kind))
	w.Text(a.Name)
}

// DecodeAdoption reads an adoption.
func DecodeAdoption(r *wire.Reader) Adoption { return Adoption{r.Text(), Kind(r.Uint()), r.Text()} }

// WithTag returns a tag's entry with other users, and all else that it has.
func (e *Entry) WithTag(users *bitmap.Bitmap) *Entry {
	return &Entry{Name: e.Name, Kind: TagKind, Tag: users, Length: e.Length, Derived: e.Derived}
}

// CheckUnadopted fails if name is that of a key which is not a tag, and says
// how to adopt it.
func (c *Catalog) CheckUnadopted(name string) error {
	if !c.Scope().Allows(name) {
		return nil
	}
	pattern := globEscaper.Replace(name)
	switch c.Keys.Find([]byte(name)).Kind {
	case keyspace.String:
		return fmt.Errorf("%q is a Redis key but not a tag; if its offsets are user IDs, run: throng adopt %s", name, shellQuote(pattern))
	case keyspace.Places:
		return fmt.Errorf("%q is a Redis geo key; if its members are user IDs, make it a location with: throng adopt %s --location NAME", name, shellQuote(name))
	}
	return nil
}

func shellQuote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

func (c *Catalog) keyChanges(old *Catalog, yield func(Change) bool) bool {
	if c.Bridge != old.Bridge && !yield(Change{bridgeRecord, old.Bridge, c.Bridge}) {
		return false
	}
	return c.Keys.Changes(old.Keys, func(name string, was, is keyspace.Record) bool {
		return yield(Change{keysRecord + name, was, is})
	})
}

// CountUsers returns how many known users an entry has.
func (c *Catalog) CountUsers(e *Entry) (n uint64) {
	if !e.Derived {
		return e.Users().Count()
	}
	var failure error // A listing cannot report it, and every query of the tag will.
	defer object.Catch(&failure)
	return bitmap.IntersectionCount(e.Tag, c.Known)
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
