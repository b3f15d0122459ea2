package engine

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/geo"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

// evidence says which of the user's data a condition looked at. The condition
// has been planned, so its names resolve.
func (r *reasoning) evidence(expr grammar.Expr) string {
	switch e := expr.(type) {
	case *grammar.Not:
		return r.evidence(e.X)
	case *grammar.AnyTag:
		return r.tagEvidence(e.Pattern, true)
	case *grammar.EveryTag:
		return r.tagEvidence(e.Pattern, false)
	case *grammar.LastOrder:
		return r.lastEvidence(e.Event) + "; " + r.lastEvidence(e.Other)
	case *grammar.Within:
		if event := r.entry(e.Name); event.Kind == Event {
			return r.windowEvidence(event, e.Window)
		}
	case *grammar.Near:
		return r.nameEvidence(e.Attr) + r.distance(e)
	}
	switch s := grammar.SubjectOf(expr).(type) {
	case *grammar.Name:
		return r.nameEvidence(s)
	case *grammar.Aggregate:
		return r.aggregateEvidence(s)
	case *grammar.Bucket:
		return "the bucket is " + value.Number{Mantissa: int64(xxhash.Sum64String(s.Salt+":"+r.id) % 10_000), Scale: 2}.String()
	}
	return ""
}

func (r *reasoning) entry(name *grammar.Name) *catalog.Entry {
	e, _ := r.catalog.Names.Find(name.Text)
	return e
}

func (r *reasoning) nameEvidence(name *grammar.Name) string {
	e := r.entry(name)
	label, has := grammar.QuoteName(e.Name), e.Users().Has(r.position)
	switch {
	case e.Kind == Tag && has:
		return "has the tag"
	case e.Kind == Tag:
		return "lacks the tag"
	case e.Kind == Event:
		return r.history(e, earliestDay, r.day).inWords()
	case !has:
		return label + " has no value"
	case e.Kind == TextAttribute:
		return label + " is " + grammar.QuoteText(e.Attribute.Format(r.cell(e.Attribute)))
	}
	return label + " is " + e.Attribute.Format(r.cell(e.Attribute))
}

func (h History) inWords() string {
	switch name := grammar.QuoteName(h.Name); h.Days {
	case 0:
		return "no " + name
	case 1:
		return name + " on " + h.LastDay
	default:
		return fmt.Sprintf("%s on %d days, from %s to %s", name, h.Days, h.FirstDay, h.LastDay)
	}
}

// windowEvidence gives the days inside a window or, if there are none, the
// nearest ones outside it.
func (r *reasoning) windowEvidence(e *catalog.Entry, w grammar.Window) string {
	first, last := r.window(w)
	if inside := r.history(e, first, last); inside.Days > 0 {
		return inside.inWords()
	}
	var nearest []string
	if before := r.history(e, earliestDay, min(first-1, r.day)); before.Days > 0 {
		nearest = append(nearest, before.LastDay)
	}
	if after := r.history(e, last+1, r.day); after.Days > 0 {
		nearest = append(nearest, after.FirstDay)
	}
	if nearest == nil {
		return "no " + grammar.QuoteName(e.Name)
	}
	return "none then; nearest on " + strings.Join(nearest, " and ")
}

// window returns a window's first day, and its last up to the as-of day.
func (r *reasoning) window(w grammar.Window) (first, last int) {
	first, last = r.jointOn(r.ctx, r.day).Window(w)
	return max(first, earliestDay), min(last, r.day)
}

func (r *reasoning) lastEvidence(name *grammar.Name) string {
	e := r.entry(name)
	h := r.history(e, earliestDay, r.day)
	if h.Days == 0 {
		return "no " + grammar.QuoteName(e.Name)
	}
	return fmt.Sprintf("last %s on %s, %d:%02d:%02d into the day",
		grammar.QuoteName(e.Name), h.LastDay, h.lastSecond/3600, h.lastSecond/60%60, h.lastSecond%60)
}

func (r *reasoning) aggregateEvidence(a *grammar.Aggregate) string {
	first, last := earliestDay, r.day
	if a.Window != nil {
		first, last = r.window(*a.Window)
	}
	h := r.history(r.entry(a.Event), first, last)
	figure := map[grammar.Func]any{
		grammar.Count: h.Times, grammar.Days: h.Days, grammar.Sum: h.Amount, grammar.Streak: h.streak, grammar.CurrentStreak: h.currentStreak,
	}
	return fmt.Sprintf("%s is %v", a.Func, figure[a.Func])
}

func (r *reasoning) distance(near *grammar.Near) string {
	a := r.entry(near.Attr).Attribute
	if !a.Users.Has(r.position) {
		return ""
	}
	lat, _ := strconv.ParseFloat(near.Lat.Text, 64)
	lon, _ := strconv.ParseFloat(near.Lon.Text, 64)
	return fmt.Sprintf(", %.3f km away", geo.Distance(value.Point{Lat: lat, Lon: lon}, r.cell(a).Point())/1000)
}

// tagEvidence names the first of the matching tags that the user has, or lacks.
func (r *reasoning) tagEvidence(pattern string, has bool) string {
	const named = 5
	tags, _ := r.matchingTags(pattern)
	var names []string
	held := 0
	for _, tag := range tags {
		in := tag.Tag.Has(r.position)
		if in {
			held++
		}
		if in == has && len(names) <= named {
			names = append(names, grammar.QuoteName(tag.Name))
		}
	}
	evidence := fmt.Sprintf("has %d of %d", held, len(tags))
	if len(names) > named {
		names[named] = "..."
	}
	switch {
	case len(names) == 0:
		return evidence
	case has:
		return evidence + ": " + strings.Join(names, ", ")
	}
	return evidence + ", but not " + strings.Join(names, ", ")
}
