package plan

import (
	"math"
	"math/big"
	"slices"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/sliced"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

// event lowers the conditions on one event, as of the as-of day.
type event struct {
	*lowering
	*catalog.Event
	name  string
	keeps int // days before today, or 0 for all
}

func (l *lowering) event(name *grammar.Name) event {
	e := l.resolve(name)
	if e.Kind != catalog.EventKind {
		l.fail(name, "%s is %v, but this needs an event", grammar.QuoteName(e.Name), e.Kind)
	}
	return event{l, e.Event, grammar.QuoteName(e.Name), l.catalog.RetainedDays(e)}
}

// days returns the days with data in a window, up to the as-of day.
func (e event) days(first, last int) []*catalog.Day {
	if n := len(e.Days); n > 0 && first > e.Days[n-1].Number {
		e.warn("the window on %s starts after its newest day, %v; its feed may have stalled", e.name, value.DayStart(e.Days[n-1].Number))
	}
	e.warnOfRetention(first, last)
	return e.Between(first, min(last, e.today()))
}

// warnOfRetention warns of a window with an edge among the days that are dropped.
func (e event) warnOfRetention(first, last int) {
	if oldest := e.catalog.Zone.Today() - e.keeps; e.keeps > 0 && (first != firstDay && first < oldest || last < oldest) {
		e.warn("%s keeps only %d days, so the window sees nothing before %v", e.name, e.keeps, value.DayStart(oldest))
	}
}

func (e event) label(d *catalog.Day) string { return e.name + " " + value.DayStart(d.Number).String() }

func (e event) on(d *catalog.Day) Term { return e.stored(d.Users, e.label(d)) }

func (e event) each(days []*catalog.Day) []Term {
	terms := make([]Term, len(days))
	for i, d := range days {
		terms[i] = e.on(d)
	}
	return terms
}

func (e event) anyDay(days []*catalog.Day) Term {
	if len(days) == len(e.Days) {
		return e.stored(e.Ever, e.name)
	}
	if past, label := e.past(days); past != nil {
		var users Addends
		for _, d := range past {
			users.Bitmaps = append(users.Bitmaps, d.Users)
		}
		if union := e.RollUp(label, users); union != nil {
			return e.or(e.stored(union[0], label), e.on(days[len(past)]))
		}
	}
	return e.or(e.each(days)...)
}

// past returns the days that may be rolled up, if any, and a label for them. The
// last day is most often still being written to, so it stays apart.
func (e event) past(days []*catalog.Day) ([]*catalog.Day, string) {
	last := len(days) - 1
	if e.RollUp == nil || e.literal || last < 3 {
		return nil, ""
	}
	return days[:last], e.label(days[0]) + " to " + value.DayStart(days[last-1].Number).String()
}

// addUp adds what each day brings to a sum.
func (e event) addUp(s *sum, days []*catalog.Day, what string, add func(to *Addends, d *catalog.Day)) {
	if past, label := e.past(days); past != nil {
		var all Addends
		for _, d := range past {
			add(&all, d)
		}
		if len(all.Bitmaps) > 0 && all.Digits() <= maxRolledDigits {
			if total := e.RollUp(label+" "+what, all); total != nil {
				all, days = Addends{}, days[len(past):]
				all.addField(total, 1)
				s.addStored(e.algebra, all, label+" "+what)
			}
		}
	}
	for _, d := range days {
		var own Addends
		add(&own, d)
		s.addStored(e.algebra, own, e.label(d)+" "+what)
	}
}

func (e event) ever() Term { return e.anyDay(e.days(firstDay, lastDay)) }

func (l *lowering) aggregate(a *grammar.Aggregate, c comparison) Term {
	e, first, last := l.event(a.Event), firstDay, lastDay
	if a.Window != nil {
		first, last = l.window(*a.Window)
	}
	days, spansAt := e.days(first, last), l.numberSpans(c, string(a.Func)+"("+e.name+")")
	switch a.Func {
	case grammar.Sum:
		return e.amounts(days, spansAt)
	case grammar.Streak:
		return e.lengths(len(days), spansAt(0), func(k int) Term { return e.streak(days, k) })
	case grammar.CurrentStreak:
		return e.lengths(len(days), spansAt(0), func(k int) Term {
			return e.streak(e.days(e.today()-k+1, e.today()), k)
		})
	}
	// To tell none from some needs no adding.
	spans := clamp(spansAt(0), infinity)
	if len(spans) == 1 && spans[0].low.Cmp(big.NewInt(1)) == 0 && spans[0].high.Cmp(infinity) == 0 {
		return e.anyDay(days)
	} else if len(spans) == 1 && spans[0].high.Sign() == 0 {
		return e.not(e.anyDay(days))
	}
	var s sum
	e.addUp(&s, days, string(a.Func), func(to *Addends, d *catalog.Day) {
		if to.addField(sliced.Field{d.Users}, 1); a.Func == grammar.Count {
			to.addField(d.Fields[catalog.RepeatsField], 1)
		}
	})
	return l.total(s).among(spans)
}

// amounts compares the total of the days' amounts, at the finest of their scales.
func (e event) amounts(days []*catalog.Day, spansAt func(scale int) []span) Term {
	var scale int32
	for _, d := range days {
		scale = max(scale, d.Scale)
	}
	amounts := func(field int, what string) (s sum) {
		e.addUp(&s, days, what, func(to *Addends, d *catalog.Day) {
			to.addField(d.Fields[field], uint64(math.Pow10(int(scale-d.Scale))))
		})
		return s
	}
	gains, losses := amounts(catalog.GainField, "gain"), amounts(catalog.LossField, "loss")
	// Adding the inverted digits of the losses subtracts them, and adds a bias.
	bias := new(big.Int)
	for d, digit := range e.total(losses).digits {
		gains.add(e.not(digit), d)
		bias.SetBit(bias, d, 1)
	}
	return e.total(gains).among(shifted(spansAt(int(scale)), bias))
}

// lengths is the users whose run has a length in the spans, given who has one
// of at least k days. None is longer than limit.
func (e event) lengths(limit int, spans []span, atLeast func(k int) Term) Term {
	reaches := func(k int64) Term {
		if k == 0 {
			return e.everybody()
		} else if k > int64(limit) || e.size > maxSize {
			return e.nobody // past maxSize, the expression is about to be refused
		}
		return atLeast(int(k))
	}
	var terms []Term
	for _, s := range clamp(spans, big.NewInt(int64(limit))) {
		terms = append(terms, e.and(reaches(s.low.Int64()), e.not(reaches(s.high.Int64()+1))))
	}
	return e.or(terms...)
}

// streak is the users who had the event on k consecutive days.
func (e event) streak(days []*catalog.Day, k int) Term {
	var terms []Term
	for len(days) > 0 {
		n := 1
		for n < len(days) && days[n].Number == days[0].Number+n {
			n++
		}
		if n >= k {
			terms = append(terms, e.anyRun(e.each(days[:n]), k))
		}
		days = days[n:]
	}
	return e.or(terms...)
}

// anyRun is the users in k consecutive terms. The terms that all such runs have
// in common are taken out first, so that the size grows with log k and not k.
func (a *algebra) anyRun(terms []Term, k int) Term {
	starts := len(terms) - k + 1
	if starts > k {
		half := starts / 2
		return a.or(a.anyRun(terms[:half+k-1], k), a.anyRun(terms[half:], k))
	}
	common := slices.Clone(terms[starts-1 : k])
	if starts > 1 {
		common = append(common, a.anyRun(slices.Concat(terms[:starts-1], terms[k:]), starts-1))
	}
	return a.and(common...)
}
