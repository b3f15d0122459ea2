package keyspace

import (
	"encoding/binary"
	"iter"
	"math"

	"github.com/cespare/xxhash/v2"
)

// Members is an immutable set of names with a score each, which is never negative.
type Members struct {
	byName  *Table // ranked by the name's hash, with the score as data
	byScore *Table // ranked by the score's bits, which sort as it does
}

// NoMembers is empty.
var NoMembers = &Members{new(Table), new(Table)}

// Removed is the score that takes a member out.
const Removed = -1

// Len returns how many members there are.
func (m *Members) Len() int { return m.byName.Len() }

// Size returns how many bytes they take when loaded.
func (m *Members) Size() (size uint64) {
	for _, t := range [...]*Table{m.byName, m.byScore} {
		for _, p := range t.pages {
			if size += uint64(p.base.Size()); p.recent != nil {
				size += uint64(p.recent.Size())
			}
		}
	}
	return size
}

// Score returns a member's score, or Removed.
func (m *Members) Score(name []byte) float64 {
	c, ok := m.byName.Find(xxhash.Sum64(name), name)
	if !ok {
		return Removed
	}
	return math.Float64frombits(binary.LittleEndian.Uint64(c.Data))
}

// With returns m with new scores.
func (m *Members) With(scores map[string]float64) *Members {
	var byName, byScore []Cell
	for text, score := range scores {
		name, bits := []byte(text), math.Float64bits(score)
		old := m.Score(name)
		if old == score {
			continue
		}
		if old != Removed {
			byScore = append(byScore, Cell{Rank: math.Float64bits(old), Key: name, Gone: true})
		}
		if score != Removed {
			byScore = append(byScore, Cell{Rank: bits, Key: name})
		}
		byName = append(byName, Cell{Rank: xxhash.Sum64(name), Key: name, Data: binary.LittleEndian.AppendUint64(nil, bits), Gone: score == Removed})
	}
	return &Members{m.byName.With(byName), m.byScore.With(byScore)}
}

// From yields the members from a score on, by score and then by name.
func (m *Members) From(score float64) iter.Seq2[[]byte, float64] {
	return scored(m.byScore.From(math.Float64bits(max(0, score))))
}

// After yields all but the first skip members, in that order.
func (m *Members) After(skip int) iter.Seq2[[]byte, float64] { return scored(m.byScore.After(skip)) }

func scored(cells iter.Seq[Cell]) iter.Seq2[[]byte, float64] {
	return func(yield func([]byte, float64) bool) {
		for c := range cells {
			if !yield(c.Key, math.Float64frombits(c.Rank)) {
				return
			}
		}
	}
}
