package plan

import (
	"cmp"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/sliced"
)

// latest tests which of two events each user had last. It goes back through the
// days until it has met them all, and reads the time only of those who had both
// on that day.
type latest struct {
	days      []dayReader // the latest first, and on one day ours after theirs
	left, won kernel.Dense
	scratch   kernel.Dense
	met, tied []uint16
}

type dayReader struct {
	*catalog.Day
	ours   bool
	sought uint32 // the cursor's chunk, plus one
	block  bitmap.Block
	cursor bitmap.Cursor
}

// readAhead is how many days wait for memory together.
const readAhead = 16

func newLatest(ours, theirs []*catalog.Day) Test {
	l := &latest{days: make([]dayReader, len(theirs)+len(ours))}
	days := slices.Concat(theirs, ours)
	order := make([]int, len(days))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(days[j].Number, days[i].Number) })
	for at, i := range order {
		d := &l.days[at]
		d.Day, d.ours = days[i], i >= len(theirs)
		d.cursor.Reset(d.Users)
	}
	return l.test
}

func (l *latest) test(u sliced.Users, passes []byte) {
	l.left, l.won = *u.Dense, kernel.Dense{}
	for i, left := 0, len(u.Offsets); i < len(l.days) && left > 0; i++ {
		if i%readAhead == 0 {
			// One more is for a tie with the last.
			for j := i; j <= i+readAhead && j < len(l.days); j++ {
				l.days[j].moveTo(u.Key)
			}
		}
		d := &l.days[i]
		if l.meet(&d.block); len(l.met) == 0 {
			continue
		}
		left -= len(l.met)
		for _, offset := range l.met {
			l.left.Flip(offset)
		}
		if d.ours {
			l.won.Scatter(l.met)
		} else if i+1 < len(l.days) && l.days[i+1].Number == d.Number {
			l.compareTimes(&l.days[i+1], d, u.Key)
		}
	}
	for i, offset := range u.Offsets {
		passes[i] = oneIf(l.won.Has(offset))
	}
}

// meet lists who is left of a day's users.
func (l *latest) meet(b *bitmap.Block) {
	if load, direct := b.Step(kernel.Load); direct {
		steps := [...]kernel.Step{load, kernel.DenseStep(kernel.And, &l.left), kernel.DenseStep(kernel.Store, &l.scratch)}
		l.met = l.scratch.AppendOffsets(l.met[:0], kernel.Run(steps[:], kernel.BlockTiles))
		return
	}
	all, n := b.AppendOffsets(l.met[:0], &l.scratch), 0
	for _, offset := range all {
		all[n] = offset
		n += int(oneIf(l.left.Has(offset)))
	}
	l.met = all[:n]
}

// compareTimes settles those who were just met on their day, and also had ours.
func (l *latest) compareTimes(ours, theirs *dayReader, key uint32) {
	hits := l.scratch[:]
	for met := range slices.Chunk(l.met, len(hits)) {
		ours.block.Probe(met, hits)
		for i, offset := range met {
			if hits[i] == 1 {
				l.tied = append(l.tied, offset)
			}
		}
	}
	if len(l.tied) == 0 {
		return
	}
	ourTimes, theirTimes := make([]uint64, len(l.tied)), make([]uint64, len(l.tied))
	ours.Fields[catalog.SecondField].Read(key, l.tied, ourTimes)
	theirs.Fields[catalog.SecondField].Read(key, l.tied, theirTimes)
	for i, offset := range l.tied {
		if ourTimes[i] > theirTimes[i] {
			l.won.Flip(offset)
		}
	}
	l.tied = l.tied[:0]
}

func (d *dayReader) moveTo(key uint32) {
	if chunk := key / bitmap.ChunkBlocks; d.sought != chunk+1 {
		d.sought = chunk + 1
		d.cursor.Seek(chunk)
	}
	d.cursor.Block(int(key%bitmap.ChunkBlocks), &d.block)
	d.block.Prefetch(nil)
}
