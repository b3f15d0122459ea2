package engine

import (
	"context"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
)

// Delta is who entered a segment and who left it. Its selections have the
// feed's tracked columns.
type Delta struct {
	// Version is the one to confirm.
	Version  uint64
	Warnings []string
	// Members is the whole segment, and Entered those whom the receiver may lack.
	Members, Entered *Selection
	// Exits lists who must go. Erased users come last. If there are tracked
	// columns, their IDs are not kept, and made-up ones stand in.
	Exits []Exit
}

// Exit is users with their values as they were sent, in a FeedQuery's Form.
type Exit struct {
	*Selection
	Form string
}

func newDelta(ctx context.Context, s *Segment, d *catalog.Delta) (*Delta, error) {
	members := d.To.Sure
	delta := &Delta{Version: d.Version, Warnings: s.Warnings(), Members: &Selection{s.portion(members), d.To.Columns}}
	entered := bitmap.Empty
	if len(d.From) == 0 {
		entered = members
	}
	for _, held := range d.From {
		steady, err := unchanged(ctx, s.version.catalog, held, d.To)
		if err != nil {
			return nil, err
		}
		entered = entered.Union(members.Difference(steady)).Union(members.Difference(held.Sure))
		delta.Exits = append(delta.Exits, Exit{&Selection{s.portion(held.Maybe.Difference(steady)), held.Columns}, held.Form})
	}
	delta.Entered = &Selection{s.portion(entered), d.To.Columns}
	erased, err := s.erasedExits(d.Farewells, members)
	delta.Exits = append(delta.Exits, erased...)
	return delta, err
}

// unchanged returns the members who would be sent now just as they were then.
func unchanged(ctx context.Context, c *catalog.Catalog, then, now catalog.Holding) (*bitmap.Bitmap, error) {
	if then.Form != now.Form || len(then.Columns) != len(now.Columns) {
		return bitmap.Empty, nil
	}
	members := now.Sure
	for i, column := range now.Columns {
		if column.Same(then.Columns[i]) {
			continue
		}
		// Texts are compared, since an attribute that was made anew has other codes.
		var was, is []string
		before, after, same := c.Speller(then.Columns[i]), c.Speller(column), bitmap.NewBuilder(Auto)
		for key, offsets := range members.Offsets() {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			was, is = before.Append(was[:0], key, offsets), after.Append(is[:0], key, offsets)
			for row, offset := range offsets {
				if was[row] == is[row] {
					same.AddPosition(bitmap.Position(key, offset))
				}
			}
		}
		members = same.Bitmap()
	}
	return members, nil
}
