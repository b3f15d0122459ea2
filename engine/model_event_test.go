package engine

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"time"

	"github.com/throngdb/throng/engine/value"
)

var modelEvents = []string{"visit", "buy"}

// occurrence is one row of an event.
type occurrence struct {
	at       time.Time
	day      int
	given    value.Time
	amount   value.Number
	distinct uint64
	repeat   bool // an earlier row of its import and day has the same distinct
}

// chooseZone takes the zones in turn. São Paulo's clocks changed at midnight,
// and Havana's go back to it.
func (m *model) chooseZone(seed uint64) {
	zones := []string{"UTC", "America/Sao_Paulo", "Europe/Berlin", "America/Havana", "Australia/Lord_Howe"}
	m.zone, _ = time.LoadLocation(zones[seed%uint64(len(zones))])
	for _, month := range []time.Month{time.January, time.July} {
		t := time.Date(2018, month, 1, 0, 0, 0, 0, m.zone)
		if _, change := t.ZoneBounds(); !change.IsZero() {
			t = change
		}
		m.changes = append(m.changes, t)
	}
}

// day draws a day near a change of the clocks.
func (m *model) day() int { return dayOf(pick(m, m.changes...)) - 5 + m.IntN(11) }

// occurrence draws from few times, most near the ends of the day, so that they tie.
func (m *model) occurrence(event string, day int) occurrence {
	start := midnight(day).Add(-15 * time.Hour).In(m.zone)
	for dayOf(start) < day {
		start = start.Add(30 * time.Minute)
	}
	if m.IntN(8) == 0 {
		return occurrence{at: start, day: day, given: value.DayStart(day)}
	}
	at := start.Add(time.Duration(pick(m, m.IntN(9), 44+m.IntN(6)))*30*time.Minute + time.Duration(pick(m, 0, 0, 1, 1799))*time.Second)
	if dayOf(at) != day {
		return m.occurrence(event, day)
	}
	o := occurrence{at: at, day: day, given: value.Time{Seconds: at.Unix(), Form: value.Instant}}
	// A reading that the clock shows twice means the first time.
	_, offset := at.Zone()
	if _, before := at.Add(-time.Hour).Zone(); before <= offset && m.IntN(2) == 0 {
		o.given = value.Time{Seconds: at.Unix() + int64(offset), Form: value.LocalTime}
	}
	if event == "buy" {
		o.amount = value.Number{Mantissa: int64(pick(m, 0, 5, 10, -5, -10, m.IntN(300))), Scale: int32(m.IntN(2+day%3) - 1)}
	}
	return o
}

func (m *model) record() {
	var changes []Change
	for range 1 + m.IntN(30) {
		user, event := m.user(), pick(m, modelEvents...)
		o, p := m.occurrence(event, m.day()), m.ownPersona(user)
		if event == "buy" && m.IntN(20) == 0 {
			o.amount = value.Number{Mantissa: -125, Scale: 3} // finer than the day's others
		}
		p.events[event] = append(p.events[event], o)
		m.meet(user)
		changes = append(changes, Record{Event: event, ID: universe[user], Time: o.given, Amount: o.amount})
	}
	m.write(changes...)
}

func (m *model) importEvents() {
	m.importEventRows(pick(m, modelEvents...), pick(m, CommitOptions{}, CommitOptions{Append: true}, CommitOptions{Append: true},
		CommitOptions{Replace: true}, CommitOptions{Replace: true}), 0.15)
}

