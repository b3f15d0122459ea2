package catalog

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/sliced"
)

// Shard says which part of the users a catalog holds. Its methods take nil for all.
//
// Shards take turns at the chunks. Only the bitmaps of the known users, tags,
// attributes and events are divided. All else is the same on every shard: names,
// kinds, dictionaries, feeds, and which days an event has. A writer keeps it so
// by deciding nothing from its own bitmaps, but from what all shards report.
type Shard struct {
	// Index counts from 0.
	Index, Count int
	// Gather returns each shard's numbers. All must call it at the same point of
	// the same write. It throws the error of any that has failed before that point.
	Gather func(own []uint64) [][]uint64
	// Zone returns one with the rules that came with the write.
	Zone func(name string) Zone
}

// Owner returns the index of the shard that holds a block.
func (s *Shard) Owner(key uint32) int { return int(key / bitmap.ChunkBlocks % uint32(s.Count)) }

// Holds reports whether a block is the shard's.
func (s *Shard) Holds(key uint32) bool { return s == nil || s.Owner(key) == s.Index }

// Own deletes the positions of other shards.
func (s *Shard) Own(positions []uint64) []uint64 {
	if s == nil {
		return positions
	}
	return slices.DeleteFunc(positions, func(p uint64) bool { return !s.Holds(bitmap.Key(p)) })
}

// Part returns the shard's part of a bitmap.
func (s *Shard) Part(whole *bitmap.Bitmap) *bitmap.Bitmap {
	if s == nil {
		return whole
	}
	part := bitmap.NewBuilder(whole.Layout())
	for key, block := range whole.Blocks() {
		if s.Holds(key) {
			part.Add(key, block)
		}
	}
	return part.Bitmap()
}

// Sum adds each of the counts up over all shards.
func (s *Shard) Sum(counts ...uint64) []uint64 {
	return s.combine(counts, func(a, b uint64) uint64 { return a + b })
}

// Or joins each of the words over all shards.
func (s *Shard) Or(words []uint64) []uint64 {
	return s.combine(words, func(a, b uint64) uint64 { return a | b })
}

// Max returns the highest of each number over all shards.
func (s *Shard) Max(numbers []uint64) []uint64 {
	return s.combine(numbers, func(a, b uint64) uint64 { return max(a, b) })
}

func (s *Shard) combine(own []uint64, join func(a, b uint64) uint64) []uint64 {
	if s == nil || len(own) == 0 {
		return own
	}
	all := make([]uint64, len(own))
	for _, theirs := range s.Gather(own) {
		for i, n := range theirs {
			all[i] = join(all[i], n)
		}
	}
	return all
}

// IsEmpty reports whether no shard has a user in an entry.
func (s *Shard) IsEmpty(e *Entry) bool { return s.Sum(e.Users().Count())[0] == 0 }

// NoteElsewhere tells some days, which nobody shares yet, whether other shards
// have users on them.
func (s *Shard) NoteElsewhere(days []*Day) {
	counts := make([]uint64, len(days))
	for i, day := range days {
		counts[i] = day.Users.Count()
	}
	for i, total := range s.Sum(counts...) {
		days[i].Elsewhere = total > days[i].Users.Count()
	}
}

// Tables lists the bitmaps of an entry that shards divide.
func (e *Entry) Tables() []sliced.Table {
	switch {
	case e.Attribute != nil:
		return []sliced.Table{e.Attribute.Table}
	case e.Event != nil:
		tables := []sliced.Table{{Users: e.Event.Ever}}
		for _, day := range e.Event.Days {
			tables = append(tables, day.Table)
		}
		return tables
	}
	return []sliced.Table{{Users: e.Tag}}
}

// WithTables returns e with others in place of its Tables.
func (e *Entry) WithTables(tables []sliced.Table) *Entry {
	next := *e
	switch {
	case e.Attribute != nil:
		attribute := *e.Attribute
		attribute.Table, next.Attribute = tables[0], &attribute
	case e.Event != nil:
		next.Event = &Event{Ever: tables[0].Users, PartOf: e.Event.PartOf}
		for i, table := range tables[1:] {
			day := *e.Event.Days[i]
			day.Table, next.Event.Days = table, append(next.Event.Days, &day)
		}
	default:
		next.Tag = tables[0].Users
	}
	return &next
}
