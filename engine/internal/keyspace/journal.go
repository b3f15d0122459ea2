package keyspace

import (
	"bytes"
	"slices"
	"sync/atomic"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/wire"
)

// journal is an immutable set of cells whose ranks share their top byte: a table,
// and the changes that have yet to reach its pages.
//
// Hashing spreads a few changes over as many pages, and each would copy a kilobyte
// or two. So they wait, in the order in which they came, until there are many for
// each page or somebody needs more than find. Then the journal trades its state
// for one that holds the same cells and has nothing waiting.
type journal struct {
	state atomic.Pointer[backlog]
	count int
}

// backlog is a journal's state. Successive ones share their arrays, and each
// sees only the part that was there when it was made.
type backlog struct {
	table   *Table
	waiting run   // not sorted, and a place may repeat
	line    *line // nil if nothing waits
}

// line is what the backlogs that share arrays have in common.
type line struct {
	// length is that of the longest, which alone may append in place. The next
	// after a write that was rolled back may not.
	length atomic.Int32
	// shortcut spares later backlogs from repeating what a checkpoint has merged.
	shortcut atomic.Pointer[shortcut]
	// marks has the last byte of each rank, from the end of the array backwards, so
	// that a search meets the newest first. Checks has the byte before, less one
	// bit for Cell.New.
	marks, checks [maxWaiting]byte
}

// shortcut is the table with the first so many changes of a line.
type shortcut struct {
	table   *Table
	changes int
}

const (
	// The index of a waiting change fits in place of the top byte of its rank.
	maxWaiting      = shardCount
	waitingPerPage  = 16
	maxWaitingBytes = 32 << 10

	newCheck = 1
)

func newJournal(b *backlog, count int) *journal {
	j := &journal{count: count}
	j.state.Store(b)
	return j
}

func journalOf(t *Table) *journal { return newJournal(&backlog{table: t}, t.Len()) }

func (j *journal) find(rank uint64, key []byte) (Cell, bool) {
	b := j.state.Load()
	for n := b.len(); n > 0; n-- {
		skip := bytes.IndexByte(b.line.marks[maxWaiting-n:], byte(rank))
		if skip < 0 {
			break
		}
		if n -= skip; b.line.checks[n-1]^byte(rank>>8) > newCheck {
			continue
		}
		if c := b.waiting.cell(n - 1); c.compare(rank, key) == 0 {
			return c, !c.Gone
		}
	}
	return b.table.Find(rank, key)
}

// table returns all of the cells. It is the same table each time.
func (j *journal) table() *Table {
	if b := j.state.Load(); b.line != nil {
		merged := b.shortened().merged()
		if j.state.CompareAndSwap(b, &backlog{table: merged}) {
			b.line.shortcut.Store(&shortcut{merged, b.len()})
		}
	}
	return j.state.Load().table
}

// with returns j after changes at distinct places. New must be right for each.
func (j *journal) with(changes []Cell) *journal {
	if len(changes) == 0 {
		return j
	}
	count, size := j.count, 0
	for i := range changes {
		c := &changes[i]
		count += kernel.OneIf[int](c.New) - kernel.OneIf[int](c.Gone)
		size += len(c.Key) + len(c.Data)
	}
	b := j.state.Load().shortened()
	if !b.hasRoom(len(changes), size) {
		if b = (&backlog{table: j.table()}); !b.hasRoom(len(changes), size) {
			return journalOf(b.table.With(changes))
		}
	}
	next := b.extensible(len(changes), size)
	for i := range changes {
		next.add(&changes[i])
	}
	return newJournal(next, count)
}

func (b *backlog) len() int { return len(b.waiting.ranks) }

func (b *backlog) limit() int { return min(maxWaiting, waitingPerPage*len(b.table.pages)) }

func (b *backlog) hasRoom(changes, size int) bool {
	return b.len()+changes <= b.limit() && len(b.waiting.rest)+size <= maxWaitingBytes
}

func (b *backlog) add(c *Cell) {
	n := b.len()
	b.line.marks[maxWaiting-1-n], b.line.checks[n] = byte(c.Rank), byte(c.Rank>>8)&^newCheck|kernel.OneIf[byte](c.New)
	b.waiting.add(c)
}

func (b *backlog) change(i int) Cell {
	c := b.waiting.cell(i)
	c.New = b.line.checks[i]&newCheck != 0
	return c
}

// extensible returns a copy of b to which some changes of a total size can be added.
func (b *backlog) extensible(changes, size int) *backlog {
	had := b.len()
	if b.line != nil && b.line.length.CompareAndSwap(int32(had), int32(had+changes)) {
		return new(*b)
	}
	next := b.rest(b.table, 0, size/changes)
	next.line.length.Add(int32(changes))
	return next
}

// shortened returns b without the changes that have been merged already.
func (b *backlog) shortened() *backlog {
	if b.line != nil {
		if s := b.line.shortcut.Load(); s != nil && s.changes <= b.len() {
			return b.rest(s.table, s.changes, len(b.waiting.rest)/b.len())
		}
	}
	return b
}

// rest returns a table with b's changes from the first on, in a line of their own
// that has room for more of about a size.
func (b *backlog) rest(t *Table, first, size int) *backlog {
	next := &backlog{table: t, line: new(line)}
	n := next.limit()
	next.waiting = run{make([]uint64, 0, n), make([]uint32, 0, n), make([]byte, 0, min(n*(size+4), maxWaitingBytes))}
	for i := first; i < b.len(); i++ {
		next.add(new(b.change(i)))
	}
	next.line.length.Store(int32(next.len()))
	return next
}

// merged returns the table with the last change to each place.
func (b *backlog) merged() *Table {
	order := make([]uint64, 0, maxWaiting)
	for i, rank := range b.waiting.ranks {
		order = append(order, rank*maxWaiting+uint64(i))
	}
	slices.Sort(order)
	cells := make([]Cell, 0, maxWaiting)
	for _, place := range order {
		c, at := b.change(int(place%maxWaiting)), len(cells)-1
		for at >= 0 && cells[at].Rank == c.Rank && !bytes.Equal(cells[at].Key, c.Key) {
			at--
		}
		if at >= 0 && cells[at].Rank == c.Rank {
			c.New = cells[at].New
			cells[at] = c
		} else {
			cells = append(cells, c)
		}
	}
	return b.table.With(slices.DeleteFunc(cells, func(c Cell) bool { return c.New && c.Gone }))
}

// mayHaveExpired loads nothing.
func (j *journal) mayHaveExpired(now int64) bool {
	b := j.state.Load()
	return IsDue(b.waiting.due(), now) || slices.ContainsFunc(b.table.pages, func(p *page) bool { return IsDue(p.due, now) })
}

// Encode writes what DecodeTable reads.
func (j *journal) Encode(w *wire.Writer) {
	defer object.Catch(&w.Err) // merging loads pages
	j.table().Encode(w)
}

// Verify reads all of the cells, and checks that they are in order.
func (j *journal) Verify() error {
	if t := j.table(); t.Len() == j.count {
		return t.Verify()
	}
	return errPage
}
