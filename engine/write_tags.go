package engine

import (
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/radix"
)

// tagChange is an Add or a Remove.
type tagChange interface {
	// gather is apply, except that it leaves the bitmaps for edits to change.
	gather(c *catalog.Catalog, edits *tagEdits) error
}

// tagEdits gathers consecutive changes to tags, so that each tag is found and
// copied once for all of them.
type tagEdits struct {
	tags    map[string]*editedTag // by exact name
	met     []uint64              // users to make known
	changes uint64
}

type editedTag struct {
	entry *catalog.Entry
	// Each edit is a position, then the number of its change, then whether it adds.
	edits []uint64
}

const (
	maxGathered   = 1 << 16
	positionShift = 17
)

// find is findOfKind for a tag.
func (t *tagEdits) find(c *catalog.Catalog, name string, create bool) (*editedTag, error) {
	if tag := t.tags[name]; tag != nil {
		return tag, nil
	}
	e, err := findOfKind(c, name, Tag, create)
	if err != nil {
		return nil, err
	}
	if t.tags == nil {
		t.tags = map[string]*editedTag{}
	}
	if t.tags[e.Name] == nil {
		if t.tags[e.Name] = (&editedTag{entry: e}); create {
			c.Names.Put(e) // for other spellings to find
		}
	}
	return t.tags[e.Name], nil
}

// note takes one change's positions.
func (t *tagEdits) note(c *catalog.Catalog, tag *editedTag, positions []uint64, adds bool) {
	mark := t.changes << 1
	if adds {
		mark, t.met = mark|1, append(t.met, positions...)
	}
	for _, position := range positions {
		if position != catalog.NoPosition {
			tag.edits = append(tag.edits, position<<positionShift|mark)
		}
	}
	if t.changes++; t.changes == maxGathered {
		t.settle(c)
	}
}

// settle puts what has been gathered into the catalog.
func (t *tagEdits) settle(c *catalog.Catalog) {
	for _, tag := range t.tags {
		added, removed := tag.outcome()
		c.Names.Put(tag.entry.WithTag(tag.entry.Tag.Without(removed).With(added)))
	}
	makeKnown(c, t.met)
	*t = tagEdits{}
}

// outcome sorts the positions by the last change to each, and uses up the edits.
func (t *editedTag) outcome() (added, removed []uint64) {
	radix.Sort(t.edits, positionShift)
	added = t.edits[:0]
	for i, edit := range t.edits {
		switch position := edit >> positionShift; {
		case i+1 < len(t.edits) && t.edits[i+1]>>positionShift == position:
		case edit&1 == 1:
			added = append(added, position)
		default:
			removed = append(removed, position)
		}
	}
	return added, removed
}
