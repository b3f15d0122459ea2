package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/spool"
	"github.com/throngdb/throng/engine/value"
)

// EventRows is a batch of occurrences. Each list has an item for each ID, or is
// empty where it says so.
type EventRows struct {
	IDs IDs
	// Events names the events, which are created as needed. EventIndexes says
	// which one each row is; it may be empty if there is only one.
	Events       []string
	EventIndexes []uint32
	Times        []value.Time
	// Amounts may be empty. They are kept to nine decimals.
	Amounts []value.Number
	// Distinct may be empty. Rows of one event, user and day with the same
	// number here, unless it is zero, count once. All their amounts add up.
	Distinct []uint64
	// Source numbers the file that the rows come from. A day that has had all of
	// one source's rows for it refuses them again, with ErrLoadedBefore.
	Source uint32
	// PartOf may be shorter than Events. A name here says that the event at the
	// same index holds a part of that event's rows, as purchase:shoes does of
	// purchase. Replacing a day of the whole replaces it in all of its parts.
	PartOf []string
}

// stagedEvents holds an import's occurrences, sorted by day and then by user.
type stagedEvents struct {
	names map[string]*stagedEvent
	order []*stagedEvent
	days  []*stagedDay
	rows  *spool.Spool
}

type stagedEvent struct {
	name, partOf string
	days         map[int]*stagedDay
	last         *stagedDay
}

type stagedDay struct {
	number, index int
	scale         int32
	digests       map[uint32]*digest // by source
}

// digest identifies the rows that one source has for one day, in any order.
type digest struct {
	rows uint64
	bare uint64 // as if they had no amounts and no distinct numbers
}

// The words of a staged row. The key is the day's index, then the position.
const (
	keyWord = iota
	secondWord
	mantissaWord
	scaleWord
	distinctWord
	eventWords

	positionBits = 34
	// maxEventDays limits the days, over all events, in one import.
	maxEventDays = 1 << 22
)

// AddEvents stages occurrences of events.
func (im *Import) AddEvents(ctx context.Context, rows EventRows) (err error) {
	defer im.guard(&err)
	defer object.Catch(&err)
	if im.recording != nil {
		return im.record(importStep{Call: eventsCall, Events: rows})
	}
	if err := rows.check(); err != nil {
		return err
	}
	if im.events == nil {
		im.events = &stagedEvents{names: map[string]*stagedEvent{}, rows: spool.New(im.overflow, eventWords)}
	}
	s, events := im.events, make([]*stagedEvent, len(rows.Events))
	for i, name := range rows.Events {
		if events[i], err = s.event(name); err != nil {
			return err
		}
		if i < len(rows.PartOf) && events[i].partOf == "" {
			events[i].partOf = strings.Clone(rows.PartOf[i])
		}
	}
	words := make([]uint64, eventWords*rows.IDs.Len())
	var day *stagedDay
	var sum *digest
	for i := range rows.IDs.Len() {
		event, amount := events[itemOrZero(rows.EventIndexes, i)], itemOrZero(rows.Amounts, i)
		if err = cmp.Or(rows.Times[i].Check(), amount.Check()); err == nil {
			amount, err = catalog.Amount(amount)
		}
		if err != nil {
			return errorf(ErrInvalid, "in %q, %v", event.name, err)
		}
		number, second := im.zone.Place(rows.Times[i])
		if next := s.day(event, number); next != day {
			if day, sum = next, next.digest(rows.Source); len(s.days) > maxEventDays {
				return errorf(ErrInvalid, "an import may touch %d days, over all its events", maxEventDays)
			}
		}
		copy(words[i*eventWords:], []uint64{
			uint64(day.index) << positionBits, uint64(second), catalog.Signed(amount.Mantissa), uint64(amount.Scale), itemOrZero(rows.Distinct, i),
		})
		sum.add(rows.IDs.hash(i), words[i*eventWords:])
		day.scale = max(day.scale, amount.Scale)
	}
	erased := im.erasedRows(rows.IDs)
	words = withoutRows(words, eventWords, erased)
	return im.stage(ctx, rows.IDs.without(erased), 8*len(words), func(positions []uint64) error {
		for i, position := range positions {
			words[i*eventWords+keyWord] |= position
		}
		copy(s.rows.Extend(len(positions)), words)
		return nil
	})
}

