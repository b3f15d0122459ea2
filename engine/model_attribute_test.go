package engine

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/throngdb/throng/engine/value"
)

// fact is an attribute's value: how it is written, and what that means.
type fact struct {
	text   string
	plain  string // a text in lower case, with composed accents
	number *big.Rat
	day    int
	point  value.Point
}

type modelAttribute struct {
	name string
	kind Kind
	draw func(*model) *fact
}

var modelAttributes = []modelAttribute{
	{"word", TextAttribute, (*model).word},
	{"email", TextAttribute, func(m *model) *fact { return m.spell(fmt.Sprintf("u%d@example.org", m.IntN(1e6))) }},
	{"opt_in", TextAttribute, func(m *model) *fact { return m.spell(pick(m, "yes", "no", "y", "n", "true", "false", "1", "0")) }},
	{"paid", NumberAttribute, func(m *model) *fact { return numberFact(pick(m, "0", "1", "0", "1", "1.0", "0.00")) }},
	{"age", NumberAttribute, func(m *model) *fact { return numberFact(fmt.Sprint(18 + m.IntN(70))) }},
	{"points", NumberAttribute, func(m *model) *fact { return numberFact(fmt.Sprint(m.IntN(20_000) - 5000)) }},
	{"balance", NumberAttribute, (*model).oddNumber},
	{"born", DateAttribute, func(m *model) *fact {
		return m.date("1904-02-29", "1969-12-31", "1970-01-01", "2000-02-29", "1900-03-01")
	}},
	{"due", DateAttribute, func(m *model) *fact { return m.date("0001-01-01", "9999-12-31", "2016-02-29", "1600-02-29") }},
	{"home", LocationAttribute, (*model).place},
}

func (m *model) attribute(names ...string) modelAttribute {
	name := pick(m, names...)
	return modelAttributes[slices.IndexFunc(modelAttributes, func(a modelAttribute) bool { return a.name == name })]
}

func (m *model) word() *fact {
	return m.spell(pick(m, "de", "at", "a", "ab", "abc", "b", "café", "cafe", "cafés", "zürich", "strasse", "москва", "σοφοσ",
		"北京", "o'neil", "50%", "a_b", "axb", "new york", "007", "😀"))
}

// spell writes a plain text in any case and Unicode form.
func (m *model) spell(plain string) *fact {
	decomposed := strings.NewReplacer("é", "e\u0301", "ü", "u\u0308", "ss", "ß", "οσ", "ος").Replace(plain)
	return &fact{text: pick(m, plain, plain, strings.ToUpper(plain), decomposed, strings.ToUpper(decomposed)), plain: plain}
}

func numberFact(text string) *fact {
	_, number := exact(text)
	return &fact{text: text, number: number}
}

func (m *model) oddNumber() *fact {
	sign := pick(m, "", "", "-")
	return numberFact(sign + pick(m,
		fmt.Sprint(m.IntN(200)), fmt.Sprintf("%d.%d", m.IntN(200), m.IntN(10)), fmt.Sprintf("%d.%02d", m.IntN(200), m.IntN(100)),
		fmt.Sprintf("%d.%d00", m.IntN(20), m.IntN(10)), fmt.Sprintf("12345678901234%d", m.IntN(10)), fmt.Sprintf("0.12345678901234%d", m.IntN(10)),
		pick(m, "0", "0.0", "1e300", "2.5e-300", "1e2", "999999999999999999", "999999999999999998", "0.000000001")))
}

func dayOf(t time.Time) int {
	year, month, day := t.Date()
	return int(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / 86400)
}

func midnight(day int) time.Time { return time.Unix(int64(day)*86400, 0).UTC() }

func dayText(day int) string { return midnight(day).Format(time.DateOnly) }

// date draws a day, or a time of the local clock or of another.
func (m *model) date(special ...string) *fact {
	if m.IntN(10) == 0 {
		t, _ := time.Parse(time.DateOnly, pick(m, special...))
		return &fact{text: t.Format(time.DateOnly), day: dayOf(t)}
	}
	t := midnight(pick(m, m.day(), m.IntN(30_000)-12_000)).Add(time.Duration(pick(m, 0, 86399, m.IntN(86400))) * time.Second)
	return pick(m, &fact{text: t.Format(time.DateOnly), day: dayOf(t)}, &fact{text: t.Format(time.DateTime), day: dayOf(t)},
		&fact{text: t.In(time.FixedZone("", 9*3600)).Format(time.RFC3339), day: dayOf(t.In(m.zone))})
}

// place draws at any distance from the date line, the poles and a city.
func (m *model) place() *fact {
	p := pick(m, value.Point{Lat: 52.52, Lon: 13.405}, value.Point{Lat: -17, Lon: 180}, value.Point{Lat: 65, Lon: -180},
		value.Point{Lat: 90, Lon: m.Float64()*360 - 180}, value.Point{Lat: -90, Lon: m.Float64()*360 - 180}, value.Point{})
	spread := pick(m, 0, 1e-6, 1e-3, 0.05, 1, 40)
	p.Lat, p.Lon = max(-90, min(90, p.Lat+m.NormFloat64()*spread)), math.Remainder(p.Lon+m.NormFloat64()*spread, 360)
	p.Lat, p.Lon = math.Round(p.Lat*1e7)/1e7, math.Round(p.Lon*1e7)/1e7
	return &fact{text: fmt.Sprintf("%.7f,%.7f", p.Lat, p.Lon), point: p}
}

