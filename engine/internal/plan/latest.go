package plan

import (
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
	met       []uint16
	hits      []byte
}

type dayReader struct {
	*catalog.Day
	ours   bool
	passed bool       // nobody is looked for in it
	other  *dayReader // the other event's on this day, if it may have had anyone who is met here
	sought uint32     // the cursor's chunk, plus one
	block  bitmap.Block
	cursor bitmap.Cursor
}

// readAhead is how many days wait for memory together.
const readAhead = 16

func newLatest(ours, theirs []*catalog.Day) *latest {
	l := &latest{days: make([]dayReader, len(theirs)+len(ours))}
	for i := range l.days {
		d := &l.days[i]
		d.ours = len(theirs) == 0 || len(ours) > 0 && ours[len(ours)-1].Number > theirs[len(theirs)-1].Number
		if d.ours {
			d.Day, ours = ours[len(ours)-1], ours[:len(ours)-1]
		} else {
			d.Day, theirs = theirs[len(theirs)-1], theirs[:len(theirs)-1]
		}
		if d.cursor.Reset(d.Users); i > 0 && l.days[i-1].Number == d.Number {
			l.days[i-1].other = d
		}
	}
	return l
}

// newTied is newLatest for users who last had both events on the same day. The
// rarer event alone then tells which day that was.
func newTied(ours, theirs []*catalog.Day) *latest {
	l, oursAreRarer := newLatest(ours, theirs), usersOf(ours) < usersOf(theirs)
	for i := range l.days {
		d := &l.days[i]
		if d.passed = d.ours != oursAreRarer; d.passed && d.other != nil {
			d.other.other = d
		}
	}
	return l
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
		if d.passed {
			continue
		} else if l.meet(&d.block); len(l.met) == 0 {
			continue
		}
		left -= len(l.met)
		for _, offset := range l.met {
			l.left.Flip(offset)
		}
		switch {
		case d.other != nil && d.ours:
			l.compareTimes(d, d.other, u.Key)
		case d.other != nil:
			l.compareTimes(d.other, d, u.Key)
		case d.ours:
			l.won.Scatter(l.met)
		}
	}
	for i, offset := range u.Offsets {
		passes[i] = kernel.OneIf[byte](l.won.Has(offset))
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
		n += kernel.OneIf[int](l.left.Has(offset))
	}
	l.met = all[:n]
}

// compareTimes settles those who were just met on a day, had theirs on it, and also ours.
// It reads their times from the highest digit down, until they differ.
func (l *latest) compareTimes(ours, theirs *dayReader, key uint32) {
	tied := l.met
	l.hits = slices.Grow(l.hits[:0], 2*len(tied))[:2*len(tied)]
	hits, otherHits := l.hits[:len(tied)], l.hits[len(tied):]
	ours.block.Probe(tied, hits)
	keep := func(test func(i int) bool) {
		all := tied
		tied = tied[:0]
		for i, offset := range all {
			if test(i) {
				tied = append(tied, offset)
			}
		}
	}
	keep(func(i int) bool { return hits[i] == 1 })
	times, otherTimes := ours.Fields[catalog.SecondField], theirs.Fields[catalog.SecondField]
	for d := max(len(times), len(otherTimes)) - 1; d >= 0 && len(tied) > 0; d-- {
		probeDigit(times, d, key, tied, hits)
		probeDigit(otherTimes, d, key, tied, otherHits)
		for i, offset := range tied {
			if hits[i] > otherHits[i] {
				l.won.Flip(offset)
			}
		}
		keep(func(i int) bool { return hits[i] == otherHits[i] })
	}
}

func probeDigit(f sliced.Field, d int, key uint32, offsets []uint16, hits []byte) {
	var b bitmap.Block
	if d < len(f) {
		f[d].Block(key, &b)
	}
	b.Probe(offsets, hits)
}

func (d *dayReader) moveTo(key uint32) {
	if chunk := key / bitmap.ChunkBlocks; d.sought != chunk+1 {
		d.sought = chunk + 1
		d.cursor.Seek(chunk)
	}
	d.cursor.Block(int(key%bitmap.ChunkBlocks), &d.block)
	d.block.Prefetch(nil)
}