// hash stands for the i-th ID in a digest. A position would not do: a file must be
// known again after one of its users has been erased.
func (ids IDs) hash(i int) uint64 {
	if i < len(ids.Integers) {
		return uint64(ids.Integers[i])
	}
	id := ids.Texts[i-len(ids.Integers)]
	if n, ok := IntegerID(id); ok {
		return uint64(n)
	}
	return xxhash.Sum64String(id)
}

func (d *digest) add(user uint64, row []uint64) {
	d.rows += xxhash.Sum64(object.Raw([]uint64{user, row[secondWord], row[mantissaWord], row[scaleWord], row[distinctWord]}))
	d.bare += xxhash.Sum64(object.Raw([]uint64{user, row[secondWord], 0, 0, 0}))
}

func itemOrZero[T any](list []T, i int) (item T) {
	if len(list) > 0 {
		item = list[i]
	}
	return item
}

func (rows *EventRows) check() error {
	n := rows.IDs.Len()
	fits := func(length int) bool { return length == 0 || length == n }
	if len(rows.Times) != n || !fits(len(rows.Amounts)) || !fits(len(rows.Distinct)) || !fits(len(rows.EventIndexes)) {
		return errorf(ErrInvalid, "each of the %d IDs needs one time, and one item of each other list that is given", n)
	}
	if n > 0 && (len(rows.EventIndexes) == 0 && len(rows.Events) != 1 || len(rows.EventIndexes) > 0 && int(slices.Max(rows.EventIndexes)) >= len(rows.Events)) {
		return errorf(ErrInvalid, "each of the %d IDs needs the index of one of the %d events", n, len(rows.Events))
	}
	return nil
}

func (s *stagedEvents) event(name string) (*stagedEvent, error) {
	if s.names[name] == nil {
		if err := CheckName(name); err != nil {
			return nil, err
		}
		e := &stagedEvent{name: strings.Clone(name), days: map[int]*stagedDay{}}
		s.names[e.name], s.order = e, append(s.order, e)
	}
	return s.names[name], nil
}

func (s *stagedEvents) day(e *stagedEvent, number int) *stagedDay {
	if e.last != nil && e.last.number == number {
		return e.last
	}
	if e.last = e.days[number]; e.last == nil {
		e.last = &stagedDay{number: number, index: len(s.days), digests: map[uint32]*digest{}}
		e.days[number], s.days = e.last, append(s.days, e.last)
	}
	return e.last
}

func (d *stagedDay) digest(source uint32) *digest {
	if d.digests[source] == nil {
		d.digests[source] = new(digest)
	}
	return d.digests[source]
}

// sortedDays returns the event's staged days in order.
func (e *stagedEvent) sortedDays() []*stagedDay {
	return slices.SortedFunc(maps.Values(e.days), func(a, b *stagedDay) int { return a.number - b.number })
}

// activities sums one block's rows, which are sorted by user, for each user.
func activities(to *catalog.Addition, words []uint64) (offsets []uint16, all []catalog.Activity, err error) {
	offsets, all = make([]uint16, 0, len(words)/eventWords), make([]catalog.Activity, 0, len(words)/eventWords)
	var distinct []uint64
	for len(words) > 0 {
		var total catalog.Activity
		key := words[keyWord]
		for distinct = distinct[:0]; len(words) > 0 && words[keyWord] == key; words = words[eventWords:] {
			once, err := to.Once(words[secondWord], value.Number{Mantissa: catalog.Unsign(words[mantissaWord]), Scale: int32(words[scaleWord])})
			if err = cmp.Or(err, total.Add(once)); err != nil {
				return nil, nil, err
			}
			if words[distinctWord] != 0 {
				distinct = append(distinct, words[distinctWord])
			}
		}
		slices.Sort(distinct)
		total.Times -= uint64(len(distinct) - len(slices.Compact(distinct)))
		offsets, all = append(offsets, uint16(key)), append(all, total)
	}
	return offsets, all, nil
}

func blockKey(rowKey uint64) uint32 { return bitmap.Key(rowKey & (1<<positionBits - 1)) }
