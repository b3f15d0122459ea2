package engine

import (
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/throngdb/throng/engine/value"
)

// inspection checks the answers of the shared pass against separate counts,
// which the model's other questions check in turn.
type inspection struct {
	*trial
	// shared has one of the settings, and answers what is being checked.
	shared *Version
	asOf   string
}

func (m *model) inspect() {
	asOf := dayOf(pick(m, m.changes...)) + pick(m, 5, 5, 0)
	terms := []expression{m.combination(1, m.tag), m.expression(1), m.tag(), m.expression(0)}
	m.Shuffle(len(terms), func(i, j int) { terms[i], terms[j] = terms[j], terms[i] })
	texts := make([]string, len(terms))
	for i, e := range terms {
		texts[i] = "(" + e.text + ")"
	}
	segment := pick(m, terms[0], m.tag(), expression{text: "all()", users: func(int) set { return m.known }})
	members, a := segment.users(asOf), modelAttributes[m.inspected%len(modelAttributes)]
	m.inspected++
	facts := map[*fact]uint64{}
	for user, in := range members {
		if f := m.personas[m.personaOf[user]].values[a.name]; in && f != nil {
			facts[f]++
		}
	}
	user := m.user()
	for !m.known[user] {
		user = m.IntN(len(universe))
	}
	var tags []string
	for _, tag := range slices.Sorted(maps.Keys(m.tags)) {
		if m.tags[tag][user] {
			tags = append(tags, tag)
		}
	}
	events := maps.Clone(m.personas[m.personaOf[user]].events)
	for name, all := range events {
		events[name] = slices.DeleteFunc(slices.Clone(all), func(o occurrence) bool { return o.day > asOf })
	}

	m.then(func(r *trial) {
		in := inspection{r, r.db.Current(), dayText(asOf)}
		if r.nodes == nil {
			r.survey()
			in.shared = &Version{db: &DB{literal: r.IntN(3) == 0, rollUps: r.db.rollUps, indexes: r.db.indexes, executor: r.executors(1)[0]}, catalog: r.layouts[r.IntN(len(r.layouts))]}
		}
		in.batch(texts)
		in.waterfall(texts, []string{"AND", "AND", "OR", "XOR"}[r.IntN(4)])
		in.overlap(texts[:2+r.IntN(3)])
		in.retention("(" + segment.text + ")")
		in.breakdown("("+segment.text+")", []string{"t:*", "visit", "buy"}[r.IntN(3)], nil)
		in.breakdown("("+segment.text+")", a.name, facts)
		in.why(universe[user], strings.Join(texts, " OR NOT "))
		in.profile(universe[user], tags, maps.Clone(events))
	})
}

func (in inspection) segment(text string) *Segment {
	s, err := in.shared.Segment(Query{text, in.asOf})
	must(in, err)
	return s
}

func (in inspection) separate(text string) *Segment {
	s, err := in.db.Current().Segment(Query{text, in.asOf})
	must(in, err)
	return s
}

func (in inspection) want(got uint64, format string, args ...any) {
	in.Helper()
	text := fmt.Sprintf(format, args...)
	if want, err := in.separate(text).Count(in.Context()); err != nil || got != want {
		in.Fatalf("the shared pass gave %d, but %.600s as of %s counts %d (%v)", got, text, in.asOf, want, err)
	}
}

func (in inspection) batch(texts []string) {
	texts = append(slices.Clone(texts), "unheard_of", texts[0]+" AND NOT "+texts[1], texts[0]+" OR "+texts[2], texts[0])
	counts, err := in.shared.CountAll(in.Context(), texts, in.asOf)
	must(in, err)
	for i, c := range counts {
		if (c.Mistake != nil) != (texts[i] == "unheard_of") {
			in.Fatalf("%.600s has the mistake %v", texts[i], c.Mistake)
		} else if c.Mistake == nil {
			in.want(c.Count, "%s", texts[i])
		}
	}
}

func (in inspection) waterfall(texts []string, operator string) {
	steps, err := in.segment(strings.Join(texts, operator)).Waterfall(in.Context())
	must(in, err)
	for i := range texts {
		in.want(steps[i].Count, "%s", texts[i])
		in.want(steps[i].Running, "%s", strings.Join(texts[:i+1], operator))
	}
}

func (in inspection) overlap(texts []string) {
	o, err := in.shared.Overlap(in.Context(), texts, in.asOf)
	must(in, err)
	in.want(o.Union, "%s", strings.Join(texts, "OR"))
	for i, text := range texts {
		in.want(o.Exclusive[i], "%s AND NOT (%s)", text, strings.Join(slices.Delete(slices.Clone(texts), i, i+1), "OR"))
		for j, other := range texts {
			in.want(o.Shared[i][j], "%s AND %s", text, other)
		}
	}
}

func (in inspection) retention(segment string) {
	o := RetentionOptions{Event: "visit", Returning: modelEvents[in.IntN(2)], Recurring: in.IntN(2) == 0,
		Period: Period(1 + in.IntN(3)), Cohorts: 1 + in.IntN(11), Periods: 1 + in.IntN(5)}
	cohorts, err := in.segment(segment).Retention(in.Context(), o)
	must(in, err)
	for _, c := range cohorts {
		in.want(c.Size, "%s AND %s", segment, c.Condition)
		day, _ := timeOf(c.Label + map[Period]string{Monthly: "-01"}[o.Period]).Day()
		step := map[Period][2]int{Daily: {0, 1}, Weekly: {0, 7}, Monthly: {1, 0}}[o.Period]
		for k, returned := range c.Returned {
			from, to := midnight(day).AddDate(0, k*step[0], k*step[1]), midnight(day).AddDate(0, (k+1)*step[0], (k+1)*step[1]-1)
			in.want(returned, "%s AND %s AND %s BETWEEN %s AND %s", segment, c.Condition, o.Returning, dayText(dayOf(from)), dayText(dayOf(to)))
		}
	}
}

