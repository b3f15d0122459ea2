package keyspace

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"

	"github.com/throngdb/throng/engine/internal/kernel"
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
	// New promises that a change replaces no cell, which spares looking for one.
	New bool
}

func (c *Cell) compare(rank uint64, key []byte) int {
	if c.Rank != rank {
		return cmp.Compare(c.Rank, rank)
	}
	return bytes.Compare(c.Key, key)
}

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

// add appends a cell.
func (r *run) add(c *Cell) {
	head := uint64(len(c.Key)) << flagBits
	if c.Gone {
		head |= goneFlag
	}
	if c.Derived {
		head |= derivedFlag
	}
	r.rest = binary.AppendUvarint(binary.AppendUvarint(r.rest, head), uint64(c.Expiry))
	r.rest = append(append(r.rest, c.Key...), c.Data...)
	r.ranks, r.ends = append(r.ranks, c.Rank), append(r.ends, uint32(len(r.rest)))
}

// addFrom appends another run's cells from first up to end, without decoding them.
func (r *run) addFrom(other *run, first, end int) {
	from, at := other.offset(first), len(r.ends)
	r.ranks, r.ends = append(r.ranks, other.ranks[first:end]...), append(r.ends, other.ends[first:end]...)
	for i := at; i < len(r.ends); i++ {
		r.ends[i] += uint32(len(r.rest)) - from
	}
	r.rest = append(r.rest, other.rest[from:other.offset(end)]...)
}

func (r *run) reset() { r.ranks, r.ends, r.rest = r.ranks[:0], r.ends[:0], r.rest[:0] }

// deletions says what a merge does with the newer cells that are Gone.
type deletions bool

const (
	keepDeletions  deletions = true
	applyDeletions deletions = false
)

// merge makes r the older cells with the newer ones put in or over them.
func (r *run) merge(older, newer *run, d deletions) {
	r.reset()
	done := 0
	for i := range newer.ranks {
		c := newer.cell(i)
		at, found := older.search(done, c.Rank, c.Key)
		r.addFrom(older, done, at)
		if done = at; found {
			done++
		}
		if !c.Gone || d == keepDeletions {
			r.add(&c)
		}
	}
	r.addFrom(older, done, len(older.ranks))
}

// stored returns a copy of a run that is not empty.
func (r *run) stored() *object.Object {
	count := [1]uint64{uint64(len(r.ranks))}
	return object.New(object.Raw(count[:]), object.Raw(r.ranks), object.Raw(r.ends), r.rest)
}

// offset returns where in the rest the i-th cell starts.
func (r *run) offset(i int) uint32 {
	if i == 0 {
		return 0
	}
	return r.ends[i-1]
}

// sizeBefore returns what the first n cells take when stored.
func (r *run) sizeBefore(n int) int { return 12*n + int(r.offset(n)) }

func (r *run) size() int { return r.sizeBefore(len(r.ranks)) }

func loadRun(o *object.Object) run {
	if o == nil {
		return run{}
	}
	return viewRun(o.Bytes())
}

func viewRun(all []byte) run {
	n := binary.LittleEndian.Uint64(all)
	all = all[8:]
	return run{object.View[uint64](all[:8*n]), object.View[uint32](all[8*n : 12*n]), all[12*n:]}
}

func (r *run) cell(i int) Cell {
	data := r.rest[r.offset(i):r.ends[i]:r.ends[i]]
	head, n := binary.Uvarint(data)
	expiry, m := binary.Uvarint(data[n:])
	data = data[n+m:]
	return Cell{r.ranks[i], data[:head>>flagBits], data[head>>flagBits:], int64(expiry), head&derivedFlag != 0, head&goneFlag != 0, false}
}

// guess returns where a rank would be if they were spread evenly, as hashes are.
func (r *run) guess(rank uint64) int {
	last := len(r.ranks) - 1
	if last < 1 {
		return 0
	}
	low, high := r.ranks[0], r.ranks[last]
	return int(float64((min(max(rank, low), high)-low)>>1) / float64((high-low)>>1+1) * float64(last))
}

// seek returns how many ranks are below one. It searches outward from a guess,
// which reads a cache line or two where a binary search would read five.
func (r *run) seek(rank uint64) int {
	low := r.guess(rank)
	for step := 8; low > 0 && r.ranks[low-1] >= rank; step *= 2 {
		low = max(low-step, 0)
	}
	for step := 8; low < len(r.ranks); step *= 2 {
		high := min(low+step, len(r.ranks))
		if r.ranks[high-1] >= rank {
			for _, other := range r.ranks[low:high] {
				low += kernel.OneIf[int](other < rank)
			}
			break
		}
		low = high
	}
	return low
}

// search returns the index, from first on, at which a place is or would be.
func (r *run) search(first int, rank uint64, key []byte) (int, bool) {
	i := max(first, r.seek(rank))
	for ; i < len(r.ranks) && r.ranks[i] == rank; i++ {
		if order := bytes.Compare(r.cell(i).Key, key); order >= 0 {
			return i, order == 0
		}
	}
	return i, false
}

func (r *run) find(rank uint64, key []byte) (Cell, bool) {
	if i, ok := r.search(0, rank, key); ok {
		return r.cell(i), true
	}
	return Cell{}, false
}

// from yields the cells from the i-th on.
func (r run) from(i int) iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		for i := i; i < len(r.ranks) && yield(r.cell(i)); {
			i++
		}
	}
}
