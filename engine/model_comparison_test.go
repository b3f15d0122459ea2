package engine

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/throngdb/throng/engine/value"
)

// valued is a condition that nobody passes without a value.
func (m *model) valued(text string, a modelAttribute, passes func(f *fact, asOf int) bool) expression {
	return expression{text: text, users: func(asOf int) set {
		return m.whose(func(p *persona) bool { return p.values[a.name] != nil && passes(p.values[a.name], asOf) })
	}}
}

// held mostly returns a value that somebody has.
func (m *model) held(a modelAttribute) *fact {
	if f := pick(m, m.personas...).values[a.name]; f != nil {
		return f
	}
	return a.draw(m)
}

func (m *model) maybeNot() (string, bool) {
	if m.IntN(3) == 0 {
		return "NOT ", true
	}
	return "", false
}

func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func (m *model) isNull() expression {
	a := pick(m, modelAttributes...)
	not, negated := m.maybeNot()
	return expression{text: a.name + " IS " + not + "NULL", users: func(int) set {
		return m.whose(func(p *persona) bool { return (p.values[a.name] == nil) != negated })
	}}
}

func (m *model) yesOrNo() expression {
	a, test := m.attribute("opt_in", "paid"), pick(m, "", "", " = true", " != true", " = false")
	return m.valued(a.name+test, a, func(f *fact, _ int) bool {
		yes := slices.Contains([]string{"1", "true", "yes", "y"}, f.plain) || f.number != nil && f.number.Sign() > 0
		return yes == (test == "" || test == " = true")
	})
}

func (m *model) textComparison() expression {
	a := m.attribute("word", "word", "email")
	text, passes := compared(m, func() (string, string) {
		f := m.spell(pick(m, m.held(a).plain, m.held(a).plain, m.held(a).plain, pick(m, "", "c", "u5", "zz")))
		return quoted(f.text), f.plain
	}, strings.Compare)
	return m.valued(a.name+" "+text, a, func(f *fact, _ int) bool { return passes(f.plain) })
}

// longList is IN with hundreds of values.
func (m *model) longList(a modelAttribute, write, meaning func(*fact) string) expression {
	not, negated := m.maybeNot()
	listed, texts := map[string]bool{}, make([]string, pick(m, 100, 900, 900))
	for i := range texts {
		f := m.held(a)
		texts[i], listed[meaning(f)] = write(f), true
	}
	return m.valued(a.name+" "+not+"IN ("+strings.Join(texts, ", ")+")", a, func(f *fact, _ int) bool { return listed[meaning(f)] != negated })
}

func (m *model) longTextList() expression {
	return m.longList(m.attribute("email"), func(f *fact) string { return quoted(m.spell(f.plain).text) }, func(f *fact) string { return f.plain })
}

func (m *model) longNumberList() expression {
	return m.longList(m.attribute("points", "points", "balance"), func(f *fact) string { return f.text }, func(f *fact) string { return f.number.String() })
}

func (m *model) like() expression {
	a := m.attribute("word", "email")
	var pattern, regular string
	for _, r := range m.held(a).plain {
		switch n := m.IntN(10); {
		case n == 0:
			pattern, regular = pattern+"_", regular+"."
		case n < 4 || a.name == "email" && r <= '9' && n < 9:
			pattern, regular = pattern+"%", regular+".*"
		default:
			pattern += strings.NewReplacer("%", `\%`, "_", `\_`).Replace(m.spell(string(r)).text)
			regular += regexp.QuoteMeta(string(r))
		}
	}
	not, negated := m.maybeNot()
	matches := regexp.MustCompile("^" + regular + "$")
	return m.valued(a.name+" "+not+"LIKE "+quoted(pattern), a, func(f *fact, _ int) bool { return matches.MatchString(f.plain) != negated })
}

func (m *model) numberComparison() expression {
	a := m.attribute("age", "points", "balance", "balance")
	text, passes := compared(m, func() (string, *big.Rat) {
		return exact(pick(m, m.held(a).text, m.held(a).text, m.held(a).text, m.oddNumber().text, pick(m, "30.5", "-1e350", "1e350", "1e-350", "128")))
	}, (*big.Rat).Cmp)
	return m.valued(a.name+" "+text, a, func(f *fact, _ int) bool { return passes(f.number) })
}

func (m *model) dateComparison() expression {
	a := m.attribute("born", "due")
	if m.IntN(3) == 0 {
		op, d := m.operator(), m.relativeDate()
		return m.valued(a.name+" "+op+" "+d.text, a, func(f *fact, asOf int) bool { return signPasses(op, cmp.Compare(f.day, d.day(asOf))) })
	}
	text, passes := compared(m, func() (string, int) {
		day := m.held(a).day
		return m.fixedDate(day).text, day
	}, cmp.Compare[int])
	return m.valued(a.name+" "+text, a, func(f *fact, _ int) bool { return passes(f.day) })
}

func (m *model) dateWindow() expression {
	a, w := m.attribute("born", "due"), m.window()
	not, negated := m.maybeNot()
	return m.valued(a.name+" "+not+w.text, a, func(f *fact, asOf int) bool { return w.holds(f.day, asOf) != negated })
}

func (m *model) anniversary() expression {
	a, w := m.attribute("born", "due"), m.window()
	for strings.HasPrefix(w.text, "BEFORE") || strings.HasPrefix(w.text, "SINCE") {
		w = m.window()
	}
	if m.IntN(3) == 0 {
		day := dayOf(time.Date(pick(m, 2019, 2020), time.February, 28+m.IntN(3), 0, 0, 0, 0, time.UTC))
		w = modelWindow{"ON " + dayText(day), func(d, _ int) bool { return d == day }}
	}
	not, negated := m.maybeNot()
	return m.valued("anniversary("+a.name+") "+not+w.text, a, func(f *fact, asOf int) bool {
		_, month, day := midnight(f.day).Date()
		for year := 2016; year <= 2020; year++ {
			// In a common year, time.Date turns 29 February into 1 March.
			if w.holds(dayOf(time.Date(year, month, day, 0, 0, 0, 0, time.UTC)), asOf) {
				return !negated
			}
		}
		return negated
	})
}

// metresBetween takes the angle between two vectors from the Earth's centre.
func metresBetween(p, q value.Point) float64 {
	vector := func(p value.Point) (x, y, z float64) {
		lat, lon := p.Lat*math.Pi/180, p.Lon*math.Pi/180
		return math.Cos(lat) * math.Cos(lon), math.Cos(lat) * math.Sin(lon), math.Sin(lat)
	}
	x, y, z := vector(p)
	u, v, w := vector(q)
	return 6_371_008.8 * math.Atan2(math.Hypot(math.Hypot(y*w-z*v, z*u-x*w), x*v-y*u), x*u+y*v+z*w)
}

func (m *model) near() expression {
	a := m.attribute("home")
	centre := m.held(a)
	toOther := metresBetween(centre.point, m.held(a).point)
	metres := pick(m, 0, 0.3, 500, 5000, 5000, 300e3, 9000e3, 19_900e3, 30_000e3, toOther*0.999, toOther*1.001)
	unit := pick(m, "m", "km", "mi")
	text := fmt.Sprintf("near(home, %s, %.14f %s)", centre.text, metres/map[string]float64{"m": 1, "km": 1000, "mi": 1609.344}[unit], unit)
	return m.valued(text, a, func(f *fact, _ int) bool { return metresBetween(centre.point, f.point) <= metres+1e-6 })
}