// importEventRows has rows for about that share of the days.
func (m *model) importEventRows(event string, opts CommitOptions, share float64) {
	rows, days := m.eventRows(event, share)
	onThoseDays := func(o occurrence) bool { return days[o.day] }
	refused := !opts.Append && !opts.Replace && m.whose(func(p *persona) bool { return slices.ContainsFunc(p.events[event], onThoseDays) }).count() > 0
	known := m.known.count()
	var stage []func(*trial, *Import)
	batches(m, rows, func(users []int, ids IDs, rows []occurrence) {
		if !refused {
			m.meet(users...)
		} else if !m.inCluster {
			m.submit(users...)
		}
		batch := EventRows{IDs: ids, Events: []string{event}}
		for _, o := range rows {
			batch.Times, batch.Amounts, batch.Distinct = append(batch.Times, o.given), append(batch.Amounts, o.amount), append(batch.Distinct, o.distinct)
		}
		stage = append(stage, func(r *trial, im *Import) { must(r, im.AddEvents(r.Context(), batch)) })
	})
	if refused {
		m.then(func(r *trial) {
			_, err := r.staged(stage).Commit(r.Context(), opts)
			wantError(r, err, ErrDayLoaded, event)
		})
		return
	}
	for i, p := range m.personas {
		if opts.Replace {
			p.events[event] = slices.DeleteFunc(p.events[event], onThoseDays)
		}
		p.events[event] = append(p.events[event], rows[i]...)
	}
	if len(stage) > 0 {
		m.imports(stage, opts, Imported{NewUsers: m.known.count() - known, Events: 1})
	}
}

func (m *model) eventRows(event string, share float64) (rows map[int][]occurrence, days map[int]bool) {
	rows, days = map[int][]occurrence{}, map[int]bool{}
	inUse := make([]bool, len(m.personas))
	for _, i := range m.personaOf {
		inUse[i] = i > 0
	}
	for _, change := range m.changes {
		for day := dayOf(change) - 4; day <= dayOf(change)+4; day++ {
			if m.Float64() > share {
				continue
			}
			busy := pick(m, 0.05, 0.3, 0.3, 1)
			for i := range m.personas {
				if !inUse[i] || m.Float64() > busy*[]float64{0, 0.1, 0.1, 1.5}[i%4] {
					continue
				}
				seen := map[uint64]bool{}
				for range pick(m, 1, 1, 1, 2, 3) {
					o := m.occurrence(event, day)
					o.distinct = uint64(m.IntN(3))
					o.repeat, seen[o.distinct] = seen[o.distinct], o.distinct != 0
					rows[i], days[day] = append(rows[i], o), true
				}
			}
		}
	}
	return rows, days
}

type modelDate struct {
	text string
	day  func(asOf int) int
}

func (m *model) fixedDate(day int) modelDate {
	return modelDate{pick(m, dayText(day), quoted(dayText(day))), func(int) int { return day }}
}

func daysAgo(n int) modelDate {
	return modelDate{cmp.Or(map[int]string{0: "TODAY", 1: "yesterday"}[n], fmt.Sprint(n, " DAYS AGO")), func(asOf int) int { return asOf - n }}
}

func (m *model) relativeDate() modelDate { return daysAgo(m.IntN(7)) }

func (m *model) anyDate() modelDate { return pick(m, m.fixedDate(m.day()), m.relativeDate()) }

type modelWindow struct {
	text  string
	holds func(day, asOf int) bool
}

func (m *model) window() modelWindow {
	n, d := pick(m, 1, 2, 3, 7, 14, 30, 300, 400), m.anyDate()
	period := fmt.Sprint(n, pick(m, " DAYS", " day"))
	if n%7 == 0 {
		period = fmt.Sprint(n/7, " WEEKS")
	}
	first := m.day()
	from, to := m.fixedDate(first), pick(m, m.fixedDate(first+m.IntN(8)), m.relativeDate())
	if m.IntN(3) == 0 {
		from, to = daysAgo(3+m.IntN(6)), daysAgo(m.IntN(4))
	}
	last := modelWindow{"IN LAST " + period, func(day, asOf int) bool { return asOf-n < day && day <= asOf }}
	return pick(m, last, last,
		modelWindow{"IN NEXT " + period, func(day, asOf int) bool { return asOf <= day && day < asOf+n }},
		modelWindow{"ON " + d.text, func(day, asOf int) bool { return day == d.day(asOf) }},
		modelWindow{"SINCE " + d.text, func(day, asOf int) bool { return day >= d.day(asOf) }},
		modelWindow{"BEFORE " + d.text, func(day, asOf int) bool { return day < d.day(asOf) }},
		modelWindow{"BETWEEN " + from.text + " AND " + to.text, func(day, asOf int) bool { return from.day(asOf) <= day && day <= to.day(asOf) }})
}

