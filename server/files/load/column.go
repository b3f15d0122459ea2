package load

import (
	"slices"

	"github.com/throngdb/throng/engine/value"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files/cell"
)

// columnBatch gathers one column of a message.
type columnBatch struct {
	name    string
	kind    cell.Kind
	missing []bool

	texts                 textList
	numbers               numberList
	times                 timeList
	latitudes, longitudes []float64
}

// add returns about how many bytes the value adds to the message.
func (c *columnBatch) add(v *cell.Value, texts *arena) int {
	if c.missing = append(c.missing, v.Missing); v.Missing {
		*v = cell.Value{Missing: true, Time: value.Time{Form: value.Date}}
	}
	switch c.kind {
	case cell.Text:
		return c.texts.add(v.Text, texts)
	case cell.Date:
		c.times.add(v.Time)
	case cell.Location:
		c.latitudes, c.longitudes = append(c.latitudes, v.Point.Lat), append(c.longitudes, v.Point.Lon)
		return 16
	case cell.Number, cell.Rank:
		c.numbers.add(v.Number)
	}
	return 7
}

// take gives the values away, and makes room for as many again.
func (c *columnBatch) take() *throngv1.Column {
	column := &throngv1.Column{Name: c.name, Kind: wireKinds[c.kind]}
	if slices.Contains(c.missing, true) {
		column.Missing = slices.Clone(c.missing)
	}
	switch c.missing = c.missing[:0]; c.kind {
	case cell.Text:
		column.Texts = c.texts.take()
	case cell.Date:
		column.Times = c.times.take()
	case cell.Location:
		column.Points = &throngv1.Points{Latitudes: give(&c.latitudes), Longitudes: give(&c.longitudes)}
	case cell.Number, cell.Rank:
		column.Numbers = c.numbers.take()
	}
	return column
}

// textList keeps each text once.
type textList struct {
	values  []string
	indexes []uint32
	known   map[string]uint32
}

// trialTexts is how many rows it takes to see that a column's texts do not repeat.
const trialTexts = 4096

func (l *textList) add(text []byte, texts *arena) int {
	// Looking for repeats among e-mail addresses would only cost time.
	repeats := len(l.values) < trialTexts || len(l.values) < len(l.indexes)-len(l.indexes)/16
	if repeats {
		if index, ok := l.known[string(text)]; ok {
			l.indexes = append(l.indexes, index)
			return 4
		}
	}
	index, kept := uint32(len(l.values)), texts.keep(text)
	l.values, l.indexes = append(l.values, kept), append(l.indexes, index)
	if l.known == nil {
		l.known = map[string]uint32{}
	}
	if repeats {
		l.known[kept] = index
	}
	return len(text) + 6
}

func (l *textList) take() *throngv1.Texts {
	clear(l.known)
	texts := &throngv1.Texts{Values: give(&l.values), Indexes: give(&l.indexes)}
	if len(texts.GetValues()) == len(texts.GetIndexes()) {
		texts.Indexes = nil
	}
	return texts
}

type numberList struct {
	mantissas []int64
	scales    []int32
}

func (l *numberList) add(n value.Number) {
	l.mantissas, l.scales = append(l.mantissas, n.Mantissa), append(l.scales, n.Scale)
}

func (l *numberList) take() *throngv1.Numbers {
	numbers := &throngv1.Numbers{Mantissas: give(&l.mantissas)}
	if slices.ContainsFunc(l.scales, func(scale int32) bool { return scale != 0 }) {
		numbers.Scales = give(&l.scales)
	}
	l.scales = l.scales[:0]
	return numbers
}

type timeList struct {
	seconds []int64
	forms   []throngv1.TimeForm
}

func (l *timeList) add(t value.Time) {
	l.seconds, l.forms = append(l.seconds, t.Seconds), append(l.forms, throngv1.TimeForm(t.Form))
}

func (l *timeList) take() *throngv1.Times {
	times := &throngv1.Times{Seconds: give(&l.seconds)}
	if slices.ContainsFunc(l.forms, func(form throngv1.TimeForm) bool { return form != l.forms[0] }) {
		times.Forms = give(&l.forms)
	} else if len(l.forms) > 0 {
		times.Forms, l.forms = []throngv1.TimeForm{l.forms[0]}, l.forms[:0]
	}
	return times
}
