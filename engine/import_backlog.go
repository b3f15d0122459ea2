package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/dictionary"
	"github.com/throngdb/throng/engine/internal/object"
)

// backlog is the batches of an import that wait for the codes of their texts.
//
// Looking texts up reads a dictionary's pages in order, but all over it. Once it
// is larger than memory, that is a pass over the disk however few the texts are.
// So the larger the dictionaries, the more texts are gathered for one pass.
type backlog struct {
	ids     textQueue
	batches []func() error // each takes its codes and stages its rows
	// bytes is the memory that all of it takes, or will while it is settled.
	bytes, room int
}

const (
	// textCost is the working memory that interning takes for one text.
	textCost       = 112
	maxBacklogRoom = 512 << 20
)

// textQueue holds texts until they are interned, and then their codes.
type textQueue struct {
	texts []string
	codes []uint32
}

func (b *backlog) enqueue(q *textQueue, texts ...string) {
	q.texts = append(q.texts, texts...)
	for _, text := range texts {
		b.bytes += 2*len(text) + textCost // It is copied into a page.
	}
}

// next takes the codes of the next n texts.
func (q *textQueue) next(n int) (codes []uint32) {
	codes, q.codes = q.codes[:n], q.codes[n:]
	return codes
}

// stage has a batch's rows staged, now or later but in the order of the calls.
// rows gets each ID's position, and holds on to that many bytes until then.
func (im *Import) stage(ctx context.Context, ids IDs, bytes int, rows func(positions []uint64) error) error {
	if im.err != nil { // after a commit, what was staged belongs to the database
		return im.err
	}
	if err := checkIDs(ids.Texts); err != nil {
		return err
	}
	b, positions := &im.backlog, make([]uint64, len(ids.Integers), ids.Len())
	for i, id := range ids.Integers {
		positions[i] = uint64(id)
	}
	for _, id := range ids.Texts {
		if n, ok := IntegerID(id); ok {
			positions = append(positions, uint64(n))
		} else {
			positions = append(positions, catalog.NoPosition)
			b.enqueue(&b.ids, id)
		}
	}
	b.batches = append(b.batches, func() error {
		for i, position := range positions {
			if position == catalog.NoPosition {
				positions[i] = catalog.FirstText + uint64(b.ids.next(1)[0])
			}
		}
		return rows(positions)
	})
	if b.bytes += bytes + 8*len(positions); b.bytes < b.room {
		return nil
	}
	return im.settle(ctx)
}

// settle empties the backlog.
func (im *Import) settle(ctx context.Context) error {
	b, columns := &im.backlog, 0
	if im.table != nil {
		columns = im.table.attributes
	}
	sizes := make([]int, columns+1)
	err := inParallel(len(sizes), func(i int) (err error) {
		var grown *dictionary.Dictionary
		if i < columns {
			a := im.table.columns[i].Attribute
			grown, err = im.intern(&im.table.texts[i], a.Texts)
			a.Texts = grown
		} else if len(b.ids.texts) > 0 {
			grown, err = im.internIDs(ctx)
		}
		if grown != nil {
			sizes[i] = grown.Size()
		}
		return err
	})
	for i := 0; i < len(b.batches) && err == nil; i++ {
		err, b.batches[i] = b.batches[i](), nil
	}
	*b = backlog{}
	for _, size := range sizes {
		b.room = min(b.room+size, im.backlogLimit())
	}
	im.overflow.Hold(b.room)
	return err
}

func (im *Import) backlogLimit() int { return min(im.overflow.Budget()/8*3, maxBacklogRoom) }

// intern turns a queue's texts into codes, and returns the grown dictionary.
func (im *Import) intern(q *textQueue, d *dictionary.Dictionary) (*dictionary.Dictionary, error) {
	grown, codes, err := d.InternSpilling(q.texts, im.overflow)
	if err != nil {
		return nil, errorf(ErrInvalid, "%v", err)
	}
	*q = textQueue{codes: codes}
	return grown, nil
}

// internIDs gives new text IDs their positions for good, even if the import is
// abandoned. They do not become known by that.
//
// The work is done beside the applier, so that other writes go on. Only if one
// of them has changed the dictionary meanwhile is it done again inside.
func (im *Import) internIDs(ctx context.Context) (grown *dictionary.Dictionary, err error) {
	inApplier := func(apply func(*catalog.Catalog) error) error {
		_, err := im.db.applier.submit(ctx, &job{hidden: true, apply: apply})
		return err
	}
	var before *dictionary.Dictionary
	if err := inApplier(func(c *catalog.Catalog) error { before = c.IDs; return nil }); err != nil {
		return nil, err
	}
	q, texts := &im.backlog.ids, im.backlog.ids.texts
	err = func() (err error) {
		defer object.Catch(&err)
		grown, err = im.intern(q, before)
		return err
	}()
	// An erasure deletes the pages that later writes have replaced.
	if err != nil && !errors.Is(err, ErrExpired) {
		return nil, err
	}
	err = inApplier(func(c *catalog.Catalog) (err error) {
		if c.IDs != before {
			q.texts = texts
			if grown, err = im.intern(q, c.IDs); err != nil {
				return err
			}
		}
		if c.IDs = grown; c.Erased != im.erased {
			vacateErased(c, texts, q.codes)
		}
		// Abandoned imports must not pile up their unsaved IDs.
		return im.db.checkpoints.pool.Spill(c.IDs.Objects())
	})
	return grown, err
}

// translate adds the texts of one dictionary to another, and returns their codes there.
func (im *Import) translate(from, into *dictionary.Dictionary) (_ *dictionary.Dictionary, codes []uint32, err error) {
	codes = slices.Grow(codes, from.Len())
	for len(codes) < from.Len() {
		var b backlog
		var q textQueue
		for code := len(codes); code < from.Len() && b.bytes <= im.backlogLimit(); code++ {
			b.enqueue(&q, from.Text(uint32(code)))
		}
		if into, err = im.intern(&q, into); err != nil {
			return nil, nil, err
		}
		codes = append(codes, q.codes...)
	}
	return into, codes, nil
}