var allTime = modelWindow{"", func(int, int) bool { return true }}

// within returns the occurrences in a window that are not after the as-of day.
func (p *persona) within(event string, w modelWindow, asOf int) (found []occurrence) {
	for _, o := range p.events[event] {
		if o.day <= asOf && w.holds(o.day, asOf) {
			found = append(found, o)
		}
	}
	return found
}

func (m *model) acted(text string, test func(p *persona, asOf int) bool) expression {
	return expression{text: text, users: func(asOf int) set { return m.whose(func(p *persona) bool { return test(p, asOf) }) }}
}

func (m *model) eventWindow() expression {
	event, w := pick(m, modelEvents...), m.window()
	not, negated := m.maybeNot()
	if m.IntN(5) == 0 {
		w, not, negated = allTime, "", false
	}
	return m.acted(event+" "+not+w.text, func(p *persona, asOf int) bool { return len(p.within(event, w, asOf)) > 0 != negated })
}

func measure(function string, found []occurrence, asOf int) *big.Rat {
	days := map[int]bool{}
	var times, thousandths, longest int64
	runTo := func(day int) (length int64) {
		for ; days[day]; day-- {
			length++
		}
		return length
	}
	for _, o := range found {
		if days[o.day] = true; !o.repeat {
			times++
		}
		thousandths += o.amount.Mantissa * int64(math.Pow10(3-int(o.amount.Scale)))
	}
	switch function {
	case "count":
		return big.NewRat(times, 1)
	case "days":
		return big.NewRat(int64(len(days)), 1)
	case "sum":
		return big.NewRat(thousandths, 1000)
	case "current_streak":
		return big.NewRat(runTo(asOf), 1)
	}
	for day := range days {
		longest = max(longest, runTo(day))
	}
	return big.NewRat(longest, 1)
}

func (m *model) aggregate(function string) expression {
	event, w := pick(m, modelEvents...), pick(m, m.window(), m.window(), allTime)
	if function == "current_streak" {
		w = allTime
	} else if function == "sum" && m.IntN(8) > 0 {
		event = "buy"
	}
	text, passes := compared(m, func() (string, *big.Rat) {
		day := m.day()
		somebodys := measure(function, pick(m, m.personas...).within(event, w, day), day).FloatString(3)
		return exact(pick(m, somebodys, somebodys, fmt.Sprint(m.IntN(3)), fmt.Sprint(m.IntN(6)), pick(m, "-1", "-5", "1.5", "1e70", "-1e70")))
	}, (*big.Rat).Cmp)
	return m.acted(fmt.Sprintf("%s(%s %s) %s", function, event, w.text, text), func(p *persona, asOf int) bool {
		return passes(measure(function, p.within(event, w, asOf), asOf))
	})
}

// latest returns the moment and the day of the latest occurrence. Never is earliest.
func (p *persona) latest(event string, asOf int) (moment int64, day int) {
	moment, day = math.MinInt64, math.MinInt
	for _, o := range p.within(event, allTime, asOf) {
		moment, day = max(moment, o.at.Unix()), max(day, o.day)
	}
	return moment, day
}

func (m *model) operator() string { return pick(m, "=", "!=", "<", "<=", ">", ">=") }

func (m *model) lastOrder() expression {
	order, op := m.Perm(2), m.operator()
	a, b := modelEvents[order[0]], modelEvents[pick(m, order[0], order[1], order[1], order[1], order[1])]
	return m.acted(fmt.Sprintf("last(%s) %s last(%s)", a, op, b), func(p *persona, asOf int) bool {
		x, _ := p.latest(a, asOf)
		y, _ := p.latest(b, asOf)
		return signPasses(op, cmp.Compare(x, y))
	})
}

func (m *model) lastDate() expression {
	event, op, d := pick(m, modelEvents...), m.operator(), m.anyDate()
	return m.acted(fmt.Sprintf("last(%s) %s %s", event, op, d.text), func(p *persona, asOf int) bool {
		_, day := p.latest(event, asOf)
		return signPasses(op, cmp.Compare(day, d.day(asOf)))
	})
}
