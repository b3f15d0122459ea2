package catalog

import (
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/dictionary"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/sliced"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

// Checker verifies that a catalog's records mean what the rest of the engine
// takes them to mean. A new kind of record joins in by having a method
// Check(*Checker) error.
type Checker struct {
	*Catalog
	erased   *bitmap.Bitmap // the positions of erased users, if there are any and they are sound
	knownErr error          // what is wrong with Known, which is then not compared with
}

// NewChecker returns a checker for c's records.
func NewChecker(c *Catalog) *Checker {
	k := &Checker{Catalog: c}
	if k.knownErr = k.checkKnown(); k.Record(c.Erased) == nil && c.Erased.Any() {
		k.erased = c.Erased.Positions()
	}
	return k
}

// Record says what is wrong with one record, if anything.
func (k *Checker) Record(r Record) (err error) {
	defer object.Catch(&err)
	switch r := r.(type) {
	case *bitmap.Bitmap:
		if r == k.Known {
			return k.knownErr
		}
		return k.Valid(r)
	case *dictionary.Dictionary:
		return checkDictionary(r)
	case interface{ Check(*Checker) error }:
		return r.Check(k)
	case interface{ Verify() error }: // keys, which need no catalog
		return r.Verify()
	}
	return nil
}

// Describe names a record for people.
func (k *Checker) Describe(r Change) string {
	switch record := r.New.(type) {
	case *Entry:
		return fmt.Sprintf("%q (%v)", record.Name, record.Kind)
	case *Lifetime:
		return fmt.Sprintf("the lifetime of %q", record.Name)
	}
	switch r.Name {
	case knownRecord:
		return "the known users"
	case erasedRecord:
		return "the erased IDs"
	case idsRecord:
		return "the dictionary of IDs"
	}
	return fmt.Sprintf("the record %.80q", r.Name)
}

func (k *Checker) checkKnown() (err error) {
	defer object.Catch(&err)
	if err := k.Known.Check(); err != nil {
		return err
	}
	end := FirstText + uint64(k.IDs.Len())
	var scratch kernel.Dense
	for key, block := range k.Known.Blocks() {
		if key < bitmap.Key(end) {
			continue
		}
		if offsets := block.AppendOffsets(nil, &scratch); len(offsets) > 0 && bitmap.Position(key, offsets[len(offsets)-1]) >= end {
			return errors.New("a user has no ID in the dictionary")
		}
	}
	return nil
}

// Valid checks that a bitmap is well formed.
func (k *Checker) Valid(b *bitmap.Bitmap) error { return b.Check() }

// Users checks that a bitmap is well formed and holds only known users.
func (k *Checker) Users(b *bitmap.Bitmap) error {
	if k.knownErr != nil {
		return b.Check()
	}
	if err := checkWithin(b, k.Known, "are not known"); err != nil {
		return err
	}
	if k.erased != nil && b.Mentions(k.erased) {
		return errors.New("it keeps a trace of an erased user")
	}
	return nil
}

func checkWithin(part, whole *bitmap.Bitmap, otherwise string) error {
	if err := part.Check(); err != nil {
		return err
	}
	if outside := part.Count() - bitmap.IntersectionCount(part, whole); outside > 0 {
		return fmt.Errorf("%d of its users %s", outside, otherwise)
	}
	return nil
}

// checkDictionary looks every text up again. A dictionary is read by plain Go,
// so a malformed one at worst indexes out of range.
func checkDictionary(d *dictionary.Dictionary) (err error) {
	defer func() {
		r := recover()
		if cause, ok := r.(runtime.Error); ok {
			err = fmt.Errorf("a dictionary is malformed: %w", cause)
		} else if r != nil {
			panic(r)
		}
	}()
	// Each lookup passes over the whole index, so they are few and large.
	const batch = 1 << 20
	var texts []string
	for first := 0; first < d.Len(); first += batch {
		texts = texts[:0]
		for code := first; code < min(first+batch, d.Len()); code++ {
			texts = append(texts, d.Text(uint32(code)))
		}
		for i, code := range d.Lookup(texts) {
			if int(code) != first+i && texts[i] != "" { // which was blanked
				return fmt.Errorf("a dictionary does not find its text number %d", first+i)
			}
		}
	}
	return nil
}

// Check verifies an entry.
func (e *Entry) Check(k *Checker) error {
	names := k.Names
	switch e.Kind {
	case SavedKind:
		names = k.Saved
	case FeedKind:
		names = k.Feeds
	}
	if CheckText(e.Name) != nil || names.Exact(e.Name) != e {
		return errors.New("it has no place among the names")
	}
	switch {
	case e.Derived:
		return k.Valid(e.Tag)
	case e.Tag != nil:
		return k.Users(e.Tag)
	case e.Attribute != nil:
		return k.attribute(e.Attribute)
	case e.Event != nil:
		return k.event(e.Event)
	case e.Feed != nil:
		return k.feed(e.Feed)
	}
	_, err := grammar.Parse(e.Expression)
	return err
}

// Check verifies a lifetime.
func (l *Lifetime) Check(k *Checker) error {
	e := k.Names.Exact(l.Name)
	if e == nil || (e.Kind != TagKind || l.Days != 0) && (e.Kind != EventKind || l.Days <= 0) {
		return errors.New("it belongs to no tag or event")
	}
	return nil
}

func (k *Checker) table(t sliced.Table) error {
	if err := k.Users(t.Users); err != nil {
		return err
	}
	for _, field := range t.Fields {
		if len(field) > 64 {
			return errors.New("its values have more than 64 bits")
		}
		for _, digit := range field {
			if err := checkWithin(digit, t.Users, "have only part of a value"); err != nil {
				return err
			}
		}
	}
	return nil
}

// highest returns the highest number in a field.
func highest(users *bitmap.Bitmap, field sliced.Field) (n uint64) {
	for d, digit := range slices.Backward(field) {
		if bitmap.IntersectionCount(users, digit) > 0 {
			users, n = users.Difference(users.Difference(digit)), n|1<<d
		}
	}
	return n
}

func (k *Checker) attribute(a *Attribute) error {
	if !a.kind.IsAttribute() {
		return errors.New("it holds values of an unknown kind")
	}
	if err := k.table(a.Table); err != nil {
		return err
	}
	for _, scale := range a.Scales {
		if err := (Cell{Signed(1), scale}).Number().Check(); err != nil {
			return err
		}
	}
	switch {
	case a.Users.Count() == 0:
	case a.kind == TextKind && highest(a.Users, a.Fields[MainField]) >= uint64(a.Texts.Len()):
		return errors.New("a value is not in its dictionary")
	case a.kind == NumberKind && !slices.Contains(a.Scales, highest(a.Users, a.Fields[ExtraField])):
		return errors.New("a number has a scale that is not listed")
	}
	return checkDictionary(a.Texts)
}

func (k *Checker) event(e *Event) error {
	if err := k.Users(e.Ever); err != nil {
		return err
	}
	dayless := e.Ever
	for i, day := range e.Days {
		if i > 0 && day.Number <= e.Days[i-1].Number || day.Scale < 0 || day.Scale > MaxAmountScale {
			return errors.New("its days are malformed")
		}
		err := k.table(day.Table)
		if err == nil && bitmap.IntersectionCount(day.Users, e.Ever) != day.Users.Count() {
			err = errors.New("some users are missing from those who ever had it")
		}
		if err != nil {
			return fmt.Errorf("on %v, %w", value.DayStart(day.Number), err)
		}
		dayless = dayless.Difference(day.Users)
	}
	if dayless.Count() > 0 {
		return fmt.Errorf("%d of its users had it on no day", dayless.Count())
	}
	return nil
}

func (k *Checker) feed(f *Feed) error {
	for _, farewell := range f.Farewells() {
		if _, err := farewell.Open(); err != nil {
			return err
		}
	}
	for _, d := range [...]*Delta{f.Confirmed, f.Offered} {
		if d == nil {
			continue
		}
		for _, h := range append(slices.Clip(d.From), d.To) {
			if err := k.holding(h); err != nil {
				return err
			}
		}
	}
	return nil
}

func (k *Checker) holding(h Holding) error {
	if err := k.Valid(h.Maybe); err != nil {
		return err
	}
	if err := k.Users(k.Shard.Part(h.Maybe)); err != nil {
		return err
	}
	for _, column := range h.Columns {
		if column.Attribute == nil {
			continue
		}
		if err := k.attribute(column.Attribute); err != nil {
			return err
		}
	}
	return checkWithin(h.Sure, h.Maybe, "were sent but not offered")
}
