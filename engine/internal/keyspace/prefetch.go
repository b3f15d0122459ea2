package keyspace

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/throngdb/throng/engine/internal/kernel"
)

// Bits returns a long string's bits, or nil for any other key. It loads nothing.
func (s *Space) Bits(key []byte) *Bits {
	rank := xxhash.Sum64(key)
	all := s.shards[rank>>shardShift].large
	if i, ok := findLarge(all, rank, key); ok {
		return all[i].Bits
	}
	return nil
}

// Prefetch starts fetching what Find will read for some keys, as far as that is
// loaded. Each step is taken for all of them, so that they wait for memory together.
func (s *Space) Prefetch(keys [][]byte) {
	const together = 32
	for part := range slices.Chunk(keys, together) {
		var space [together]*page
		pages := space[:0]
		for _, key := range part {
			rank := xxhash.Sum64(key)
			if t := s.shards[rank>>shardShift].inline; len(t.pages) > 0 {
				p := t.pages[t.pageOf(rank, key)]
				kernel.PrefetchValue(p)
				pages = append(pages, p)
			}
		}
		for _, p := range pages {
			if kernel.PrefetchValue(p.base); p.recent != nil {
				kernel.PrefetchValue(p.recent)
			}
		}
		for _, p := range pages {
			if p.prefetchRanks(); p.recent != nil {
				recent := p.recent.Peek()
				kernel.PrefetchAll(recent[:min(len(recent), 2<<10)])
			}
		}
	}
}

// prefetchRanks is quicker than a search's misses one after another.
func (p *page) prefetchRanks() {
	ranks := p.base.Peek()
	kernel.PrefetchAll(ranks[:min(len(ranks), 8*p.count, 2<<10)])
}
