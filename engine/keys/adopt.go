package keys

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/keyspace"
	"github.com/throngdb/throng/engine/value"
)

// Adoption says that the offsets or the members of some keys are users. Its
// pattern has Redis's syntax for tags. For an event it is a name with a date
// such as {YYYYMMDD} in it, and for a location it is the name of one key.
type Adoption = catalog.Adoption

const maxAdoptions = 256

var dateLayouts = [...][2]string{{"{YYYYMMDD}", "20060102"}, {"{YYYY-MM-DD}", time.DateOnly}, {"{YYYY:MM:DD}", "2006:01:02"}}

// splitDate cuts an event's pattern around its date. The layout is empty without one.
func splitDate(pattern string) (prefix, layout, suffix string) {
	for _, l := range dateLayouts {
		if prefix, suffix, ok := strings.Cut(pattern, l[0]); ok {
			return prefix, l[1], suffix
		}
	}
	return "", "", ""
}

// claim reports whether an adoption covers a key and, for an event, as which day.
func claim(a Adoption, key string) (day int, ok bool) {
	switch a.Kind {
	case catalog.TagKind:
		return 0, keyspace.Match(a.Pattern, key)
	case catalog.LocationKind:
		return 0, key == a.Pattern
	}
	prefix, layout, suffix := splitDate(a.Pattern)
	if len(key) != len(prefix)+len(layout)+len(suffix) || !strings.HasPrefix(key, prefix) || !strings.HasSuffix(key, suffix) {
		return 0, false
	}
	t, err := time.Parse(layout, key[len(prefix):][:len(layout)])
	return int(t.Unix() / value.SecondsPerDay), err == nil && t.Year() > 0
}

// adoptsAsTag reports whether a new string of that name is a tag.
func (tx *Tx) adoptsAsTag(name string) bool {
	for _, a := range tx.catalog.Bridge.Adoptions {
		if a.Kind == catalog.TagKind && keyspace.Match(a.Pattern, name) {
			e := tx.catalog.Names.Exact(name)
			return catalog.CheckText(name) == nil && (e == nil || e.Kind == catalog.TagKind)
		}
	}
	return false
}

// inForce reports whether what an adoption feeds is still there.
func (tx *Tx) inForce(a Adoption) bool {
	e := tx.catalog.Names.Exact(a.Name)
	return a.Kind == catalog.TagKind || e != nil && e.Kind == a.Kind
}

// Adoptions returns the adoptions. Dropping an event or a location ends its own.
func (tx *Tx) Adoptions() []Adoption {
	return slices.DeleteFunc(slices.Clone(tx.catalog.Bridge.Adoptions), func(a Adoption) bool { return !tx.inForce(a) })
}

func (tx *Tx) checkAdoption(a Adoption) error {
	if err := catalog.CheckText(a.Pattern); err != nil {
		return fmt.Errorf("the pattern %w", err)
	}
	if len(tx.Adoptions()) >= maxAdoptions {
		return fmt.Errorf("a database has at most %d adoptions", maxAdoptions)
	}
	_, layout, _ := splitDate(a.Pattern)
	switch {
	case a.Kind == catalog.TagKind && layout != "":
		return fmt.Errorf("%q holds a date, so it needs the name of an event", a.Pattern)
	case a.Kind == catalog.TagKind:
		return nil
	case a.Kind == catalog.EventKind && layout == "":
		return fmt.Errorf("the days of an event need {YYYYMMDD}, {YYYY-MM-DD} or {YYYY:MM:DD} in their pattern, which %q lacks", a.Pattern)
	case a.Kind != catalog.EventKind && a.Kind != catalog.LocationKind:
		return fmt.Errorf("keys cannot be adopted as %v", a.Kind)
	case a.Kind == catalog.LocationKind && tx.load([]byte(a.Pattern)).Kind() == String:
		return fmt.Errorf("%q is not a geo key", a.Pattern)
	}
	if err := catalog.CheckText(a.Name); err != nil {
		return fmt.Errorf("the name %w", err)
	}
	if e := tx.catalog.Names.Exact(a.Name); e != nil && e.Kind != a.Kind {
		return fmt.Errorf("%q is %v, not %v", e.Name, e.Kind, a.Kind)
	}
	for _, other := range tx.Adoptions() {
		if other.Name == a.Name && other != a {
			return fmt.Errorf("%q already follows %q", a.Name, other.Pattern)
		}
	}
	return nil
}

// Adopt applies to present and future keys, and returns how many it found.
func (tx *Tx) Adopt(a Adoption) (found int, err error) {
	tx.whole()
	if err := tx.checkAdoption(a); err != nil {
		return 0, err
	}
	tx.log.Uint(adoptEffect)
	a.Encode(&tx.log)
	c, others := tx.catalog, slices.DeleteFunc(tx.Adoptions(), func(other Adoption) bool { return other == a })
	c.Bridge = &catalog.Bridge{Adoptions: append(others, a)}
	if !tx.inForce(a) {
		c.Names.Put(catalog.NewEntry(a.Name, a.Kind))
	}
	tx.Scan(0, math.MaxInt, func(name []byte, kind Kind) {
		if _, ok := claim(a, string(name)); !ok || (kind == Places) != (a.Kind == catalog.LocationKind) {
			return
		}
		k := tx.Key(name)
		if k.isTag = k.isTag || tx.adoptsAsTag(k.name); k.isTag || a.Kind != catalog.TagKind {
			k.replaced = true
			k.touch()
			if k.admit(); k.isTag || a.Kind != catalog.TagKind {
				found++
			}
		}
	})
	tx.settle()
	return found, nil
}

// Abandon ends the adoptions of a pattern. What they have made stays.
func (tx *Tx) Abandon(pattern string) error {
	tx.whole()
	all := tx.Adoptions()
	left := slices.DeleteFunc(all, func(a Adoption) bool { return a.Pattern == pattern })
	if len(left) == len(all) {
		return fmt.Errorf("the pattern %.80q is not adopted", pattern)
	}
	tx.log.Uint(abandonEffect)
	tx.log.Text(pattern)
	tx.catalog.Bridge = &catalog.Bridge{Adoptions: left}
	return nil
}
