package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/object"
)

// A shard's first answer is small enough for a page, and later ones grow to
// about what one message of the cluster holds.
const (
	firstBlocksBytes = 4 << 10
	mostBlocksBytes  = 512 << 10
)

// blockList is blocks on their way to another node. Each is a word with its key
// and its count, and then its offsets or its bits, whichever take less.
type blockList []uint64

const denseWords = kernel.BlockBytes / 8

func blockWords(count int) int { return min((count+3)/4, denseWords) }

func (l blockList) with(key uint32, b *bitmap.Block, scratch *kernel.Dense) blockList {
	n := blockWords(b.Count())
	l = append(append(l, uint64(key)<<32|uint64(b.Count())), make([]uint64, n)...)
	if data := object.Raw(l[len(l)-n:]); n == denseWords {
		b.CopyTo((*kernel.Dense)(data))
	} else {
		copy(object.View[uint16](data), b.AppendOffsets(nil, scratch))
	}
	return l
}

func (l blockList) key() uint32 { return uint32(l[0] >> 32) }

// first returns the first block and the others.
func (l blockList) first() (bitmap.Block, blockList) {
	count := int(uint32(l[0]))
	n := blockWords(count)
	data := object.Raw(l[1 : 1+n])
	if n == denseWords {
		return bitmap.DenseBlock((*kernel.Dense)(data), count), l[1+n:]
	}
	return bitmap.ArrayBlock(object.View[uint16](data)[:count]), l[1+n:]
}

// stretchOfBlocks is the next of a shard's blocks.
type stretchOfBlocks struct {
	Data []byte
	// Next is the key to go on from, or zero at the end.
	Next uint32
}

func (s *Segment) someBlocks(ctx context.Context, from uint32, bytes int) (some stretchOfBlocks, _ error) {
	var list blockList
	scratch := new(kernel.Dense)
	err := s.blocks(ctx, from, func(key uint32, b *bitmap.Block) bool {
		if list = list.with(key, b, scratch); 8*len(list) >= bytes {
			some.Next = key + 1
		}
		return some.Next == 0
	})
	some.Data = object.Raw(list)
	return some, err
}

// blocksAcross yields the blocks of all shards in order, from the inquiry's key on.
func (v *Version) blocksAcross(ctx context.Context, q inquiry, yield func(key uint32, b *bitmap.Block) bool) error {
	q.Limit = firstBlocksBytes
	stretches, err := askAll[stretchOfBlocks](ctx, v, q)
	if err != nil {
		return err
	}
	lists := make([]blockList, len(stretches))
	for shard, stretch := range stretches {
		lists[shard] = object.View[uint64](stretch.Data)
	}
	// A shard that has run out comes up at the key from which it may have more.
	const ended = 1 << 32
	next := func(shard int) uint64 {
		if len(lists[shard]) > 0 {
			return uint64(lists[shard].key())
		}
		return cmp.Or(uint64(stretches[shard].Next), ended)
	}
	for {
		shard := 0
		for other := range lists {
			if next(other) < next(shard) {
				shard = other
			}
		}
		switch {
		case next(shard) == ended:
			return nil
		case len(lists[shard]) > 0:
			var b bitmap.Block
			key := lists[shard].key()
			if b, lists[shard] = lists[shard].first(); v.ended() != nil || !yield(key, &b) {
				return v.ended()
			}
			continue
		case q.Limit == firstBlocksBytes:
			v.hold()
		}
		q.Key, q.Limit = stretches[shard].Next, min(4*q.Limit, mostBlocksBytes)
		if stretches[shard], err = ask[stretchOfBlocks](ctx, v, shard, q); err != nil {
			return err
		}
		lists[shard] = object.View[uint64](stretches[shard].Data)
	}
}

// membersAcross returns the whole segment. While a request is applied, the other
// shards can only be heard through their votes.
func (s *Segment) membersAcross(ctx context.Context) (*bitmap.Bitmap, error) {
	all := bitmap.NewBuilder(Auto)
	if s.version.db.proposes(ctx) {
		err := s.blocks(ctx, 0, func(key uint32, b *bitmap.Block) bool {
			all.Add(key, b)
			return true
		})
		return all.Bitmap(), err
	}
	var own blockList
	scratch := new(kernel.Dense)
	if err := s.version.db.executor.Blocks(ctx, &s.plan, 0, func(key uint32, b *bitmap.Block) bool {
		own = own.with(key, b, scratch)
		return true
	}); err != nil {
		return nil, err
	}
	var starts []blockList
	for _, words := range s.version.catalog.Shard.Gather(own) {
		for list := blockList(words); len(list) > 0; _, list = list.first() {
			starts = append(starts, list)
		}
	}
	slices.SortFunc(starts, func(a, b blockList) int { return cmp.Compare(a.key(), b.key()) })
	for _, list := range starts {
		b, _ := list.first()
		all.Add(list.key(), &b)
	}
	return all.Bitmap(), nil
}

// valuesAcross returns the selection's values for a block, from the shard that holds it.
func (s *Selection) valuesAcross(ctx context.Context, key uint32, offsets []uint16) [][]string {
	q := inquiry{Asks: columnValues, Key: key, Offsets: object.Raw(offsets), Texts: make([]string, len(s.sources))}
	for i, source := range s.sources {
		if source.Attribute != nil {
			q.Texts[i] = source.Name
		}
	}
	values, err := ask[[][]string](ctx, s.version, s.version.catalog.Shard.Owner(key), q)
	if err != nil {
		object.Throw(err)
	}
	return values
}

// valuesAlone takes an empty name for the IDs themselves.
func (v *Version) valuesAlone(names []string, key uint32, offsets []uint16) [][]string {
	values := make([][]string, len(names))
	for i, name := range names {
		var source catalog.Source
		if name != "" {
			source.Attribute = v.catalog.Names.Exact(name).Attribute
		}
		values[i] = v.catalog.Speller(source).Append(nil, key, offsets)
	}
	return values
}