// valueOrNone returns nil for a missing value.
func (m *model) valueOrNone(a modelAttribute) *fact {
	if m.IntN(6) == 0 {
		return nil
	}
	return a.draw(m)
}

func (m *model) setValues() {
	var changes []Change
	for range 1 + m.IntN(30) {
		user, a := m.user(), pick(m, modelAttributes...)
		change, f := Set{ID: universe[user], Attribute: a.name}, m.valueOrNone(a)
		if m.ownPersona(user).values[a.name] = f; f != nil {
			change.Value = f.text
			m.meet(user)
		}
		changes = append(changes, change)
	}
	m.write(changes...)
}

func (m *model) importTable() {
	var attributes []modelAttribute
	for _, i := range m.Perm(len(modelAttributes))[:1+m.IntN(3)] {
		attributes = append(attributes, modelAttributes[i])
	}
	m.importColumns(attributes, pick(m, 0.003, 0.1, 0.7))
}

// importColumns gives that share of the personas one or more rows. A row's last
// two values rank it.
func (m *model) importColumns(attributes []modelAttribute, share float64) {
	opts := CommitOptions{Replace: share > 0.5 && m.IntN(2) == 0, Keep: pick(m, KeepSame, KeepFirst, KeepLast)}
	rank := modelAttribute{"rank", NumberAttribute, func(m *model) *fact { return numberFact(pick(m, "-1", "0", "0.5", "2", "2.0")) }}
	all := slices.Concat(attributes, slices.Repeat([]modelAttribute{rank}, m.IntN(3)))
	rows := map[int][][]*fact{}
	for i, p := range m.personas {
		for _, a := range attributes {
			if opts.Replace {
				p.values[a.name] = nil
			}
		}
		if i > 0 && m.Float64() < share {
			var counted []*fact
			rows[i], counted = m.rivalRows(all, len(attributes), opts.Keep)
			for column, a := range attributes {
				p.values[a.name] = counted[column]
			}
		}
	}
	known := m.known.count()
	var stage []func(*trial, *Import)
	batches(m, rows, func(users []int, ids IDs, rows [][]*fact) {
		m.meet(users...)
		columns := make([]Column, len(all))
		for i, a := range all {
			columns[i] = modelColumn(a, rows, i, m.IntN(2) == 0)
		}
		stage = append(stage, func(r *trial, im *Import) {
			must(r, im.AddTable(r.Context(), ids, columns[:len(attributes)], columns[len(attributes):]))
		})
	})
	if len(stage) > 0 {
		m.imports(stage, opts, Imported{NewUsers: m.known.count() - known, Attributes: uint64(len(attributes))})
	}
}

func (m *model) imports(stage []func(*trial, *Import), opts CommitOptions, want Imported) {
	m.then(func(r *trial) { r.commit(r.staged(stage), opts, want) })
}

// rivalRows returns one user's rows, and the one that counts.
func (m *model) rivalRows(columns []modelAttribute, firstRank int, keep Keep) (rows [][]*fact, counted []*fact) {
	byRank := func(a, b []*fact) int {
		return slices.CompareFunc(a[firstRank:], b[firstRank:], func(x, y *fact) int {
			if x == nil || y == nil {
				return cmp.Compare(map[bool]int{true: 1}[x != nil], map[bool]int{true: 1}[y != nil])
			}
			return x.number.Cmp(y.number)
		})
	}
	for range pick(m, 1, 1, 1, 1, 2, 3) {
		row := make([]*fact, len(columns))
		for i, a := range columns {
			row[i] = m.valueOrNone(a)
		}
		if tie := slices.IndexFunc(rows, func(other []*fact) bool { return byRank(row, other) == 0 }); tie >= 0 && keep == KeepSame {
			row = rows[tie]
		}
		rows = append(rows, row)
	}
	candidates := slices.Clone(rows)
	if keep == KeepLast {
		slices.Reverse(candidates)
	}
	return rows, slices.MaxFunc(candidates, byRank)
}

func modelColumn(a modelAttribute, rows [][]*fact, index int, indexed bool) Column {
	c, first := Column{Name: a.name, Kind: a.kind}, map[*fact]int{}
	for i, row := range rows {
		f := cmp.Or(row[index], &fact{})
		c.Missing = append(c.Missing, row[index] == nil)
		at, seen := first[f]
		if !seen {
			at, first[f] = i, i
		}
		switch a.kind {
		case TextAttribute:
			if c.Texts = append(c.Texts, f.text); indexed {
				c.TextIndexes = append(c.TextIndexes, uint32(at))
			}
		case NumberAttribute:
			n, _ := value.ParseNumber(f.text)
			c.Numbers = append(c.Numbers, n)
		case DateAttribute:
			if c.Times = append(c.Times, value.Time{}); seen {
				c.Times[i] = c.Times[at]
			} else if f.text != "" {
				c.Times[i], _ = value.ParseTime(f.text)
			}
		default:
			c.Points = append(c.Points, f.point)
		}
	}
	return c
}
