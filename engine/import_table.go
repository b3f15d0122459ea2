package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/erasure"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/spool"
	"github.com/throngdb/throng/engine/value"
)

// Keep says which row counts when an import has several for one user.
type Keep uint8

// The choices.
const (
	// KeepSame fails with ErrRepeatedID unless the rows have the same values.
	KeepSame Keep = iota
	KeepFirst
	KeepLast
)

// MaxColumns limits the columns of one import.
const MaxColumns = 2000

// stagedTable holds an import's attribute rows.
type stagedTable struct {
	// columns has the attributes, each with a private dictionary, and after them
	// the columns that only rank a user's rows.
	columns    []*catalog.Entry
	kinds      []Kind // as given
	attributes int
	texts      []textQueue // for each attribute
	rows       *spool.Spool
}

// tableRow is a position, then for each column a cell's Main and its Extra plus
// one. Zeros are a missing value.
type tableRow []uint64

func (r tableRow) cell(column int) (_ catalog.Cell, present bool) {
	return catalog.Cell{Main: r[1+2*column], Extra: r[2+2*column] - 1}, r[2+2*column] != 0
}

// AddTable stages a row of attributes for each user. Every call in one import
// must give the same columns.
//
// Of a user's rows, only those that rank highest by the number columns in order
// count, and CommitOptions.Keep chooses among them.
func (im *Import) AddTable(ctx context.Context, ids IDs, columns, order []Column) (err error) {
	defer im.guard(&err)
	defer object.Catch(&err)
	if im.recording != nil {
		return im.record(importStep{Call: tableCall, IDs: ids, Columns: columns, Order: order})
	}
	all := slices.Concat(columns, order)
	if im.table == nil {
		if im.table, err = newStagedTable(im.overflow, columns, order); err != nil {
			return err
		}
	}
	t := im.table
	if len(columns) != t.attributes || !slices.EqualFunc(all, t.kinds, func(c Column, kind Kind) bool { return c.Kind == kind }) ||
		!slices.EqualFunc(columns, t.columns[:t.attributes], func(c Column, e *catalog.Entry) bool { return c.Name == e.Name }) {
		return errorf(ErrInvalid, "every batch of one import must have the same columns")
	}
	width := 1 + 2*len(all)
	words, textCounts := make([]uint64, width*ids.Len()), make([]int, len(columns))
	erased := im.erasedRows(ids)
	for i, column := range all {
		column = column.withMissing(ids.Len(), erased)
		cells := words[min(len(words), 1+2*i):]
		texts, err := column.encode(ids.Len(), im.zone, func(row int, c catalog.Cell) {
			cells[row*width], cells[row*width+1] = c.Main, c.Extra+1
		})
		if err != nil {
			return err
		}
		if len(texts) > 0 {
			textCounts[i] = len(texts)
			im.backlog.enqueue(&t.texts[i], texts...)
		}
	}
	ids, words = ids.without(erased), withoutRows(words, width, erased)
	return im.stage(ctx, ids, 8*len(words), func(positions []uint64) error {
		t.addRows(words, positions, textCounts)
		return nil
	})
}

// addRows spools rows, with their positions and the codes of their texts filled in.
func (t *stagedTable) addRows(words, positions []uint64, textCounts []int) {
	width := 1 + 2*len(t.columns)
	for row, position := range positions {
		words[row*width] = position
	}
	for column, n := range textCounts {
		codes := t.texts[column].next(n)
		for at := 1 + 2*column; n > 0 && at < len(words); at += width {
			words[at] = uint64(codes[words[at]]) * words[at+1] // A missing value stays zero.
		}
	}
	copy(t.rows.Extend(len(positions)), words)
}

func newStagedTable(overflow *object.Overflow, columns, order []Column) (*stagedTable, error) {
	if len(columns)+len(order) > MaxColumns {
		return nil, errorf(ErrInvalid, "an import may have %d columns", MaxColumns)
	}
	t := &stagedTable{attributes: len(columns), texts: make([]textQueue, len(columns)), rows: spool.New(overflow, 1+2*(len(columns)+len(order)))}
	seen := map[string]bool{}
	for i, c := range slices.Concat(columns, order) {
		switch isAttribute := i < len(columns); {
		case c.Kind != 0 && !c.Kind.IsAttribute(), !isAttribute && c.Kind != NumberAttribute:
			return nil, errorf(ErrInvalid, "the column %q cannot be of kind number %d", c.Name, uint8(c.Kind))
		case isAttribute && seen[value.Fold(c.Name)]:
			return nil, errorf(ErrInvalid, "two columns are called %q", c.Name)
		case isAttribute && CheckName(c.Name) != nil:
			return nil, CheckName(c.Name)
		}
		seen[value.Fold(c.Name)] = true
		t.columns, t.kinds = append(t.columns, catalog.NewEntry(strings.Clone(c.Name), max(c.Kind, TextAttribute))), append(t.kinds, c.Kind)
	}
	return t, nil
}

