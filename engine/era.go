package engine

import (
	"cmp"
	"context"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/plan"
)

// ended returns ErrExpired if an erasure has come after the version.
func (v *Version) ended() error {
	if v.catalog.Era.Ended() {
		return object.ErrErased
	}
	return nil
}

// mustLast is ended for a caller that defers object.Catch.
func (v *Version) mustLast() {
	if err := v.ended(); err != nil {
		object.Throw(err)
	}
}

// blocks yields the segment's blocks from a key on, for as long as its version lasts.
func (s *Segment) blocks(ctx context.Context, from uint32, yield func(key uint32, b *bitmap.Block) bool) error {
	return s.blocksBy(ctx, s.version.db.executor.Blocks, from, yield)
}

// glance is blocks for a single pass, which leaves no data in memory.
func (s *Segment) glance(ctx context.Context, yield func(key uint32, b *bitmap.Block) bool) error {
	return s.blocksBy(ctx, s.version.db.executor.Glance, 0, yield)
}

func (s *Segment) blocksBy(ctx context.Context, stream func(context.Context, *plan.Plan, uint32, func(uint32, *bitmap.Block) bool) error,
	from uint32, yield func(key uint32, b *bitmap.Block) bool) error {
	if s.isSpread() {
		q := s.asking(segmentBlocks)
		q.Key = from
		return s.version.blocksAcross(ctx, q, yield)
	}
	err := stream(ctx, &s.plan, from, func(key uint32, b *bitmap.Block) bool {
		return s.version.ended() == nil && yield(key, b)
	})
	return cmp.Or(err, s.version.ended())
}
