package keyspace

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/throngdb/throng/engine/internal/wire"
)

// Record is a part of a space that a checkpoint stores under its own name.
type Record interface{ Encode(*wire.Writer) }

// A record's name is one of these, followed by a shard's number or a key.
const (
	tableRecord = "t"
	largeRecord = "v"
)

// Changes yields the records that differ from those of an earlier space, as they
// were and as they are. Either may be nil. It reports whether it got to the end.
func (s *Space) Changes(old *Space, yield func(name string, was, is Record) bool) bool {
	for i, is := range &s.shards {
		was := old.shards[i]
		if was == is {
			continue
		}
		if was.inline != is.inline && !yield(tableRecord+strconv.Itoa(i), was.inline, is.inline) {
			return false
		}
		for before, after := was.large, is.large; len(before)+len(after) > 0; {
			order := len(after) - len(before)
			if len(before) > 0 && len(after) > 0 {
				order = cmp.Or(cmp.Compare(before[0].rank, after[0].rank), cmp.Compare(before[0].key, after[0].key))
			}
			var key string
			var from, to Record
			if order <= 0 {
				key, from, before = before[0].key, before[0], before[1:]
			}
			if order >= 0 {
				key, to, after = after[0].key, after[0], after[1:]
			}
			if from != to && !yield(largeRecord+key, from, to) {
				return false
			}
		}
	}
	return true
}

// Load returns s with one stored record. It changes s unless that is Empty.
func (s *Space) Load(name string, r *wire.Reader) *Space {
	if s == Empty {
		s = &Space{s.shards}
	}
	own := func(i uint64) *shard {
		if s.shards[i] == emptyShard {
			s.shards[i] = &shard{inline: emptyShard.inline}
		}
		return s.shards[i]
	}
	if key, ok := strings.CutPrefix(name, largeRecord); ok {
		rank := xxhash.Sum64String(key)
		sh := own(rank >> shardShift)
		at, _ := findLarge(sh.large, rank, []byte(key))
		sh.large = slices.Insert(sh.large, at, &large{rank, key, decodeValue(r)})
	} else if i, err := strconv.ParseUint(strings.TrimPrefix(name, tableRecord), 10, 8); err == nil {
		own(i).inline = journalOf(DecodeTable(r))
	} else {
		r.Fail()
	}
	return s
}
