// Package spool sorts any number of rows in bounded memory.
package spool

import (
	"cmp"
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/radix"
)

// Spool takes rows of words, the first of which is the key, and gives them back
// by key, with equal keys in the order they came.
//
// Whenever its buffer fills, it sorts that into a run of compressed objects,
// which the pool may write out. Reading merges the runs.
type Spool struct {
	pool   *object.Pool
	width  int
	buffer []uint64
	runs   [][]*object.Object
}

const (
	bufferWords = 4 << 20
	pageBytes   = 32 << 10
)

// New returns a spool for rows of that many words.
func New(pool *object.Pool, width int) *Spool { return &Spool{pool: pool, width: width} }

// Extend returns n zeroed rows, end to end, to be filled in before the next call.
func (s *Spool) Extend(n int) ([]uint64, error) {
	if len(s.buffer)+n*s.width > bufferWords {
		s.seal()
		if err := s.pool.Spill(slices.Values(slices.Concat(s.runs...))); err != nil {
			return nil, err
		}
	}
	start := len(s.buffer)
	s.buffer = append(s.buffer, make([]uint64, n*s.width)...)
	return s.buffer[start:], nil
}

// sortedRows yields the rows by key, keeping the order of equal ones.
func sortedRows(words []uint64, width int) iter.Seq[[]uint64] {
	order := make([]uint64, len(words)/width)
	for i := range order {
		order[i] = uint64(i)
	}
	// A key and a row number do not fit one word, so sort by each half in turn.
	for _, shift := range []int{0, 32} {
		previous := slices.Clone(order)
		for i, row := range previous {
			order[i] = words[int(row)*width]>>shift<<32 | uint64(i)
		}
		radix.Sort(order, 32)
		for i, sorted := range order {
			order[i] = previous[uint32(sorted)]
		}
	}
	return func(yield func([]uint64) bool) {
		for _, row := range order {
			if !yield(words[int(row)*width:][:width]) {
				return
			}
		}
	}
}

// seal turns the buffer into a run. Each key is stored as its distance from the last.
func (s *Spool) seal() {
	var run []*object.Object
	var page []byte
	var last uint64
	for row := range sortedRows(s.buffer, s.width) {
		page, last = binary.AppendUvarint(page, row[0]-last), row[0]
		for _, word := range row[1:] {
			page = binary.AppendUvarint(page, word)
		}
		if len(page) >= pageBytes {
			run, page = append(run, object.New(page)), page[:0]
		}
	}
	if len(page) > 0 {
		run = append(run, object.New(page))
	}
	s.runs, s.buffer = append(s.runs, run), s.buffer[:0]
}

// reader is a place in a run.
type reader struct {
	pages []*object.Object
	page  []byte
	key   uint64 // of the row whose other words come next
}

const noKey = math.MaxUint64

func (r *reader) word() uint64 {
	word, n := binary.Uvarint(r.page)
	r.page = r.page[n:]
	return word
}

func (r *reader) readKey() {
	if len(r.page) == 0 {
		if len(r.pages) == 0 {
			r.key = noKey
			return
		}
		r.page, r.pages = r.pages[0].Bytes(), r.pages[1:]
	}
	r.key += r.word()
}

// Blocks yields the sorted rows, end to end, for each value of key>>16. Each
// slice is valid until the next.
func (s *Spool) Blocks() iter.Seq[[]uint64] {
	s.seal()
	s.buffer = nil
	return func(yield func([]uint64) bool) {
		readers := make([]reader, len(s.runs))
		for i, run := range s.runs {
			readers[i].pages = run
			readers[i].readKey()
		}
		var rows, merged []uint64
		for {
			first := slices.MinFunc(readers, func(a, b reader) int { return cmp.Compare(a.key, b.key) }).key
			if first == noKey {
				return
			}
			inOrder := true
			rows = rows[:0]
			for i := range readers {
				r := &readers[i]
				inOrder = inOrder && (len(rows) == 0 || rows[len(rows)-s.width] <= r.key)
				for ; r.key>>16 == first>>16; r.readKey() {
					rows = append(rows, r.key)
					for range s.width - 1 {
						rows = append(rows, r.word())
					}
				}
			}
			if !inOrder {
				merged = merged[:0]
				for row := range sortedRows(rows, s.width) {
					merged = append(merged, row...)
				}
				rows, merged = merged, rows
			}
			if !yield(rows) {
				return
			}
		}
	}
}