// target is an attribute that an import is writing to.
type target struct {
	entry    *catalog.Entry
	had      *bitmap.Bitmap // who had a value before
	revision *catalog.Revision
	codes    []uint32 // for each staged text; nil if they stay as they are
}

func (t *stagedTable) apply(k *committing) error {
	targets := make([]target, t.attributes)
	for i := range targets {
		if err := targets[i].open(k, t.columns[i], t.kinds[i]); err != nil {
			return err
		}
	}
	users, width := bitmap.NewBuilder(Auto), 1+2*len(t.columns)
	var chosen []tableRow
	for words := range t.rows.Blocks() {
		for chosen, words = chosen[:0], k.timely(words, width); len(words) > 0; {
			n := width
			for n < len(words) && words[n] == words[0] {
				n += width
			}
			row, err := t.choose(k, words[:n], width)
			if err != nil {
				return err
			}
			users.AddPosition(row[0])
			chosen, words = append(chosen, row), words[n:]
		}
		if err := cmp.Or(inParallel(len(targets), func(i int) error {
			targets[i].set(chosen, i)
			return nil
		}), k.ctx.Err()); err != nil {
			return err
		}
	}
	touched := users.Bitmap()
	for _, to := range targets {
		next := &catalog.Entry{Name: to.entry.Name, Kind: to.entry.Kind, Attribute: to.revision.Attribute(touched)}
		if k.droppedRows { // whose texts came with the others
			next.Attribute = erasure.WithoutStrayTexts(next.Attribute, k.catalog.Shard)
		}
		if k.Replace {
			if err := k.checkShrink(to.had, next.Users(), next.Name); err != nil {
				return err
			}
		}
		k.Attributes++
		if err := k.put(next); err != nil {
			return err
		}
	}
	k.meet(touched)
	return nil
}

func (to *target) open(k *committing, staged *catalog.Entry, kind Kind) (err error) {
	e, err := k.catalog.Names.Find(staged.Name)
	if err != nil {
		return nameError(err)
	}
	if to.had = bitmap.Empty; e != nil && e.Kind.IsAttribute() && k.Replace {
		to.had, e = e.Users(), catalog.NewEntry(e.Name, e.Kind)
	}
	if to.entry, err = attributeFor(k.catalog, e, staged.Name, kind); err != nil {
		return err
	}
	texts := staged.Attribute.Texts
	if old := to.entry.Attribute.Texts; old.Len() > 0 {
		if texts, to.codes, err = k.staged.translate(texts, old); err != nil {
			return err
		}
	}
	to.revision = to.entry.Attribute.Revise(texts)
	to.revision.SpillTo(k.staged.overflow)
	return nil
}

func (to *target) set(rows []tableRow, column int) {
	for _, row := range rows {
		if cell, present := row.cell(column); present {
			if to.codes != nil {
				cell.Main = uint64(to.codes[cell.Main])
			}
			to.revision.Set(row[0], cell)
		}
	}
}

// choose picks one of a user's rows, which lie end to end in the order they came.
func (t *stagedTable) choose(k *committing, words []uint64, width int) (tableRow, error) {
	best, differing := tableRow(words[:width]), -1
	var rival tableRow
	for words = words[width:]; len(words) > 0; words = words[width:] {
		row := tableRow(words[:width])
		switch rank, _ := t.compare(row, best, t.attributes, len(t.columns)); {
		case rank > 0 || rank == 0 && k.Keep == KeepLast:
			best, differing = row, -1
		case rank == 0 && k.Keep == KeepSame && differing < 0:
			rival = row
			_, differing = t.compare(row, best, 0, t.attributes)
		}
	}
	if differing < 0 {
		return best, nil
	}
	show := func(row tableRow) string {
		if cell, present := row.cell(differing); present {
			return t.columns[differing].Attribute.Format(cell)
		}
		return ""
	}
	return nil, errorf(ErrRepeatedID, "the ID %q is repeated with different values: %q is both %.60q and %.60q",
		k.catalog.ID(best[0]), t.columns[differing].Name, show(best), show(rival))
}

// compare orders two rows by some columns, a missing value lowest, and says
// which column decided, or -1.
func (t *stagedTable) compare(a, b tableRow, from, to int) (order, column int) {
	for column = from; column < to; column++ {
		x, hasX := a.cell(column)
		y, hasY := b.cell(column)
		if order = slices.Compare([]uint64{a[2+2*column], x.Main}, []uint64{b[2+2*column], y.Main}); hasX && hasY && t.kinds[column] == NumberAttribute {
			order = x.Number().Compare(y.Number())
		}
		if order != 0 {
			return order, column
		}
	}
	return 0, -1
}
