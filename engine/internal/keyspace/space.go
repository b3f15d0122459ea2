// Package keyspace stores the keys that are not tags: binary names for strings
// and for sets of places, each with an optional expiry.
//
// Keys are ordered by a hash, their rank, whose top byte picks a shard. A short
// string lies with its key in a page of the shard's table, so millions of them
// cost a checkpoint or a start-up only a list of pages. A longer one is a bitmap.
package keyspace

import (
	"bytes"
	"cmp"
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/throngdb/throng/engine/internal/radix"
)

const (
	shardShift = 56
	shardCount = 1 << (64 - shardShift)
)

// Space is an immutable set of keys.
type Space struct {
	shards [shardCount]*shard
}

// A key is in a shard's table or among its large ones, never in both.
type shard struct {
	inline *journal
	large  []*large // by rank and key
}

var emptyShard = &shard{inline: journalOf(new(Table))}

// Empty has no keys.
var Empty = &Space{[shardCount]*shard(slices.Repeat([]*shard{emptyShard}, shardCount))}

// Len returns how many keys there are, expired ones included.
func (s *Space) Len() (n int) {
	for _, sh := range &s.shards {
		n += sh.inline.count + len(sh.large)
	}
	return n
}

// Find returns a key's value, even if it has expired.
func (s *Space) Find(key []byte) Value {
	rank := xxhash.Sum64(key)
	sh := s.shards[rank>>shardShift]
	if i, ok := findLarge(sh.large, rank, key); ok {
		return sh.large[i].Value
	}
	if c, ok := sh.inline.find(rank, key); ok {
		return c.value()
	}
	return Value{}
}

func (c *Cell) value() Value {
	return Value{Kind: String, Traits: Traits{c.Expiry, uint64(len(c.Data)), c.Derived}, Inline: c.Data}
}

func findLarge(all []*large, rank uint64, key []byte) (int, bool) {
	i, _ := slices.BinarySearchFunc(all, rank, func(l *large, rank uint64) int { return cmp.Compare(l.rank, rank) })
	for i < len(all) && all[i].rank == rank && all[i].key < string(key) {
		i++
	}
	return i, i < len(all) && all[i].key == string(key)
}

// Item is a key with its rank and its value.
type Item struct {
	Rank uint64
	Key  []byte
	Value
	// New tells With whether the key is absent, and must be right.
	New bool
}

// With returns s with the items, whose keys are distinct. It ranks them.
func (s *Space) With(items []Item) *Space {
	if len(items) == 0 {
		return s
	}
	for i := range items {
		items[i].Rank = xxhash.Sum64(items[i].Key)
	}
	// Sorting the places of the items spares moving them, since they are large.
	order := make([]uint64, len(items))
	for i := range items {
		order[i] = items[i].Rank>>shardShift<<shardShift | uint64(i)
	}
	radix.Sort(order, shardShift)
	next := *s
	for len(order) > 0 {
		at, n := order[0]>>shardShift, 0
		for ; n < len(order) && order[n]>>shardShift == at; n++ {
			order[n] &= 1<<shardShift - 1
		}
		next.shards[at], order = s.shards[at].with(items, order[:n]), order[n:]
	}
	return &next
}

func (sh *shard) with(items []Item, places []uint64) *shard {
	cells := make([]Cell, 0, 16) // mostly enough, and then on the stack
	all, shared := sh.large, true
	for _, place := range places {
		item := &items[place]
		i, wasLarge := findLarge(all, item.Rank, item.Key)
		if shared && (wasLarge || item.isLarge()) {
			all, shared = slices.Clone(all), false
		}
		switch {
		case wasLarge && item.isLarge():
			all[i] = &large{item.Rank, all[i].key, item.Value}
		case wasLarge:
			all = slices.Delete(all, i, i+1)
		case item.isLarge():
			all = slices.Insert(all, i, &large{item.Rank, string(item.Key), item.Value})
		}
		if wasInline := !item.New && !wasLarge; item.Kind != None && !item.isLarge() {
			cells = append(cells, Cell{Rank: item.Rank, Key: item.Key, Data: item.Inline, Expiry: item.Expiry, Derived: item.Derived, New: !wasInline})
		} else if wasInline {
			cells = append(cells, Cell{Rank: item.Rank, Key: item.Key, Gone: true})
		}
	}
	return &shard{sh.inline.with(cells), all}
}

// From yields the keys from a rank on, in the order of their ranks.
func (s *Space) From(rank uint64) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for _, sh := range s.shards[rank>>shardShift:] {
			i, _ := findLarge(sh.large, rank, nil)
			largeUpTo := func(rank uint64) bool {
				for ; i < len(sh.large) && sh.large[i].rank <= rank; i++ {
					if l := sh.large[i]; !yield(Item{Rank: l.rank, Key: []byte(l.key), Value: l.Value}) {
						return false
					}
				}
				return true
			}
			for c := range sh.inline.table().From(rank) {
				if !largeUpTo(c.Rank) || !yield(Item{Rank: c.Rank, Key: c.Key, Value: c.value()}) {
					return
				}
			}
			if !largeUpTo(^uint64(0)) {
				return
			}
		}
	}
}

// Expired returns the keys whose time has passed. It loads only the pages that
// have one, and those in their shards for which changes wait.
func (s *Space) Expired(now int64) (keys [][]byte) {
	for _, sh := range &s.shards {
		for _, l := range sh.large {
			if IsDue(l.Expiry, now) {
				keys = append(keys, []byte(l.key))
			}
		}
		if !sh.inline.mayHaveExpired(now) {
			continue
		}
		for _, p := range sh.inline.table().pages {
			if !IsDue(p.due, now) {
				continue
			}
			for c := range p.cells().from(0) {
				if IsDue(c.Expiry, now) {
					keys = append(keys, bytes.Clone(c.Key))
				}
			}
		}
	}
	return keys
}
