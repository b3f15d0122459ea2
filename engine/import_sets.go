package engine

import (
	"context"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/plan"
	"github.com/throngdb/throng/engine/internal/spool"
)

const (
	// maxBuffered is the most positions that an import holds before compressing them.
	maxBuffered = 1 << 25
	// A set with fewer waiting positions than this is thin. A part for each of
	// very many thin sets would take more memory than their positions do.
	thinPositions = 4096
	// extentBytes is about the most that a union has loaded of one input at a time.
	extentBytes = 256 << 10
)

// bufferRoom is how many positions may wait. Sorting takes twice as much again.
func (im *Import) bufferRoom() int { return min(im.overflow.Budget()/32, maxBuffered) }

func (im *Import) addBitmap(t *stagedTag, b *bitmap.Bitmap) {
	b = im.withoutErased(b, im.db.Current().catalog.Erased.Integers())
	im.overflow.TakeAll(b.Objects())
	t.parts = append(t.parts, b)
}

// grew keeps the import's memory bounded as it takes in n more positions.
func (im *Import) grew(n int) error {
	if im.buffered += n; im.buffered < im.bufferRoom() {
		return nil
	}
	im.buffered = 0
	var thick []*stagedSet
	for i, s := range im.allSets() {
		if n := s.len(); n >= thinPositions {
			thick = append(thick, s)
		} else if n > 0 {
			im.setAside(i, s)
		}
	}
	return inParallel(len(thick), func(i int) error {
		part := thick[i].compress()
		im.overflow.TakeAll(part.Objects())
		thick[i].parts = append(thick[i].parts, part)
		return nil
	})
}

// setAside moves a thin set's positions to the spool, under the set's index.
func (im *Import) setAside(index int, s *stagedSet) {
	if im.thin == nil {
		im.thin = spool.New(im.overflow, 2)
	}
	var buffer [thinPositions]uint32
	for high := range s.waiting {
		lows := s.waiting[high].drain(buffer[:])
		rows := im.thin.Extend(len(lows))
		for i, low := range lows {
			rows[2*i], rows[2*i+1] = uint64(index), uint64(high)<<32|uint64(low)
		}
	}
}

func (im *Import) allSets() []*stagedSet {
	sets := []*stagedSet{&im.listed}
	for _, t := range im.order {
		sets = append(sets, &t.stagedSet)
	}
	return sets
}

// finishSets leaves each staged set in one part, and returns those.
func (im *Import) finishSets(ctx context.Context) ([]*bitmap.Bitmap, error) {
	sets, done := im.allSets(), 0
	whole := make([]*bitmap.Bitmap, len(sets))
	finishBefore := func(end int) error {
		first := done
		done = end
		return inParallel(end-first, func(i int) (err error) {
			s := sets[first+i]
			if s.len() > 0 {
				s.parts = append(s.parts, s.compress())
			}
			whole[first+i], err = im.unite(ctx, s.parts)
			s.parts = []*bitmap.Bitmap{whole[first+i]}
			return err
		})
	}
	if im.thin != nil {
		returned := 0
		for rows := range im.thin.Blocks() {
			if returned += len(rows) / 2; returned > im.bufferRoom()/4 {
				if err := finishBefore(int(rows[0])); err != nil {
					return nil, err
				}
				returned = 0
			}
			for ; len(rows) > 0; rows = rows[2:] {
				sets[rows[0]].add(rows[1])
			}
		}
	}
	return whole, finishBefore(len(sets))
}

// unite returns the union of any number of bitmaps. A union reads all of its
// inputs at once, so it takes no more of them at a time than stay loaded.
func (im *Import) unite(ctx context.Context, parts []*bitmap.Bitmap) (*bitmap.Bitmap, error) {
	var unions []*bitmap.Bitmap
	for len(parts) > 0 || len(unions) == 0 {
		n := 0
		for room := min(im.overflow.Budget()/4, 256<<20); n < len(parts) && (n < 2 || room > 0); n++ {
			room -= int(min(parts[n].Size(), extentBytes))
		}
		union, err := im.db.executor.Bitmap(ctx, plan.Union(parts[:n]))
		if err != nil {
			return nil, err
		}
		im.overflow.TakeAll(union.Objects())
		unions, parts = append(unions, union), parts[n:]
	}
	if len(unions) == 1 {
		return unions[0], nil
	}
	return im.unite(ctx, unions)
}
