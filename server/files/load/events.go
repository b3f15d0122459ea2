package load

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/throngdb/throng/engine/value"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/cell"
)

// eventBatches gathers occurrences, with a batch for each sort of ID. Both use
// the loader's table of names, so they are sent together.
type eventBatches struct {
	sorts  [2]eventBatch
	name   []byte   // reused from row to row
	partOf []string // by index in the table of names
}

type eventBatch struct {
	users    batch
	events   []uint32
	times    timeList
	amounts  numberList
	distinct []uint64
}

var (
	errNoTime      = errors.New("an event needs a time")
	errAmountRange = fmt.Errorf("an amount may have %d digits", value.MaxDigits)
)

func (t *tableLoader) addEvent(u user) error {
	p := t.plan
	var when cell.Value
	if err := t.read(p.time, &when); err != nil {
		return err
	} else if when.Missing {
		return t.fault(p.time, errNoTime)
	}
	amount, err := t.amount()
	if err != nil {
		return err
	}
	for _, f := range [...]*field{p.by, p.distinct} {
		// #N/A leaves --distinct missing. Any other error would make one order of many.
		if f != nil && !t.Table.Raw && cell.IsSheetError(t.text(f)) && (f == p.by || !cell.IsNullWord(t.text(f))) {
			return t.fault(f, cell.ErrSheetError)
		}
	}
	events, n, err := t.eventIndexes()
	if err != nil {
		return err
	}
	b := &t.events.sorts[u.sort()]
	for _, event := range events[:n] {
		b.users.add(u)
		b.events, b.users.bytes = append(b.events, event), b.users.bytes+7
		b.times.add(when.Time)
		if p.amount != nil {
			b.amounts.add(amount)
			b.users.bytes += 4
		}
		if p.distinct != nil {
			b.distinct, b.users.bytes = append(b.distinct, distinctHash(t.text(p.distinct))), b.users.bytes+8
		}
	}
	if b.users.bytes+t.tagIndexes.bytes < messageBytes {
		return nil
	}
	return t.flushEvents()
}

// amount multiplies the amount's columns. One that is empty makes it zero.
func (t *tableLoader) amount() (value.Number, error) {
	product := value.Number{Mantissa: 1}
	for _, f := range t.plan.amount {
		var factor cell.Value
		if err := t.read(f, &factor); err != nil {
			return product, err
		}
		var fits bool
		if product, fits = cell.Product(product, factor.Number); fits && product.Scale < 0 {
			product, fits = product.Rescale(0)
		}
		if !fits {
			return product, t.fault(f, errAmountRange)
		}
	}
	return product, nil
}

// eventIndexes returns the n events that a row counts for: NAME:value, if there
// is a value, and NAME. The longer comes first, so that a bad row makes neither.
func (t *tableLoader) eventIndexes() (events [2]uint32, n int, err error) {
	p, name := t.plan, t.events.name[:0]
	name = append(name, t.Event...)
	if p.event != nil {
		if name = append(name, t.text(p.event)...); len(name) == 0 {
			return events, 0, t.fault(p.event, errors.New("an event needs a name"))
		}
	}
	plain := len(name)
	if p.by != nil && len(t.text(p.by)) > 0 {
		name = append(append(name, ':'), t.text(p.by)...)
		if events[n], err = t.tagIndex(name); err != nil {
			return events, 0, t.fault(p.by, err)
		}
		if missing := int(events[n]) + 1 - len(t.events.partOf); missing > 0 {
			t.events.partOf = append(append(t.events.partOf, make([]string, missing-1)...), string(name[:plain]))
		}
		n++
	}
	t.events.name = name
	if events[n], err = t.tagIndex(name[:plain]); err != nil {
		return events, 0, t.fault(p.event, err) // The job's own name has been checked.
	}
	return events, n + 1, nil
}

// distinctHash is zero only for a missing value, whose rows all count.
func distinctHash(text []byte) uint64 {
	if len(text) == 0 || cell.IsNullWord(text) {
		return 0
	}
	if whole, ok := bytes.CutSuffix(text, []byte(".0")); ok && files.Digits(whole) {
		text = whole // as a data frame writes an integer
	}
	return max(xxhash.Sum64(text), 1)
}

func (l *loader) flushEvents() error {
	if l.Event != "" { // It is created even if it has no rows.
		if _, err := l.tagIndex([]byte(l.Event)); err != nil {
			return err
		}
	}
	names, partOf := l.tagIndexes.take(), give(&l.events.partOf)
	for i := range l.events.sorts {
		b := &l.events.sorts[i]
		if i > 0 && b.users.bytes == 0 {
			continue
		}
		rows := &throngv1.EventRows{
			Ids: b.users.takeIDs(), Events: names, PartOf: partOf, Times: b.times.take(), Amounts: b.amounts.take(),
			Distinct: give(&b.distinct), Source: uint32(len(l.summary.Files)),
		}
		if len(names) > 1 {
			rows.EventIndexes = give(&b.events)
		}
		b.events = b.events[:0]
		if err := l.emit(&throngv1.ImportRequest{Part: &throngv1.ImportRequest_EventRows{EventRows: rows}}); err != nil {
			return err
		}
	}
	return nil
}
