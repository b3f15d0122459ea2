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
// which may overflow to the store. Reading merges the runs.
type Spool struct {
	overflow *object.Overflow
	width    int
	buffer   []uint64
	runs     [][]page
}

// page is some rows of a run, and the key of the last one.
type page struct {
	*object.Object
	last uint64
}

const (
	// bufferWords is the most that the buffer holds, under a large budget.
	bufferWords = 4 << 20
	pageBytes   = 32 << 10
	// mergePages is about how many pages are read at a time, over all the runs.
	mergePages = 128
)

// New returns a spool for rows of that many words.
func New(overflow *object.Overflow, width int) *Spool {
	return &Spool{overflow: overflow, width: width}
}

// Extend returns n zeroed rows, end to end, to be filled in before the next call.
func (s *Spool) Extend(n int) []uint64 {
	if len(s.buffer) > 0 && len(s.buffer)+n*s.width > min(bufferWords, s.overflow.Budget()/128) {
		s.seal()
	}
	start := len(s.buffer)
	s.buffer = append(s.buffer, make([]uint64, n*s.width)...)
	return s.buffer[start:]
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
	var run []page
	var data []byte
	var last uint64
	for row := range sortedRows(s.buffer, s.width) {
		data, last = binary.AppendUvarint(data, row[0]-last), row[0]
		for _, word := range row[1:] {
			data = binary.AppendUvarint(data, word)
		}
		if len(data) >= pageBytes {
			run, data = append(run, page{s.overflow.Shed(object.New(data)), last}), data[:0]
		}
	}
	if len(data) > 0 {
		run = append(run, page{s.overflow.Shed(object.New(data)), last})
	}
	s.runs, s.buffer = append(s.runs, run), s.buffer[:0]
}

// reader is a place in a run.
type reader struct {
	pages  []page // not yet begun
	page   []byte
	buffer []byte
	key    uint64 // of the row whose other words come next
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
		r.page, r.pages = r.pages[0].Glance(&r.buffer), r.pages[1:]
	}
	r.key += r.word()
}

// nextPiece returns the first and the last key to merge next: the rest of a
// block, or less if that would take too many pages.
func nextPiece(readers []reader) (first, last uint64) {
	first = slices.MinFunc(readers, func(a, b reader) int { return cmp.Compare(a.key, b.key) }).key
	last = first | math.MaxUint16
	for _, r := range readers {
		if ahead := mergePages / len(readers); ahead < len(r.pages) {
			last = min(last, r.pages[ahead].last)
		}
	}
	return first, last
}

// Blocks yields the sorted rows, end to end, in pieces whose keys all have the
// same key>>16. The rows of one key are in one piece. Each is valid until the next.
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
			first, last := nextPiece(readers)
			if first == noKey {
				return
			}
			inOrder := true
			rows = rows[:0]
			for i := range readers {
				r := &readers[i]
				inOrder = inOrder && (len(rows) == 0 || rows[len(rows)-s.width] <= r.key)
				for ; r.key <= last; r.readKey() {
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
