package engine

import (
	"cmp"
	"context"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/object"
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
	if s.isSpread() {
		q := s.asking(segmentBlocks)
		q.Key = from
		return s.version.blocksAcross(ctx, q, yield)
	}
	err := s.version.db.executor.Blocks(ctx, &s.plan, from, func(key uint32, b *bitmap.Block) bool {
		return s.version.ended() == nil && yield(key, b)
	})
	return cmp.Or(err, s.version.ended())
}