// breakdown is given, for an attribute, how many of the segment have each value.
func (in inspection) breakdown(segment, by string, facts map[*fact]uint64) {
	o := BreakdownOptions{By: by, Limit: []int{2, 7, 20}[in.IntN(3)]}
	if slices.Contains(modelEvents, by) {
		o.Period = Period(in.IntN(5))
	}
	b, err := in.segment(segment).Breakdown(in.Context(), o)
	must(in, err)
	in.want(b.Count, "%s", segment)
	for _, g := range b.Groups {
		if b.Kind != LocationAttribute {
			in.want(g.Count, "%s AND %s", segment, g.Condition)
		}
		if b.Kind == TextAttribute || !b.Kind.IsAttribute() {
			in.want(g.All, "%s", g.Condition)
		}
	}
	if b.Kind.IsAttribute() {
		in.want(b.Missing, "%s AND %s IS NULL", segment, by)
	}
	switch b.Kind {
	case TextAttribute:
		in.leaders(b, o.Limit, facts, func(f *fact) any { return f.plain })
	case LocationAttribute:
		width, _ := value.ParseNumber(b.Width)
		width, _ = width.Rescale(7)
		in.leaders(b, o.Limit, facts, func(f *fact) any {
			return [2]float64{math.Floor(math.Round(f.point.Lat*1e7) / float64(width.Mantissa)), math.Floor(math.Round(f.point.Lon*1e7) / float64(width.Mantissa))}
		})
	case NumberAttribute:
		in.summary(b, facts)
	}
}

// leaders checks that the groups are the largest ones.
func (in inspection) leaders(b Breakdown, limit int, facts map[*fact]uint64, key func(*fact) any) {
	counts := map[any]uint64{}
	for f, users := range facts {
		counts[key(f)] += users
	}
	want := slices.Sorted(maps.Values(counts))
	slices.Reverse(want)
	var got []uint64
	for _, g := range b.Groups {
		got = append(got, g.Count)
	}
	if want = want[:min(len(want), limit)]; !slices.Equal(got, want) || b.Distinct != uint64(len(counts)) {
		in.Fatalf("by %s: the largest of %d groups are %v, want %v of %d", b.By, b.Distinct, got, want, len(counts))
	}
}

func (in inspection) summary(b Breakdown, facts map[*fact]uint64) {
	if (b.Summary == nil) != (len(facts) == 0) || b.Other != 0 {
		in.Fatalf("by %s: %d values gave %+v", b.By, len(facts), b)
	} else if b.Summary == nil {
		return
	}
	sum, sorted := new(big.Rat), slices.SortedFunc(maps.Keys(facts), func(x, y *fact) int { return x.number.Cmp(y.number) })
	for f, users := range facts {
		sum.Add(sum, new(big.Rat).Mul(f.number, new(big.Rat).SetUint64(users)))
	}
	if _, got := exact(b.Summary.Sum); got.Cmp(sum) != 0 {
		in.Fatalf("the sum of %s is %s, want %s", b.By, b.Summary.Sum, sum)
	}
	reached := facts[sorted[0]]
	for _, p := range b.Summary.Percentiles {
		for ; reached*100 < uint64(p.Percent)*(b.Count-b.Missing); reached += facts[sorted[0]] {
			sorted = sorted[1:]
		}
		if _, got := exact(p.Value); got.Cmp(sorted[0].number) != 0 {
			in.Fatalf("percentile %d of %s is %s, want %s", p.Percent, b.By, p.Value, sorted[0].text)
		}
	}
}

func (in inspection) why(id, text string) {
	reasons, err := in.segment(text).Why(in.Context(), id)
	must(in, err)
	reasons[0].Condition = text
	for i, r := range reasons {
		if opened := i > 0 && i+1 < len(reasons) && reasons[i+1].Depth > r.Depth; !opened {
			in.want(map[bool]uint64{true: 1}[r.Holds], "users('%s') AND (%s)", id, r.Condition)
		}
	}
}

func (in inspection) profile(id string, tags []string, events map[string][]occurrence) {
	p, err := in.shared.Profile(in.Context(), id, in.asOf)
	must(in, err)
	if slices.Sort(p.Tags); !slices.Equal(p.Tags, tags) {
		in.Fatalf("%s has the tags %v, want %v", id, p.Tags, tags)
	}
	for _, h := range p.Events {
		delete(events, h.Name)
		in.want(1, "users('%s') AND count(%s) = %d AND days(%[2]s) = %[4]d AND sum(%[2]s) = %[5]s AND last(%[2]s) = %[6]s AND NOT %[2]s BEFORE %[7]s",
			id, h.Name, h.Times, h.Days, h.Amount, h.LastDay, h.FirstDay)
	}
	for name, all := range events {
		if len(all) > 0 {
			in.Fatalf("the profile of %s lacks %s", id, name)
		}
	}
	for saved := range in.shared.SavedSegments("") {
		in.want(map[bool]uint64{true: 1}[slices.Contains(p.Segments, saved.Name)], "users('%s') AND @%s", id, saved.Name)
	}
}
