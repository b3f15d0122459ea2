package keyspace

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/throngdb/throng/engine/internal/object"
)

// Cell is one row of a Table. Rank and then Key give its place.
type Cell struct {
	Rank      uint64
	Key, Data []byte
	Expiry    int64
	// Derived is Value.Derived.
	Derived bool
	// Gone makes the cell a deletion.
	Gone bool
}

func (c *Cell) compare(rank uint64, key []byte) int {
	if c.Rank != rank {
		return cmp.Compare(c.Rank, rank)
	}
	return bytes.Compare(c.Key, key)
}

// size is about what the cell takes in a run.
func (c *Cell) size() int { return 14 + len(c.Key) + len(c.Data) }

// run is sorted cells, read in place from one object:
//
//	uint64     how many
//	uint64s    their ranks
//	uint32s    where each ends in the rest
//	the rest   for each, a varint of its key's length and two flags, a varint of
//	           its expiry, its key and its data
type run struct {
	ranks []uint64
	ends  []uint32
	rest  []byte
}

const (
	goneFlag = 1 << iota
	derivedFlag
	flagBits = iota
)

// newRun stores cells. It returns nil if there are none.
func newRun(cells []Cell) *object.Object {
	if len(cells) == 0 {
		return nil
	}
	ranks, ends := make([]uint64, 1+len(cells)), make([]uint32, len(cells))
	ranks[0] = uint64(len(cells))
	rest := make([]byte, 0, sizeOf(cells))
	for i, c := range cells {
		head := uint64(len(c.Key)) << flagBits
		if c.Gone {
			head |= goneFlag
		}
		if c.Derived {
			head |= derivedFlag
		}
		rest = binary.AppendUvarint(binary.AppendUvarint(rest, head), uint64(c.Expiry))
		rest = append(append(rest, c.Key...), c.Data...)
		ranks[1+i], ends[i] = c.Rank, uint32(len(rest))
	}
	return object.New(object.Raw(ranks), object.Raw(ends), rest)
}

func sizeOf(cells []Cell) (size int) {
	for i := range cells {
		size += cells[i].size()
	}
	return size
}

func loadRun(o *object.Object) run {
	if o == nil {
		return run{}
	}
	all := o.Bytes()
	n := binary.LittleEndian.Uint64(all)
	all = all[8:]
	return run{object.View[uint64](all[:8*n]), object.View[uint32](all[8*n : 12*n]), all[12*n:]}
}

func (r *run) cell(i int) Cell {
	data := r.rest[:r.ends[i]:r.ends[i]]
	if i > 0 {
		data = data[r.ends[i-1]:]
	}
	head, n := binary.Uvarint(data)
	expiry, m := binary.Uvarint(data[n:])
	data = data[n+m:]
	return Cell{r.ranks[i], data[:head>>flagBits], data[head>>flagBits:], int64(expiry), head&derivedFlag != 0, head&goneFlag != 0}
}

func (r *run) find(rank uint64, key []byte) (Cell, bool) {
	for i, _ := slices.BinarySearch(r.ranks, rank); i < len(r.ranks) && r.ranks[i] == rank; i++ {
		if c := r.cell(i); bytes.Equal(c.Key, key) {
			return c, true
		}
	}
	return Cell{}, false
}

// under returns the run's cells with newer ones put in or over them.
func (r run) under(newer []Cell) []Cell {
	merged := make([]Cell, 0, len(r.ranks)+len(newer))
	for i := range r.ranks {
		c := r.cell(i)
		for len(newer) > 0 && newer[0].compare(c.Rank, c.Key) < 0 {
			merged, newer = append(merged, newer[0]), newer[1:]
		}
		if len(newer) == 0 || newer[0].compare(c.Rank, c.Key) != 0 {
			merged = append(merged, c)
		}
	}
	return append(merged, newer...)
}
