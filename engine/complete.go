package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

// Completion is what could stand at the end of an unfinished expression.
type Completion struct {
	// Start is the byte offset from which a candidate replaces the text.
	Start      int
	Candidates []Candidate
	// More is set if there were more candidates than the limit.
	More bool
}

// Candidate is a name, a value or a keyword.
type Candidate struct {
	// Text is spelled as an expression needs it, with any quotes.
	Text string
	// Kind is set for a name. IsValue marks a value, and a keyword has neither.
	Kind    Kind
	IsValue bool
	// Users is how many have the name or the value.
	Users uint64
}

// Complete offers up to limit ways to go on from the end of a text. Values come
// most common first, and names in order.
func (v *Version) Complete(ctx context.Context, text string, limit int) (c Completion, err error) {
	defer object.Catch(&err)
	if len(text) > grammar.MaxBytes {
		return c, errorf(ErrInvalid, "an expression may have at most 1 MiB")
	}
	ctx = v.pooling(ctx, inquiry{Asks: completion, Texts: []string{text}, Limit: limit})
	spot := grammar.SpotAfter(text)
	c.Start = spot.Start
	subject, _ := v.catalog.Names.Find(spot.Subject)
	switch {
	case spot.Wants == grammar.WantsValue && subject != nil && subject.Kind == TextAttribute:
		c.Candidates, err = v.completeValue(ctx, subject.Attribute, spot.Prefix, limit+1)
	case spot.Wants == grammar.WantsSaved:
		c.Candidates = v.completeName(v.catalog.Saved, spot.Prefix, limit+1, grammar.QuoteName, SavedSegment)
	case spot.Wants == grammar.WantsPattern:
		c.Candidates = v.completeName(v.catalog.Names, spot.Prefix, limit+1, grammar.QuoteText, Tag)
	case wantedKinds[spot.Wants] != nil:
		c.Candidates = v.completeName(v.catalog.Names, spot.Prefix, limit+1, grammar.QuoteName, wantedKinds[spot.Wants]...)
	}
	if spot.Wants != grammar.WantsValue && len(c.Candidates) > 0 {
		err = countCandidates(ctx, c.Candidates)
	}
	var keywords []Candidate
	for _, word := range spot.Keywords(subjectShapes[kindOf(subject)]) {
		keywords = append(keywords, Candidate{Text: word})
	}
	// Keywords are few, and must not be crowded out by a hundred thousand tags.
	room := max(0, limit-len(keywords))
	c.More = len(c.Candidates) > room || len(keywords) > limit
	c.Candidates = append(c.Candidates[:min(len(c.Candidates), room)], keywords[:min(len(keywords), limit)]...)
	return c, err
}

// countCandidates gives names their users on all shards.
func countCandidates(ctx context.Context, names []Candidate) error {
	counts, err := summed(ctx, func() (own []uint64, _ error) {
		for _, name := range names {
			own = append(own, name.Users)
		}
		return own, nil
	})
	for i, users := range counts {
		names[i].Users = users
	}
	return err
}

func kindOf(e *catalog.Entry) Kind {
	if e == nil {
		return 0
	}
	return e.Kind
}

var wantedKinds = map[grammar.Wants][]Kind{
	grammar.WantsCondition: {Tag, TextAttribute, NumberAttribute, DateAttribute, LocationAttribute, Event},
	grammar.WantsEvent:     {Event},
	grammar.WantsDate:      {DateAttribute},
	grammar.WantsLocation:  {LocationAttribute},
}

var subjectShapes = map[Kind]grammar.Shape{
	TextAttribute:     grammar.Valued | grammar.Ordered | grammar.Textual,
	NumberAttribute:   grammar.Valued | grammar.Ordered,
	DateAttribute:     grammar.Valued | grammar.Ordered | grammar.Dated,
	LocationAttribute: grammar.Valued,
	Event:             grammar.Dated,
}

func (v *Version) completeName(names catalog.Names, prefix string, limit int, spell func(string) string, kinds ...Kind) (candidates []Candidate) {
	for e := range names.Starting(prefix) {
		if len(candidates) == limit {
			break
		} else if slices.Contains(kinds, e.Kind) {
			candidates = append(candidates, Candidate{Text: spell(e.Name), Kind: e.Kind, Users: v.catalog.CountUsers(e)})
		}
	}
	return candidates
}

// completeValue counts the texts, since the dictionary also holds those that
// nobody has any more.
func (v *Version) completeValue(ctx context.Context, a *catalog.Attribute, prefix string, limit int) (candidates []Candidate, _ error) {
	prefix = value.Fold(prefix)
	codes, err := a.Texts.Passing(ctx, v.db.executor.Workers(), prefix, func(text string) bool { return strings.HasPrefix(text, prefix) })
	if err != nil {
		return nil, err
	}
	j := v.jointOn(ctx, 0)
	counts, err := v.countTexts(ctx, j, j.Not(j.Stored(v.catalog.Known)), a)
	if err != nil {
		return nil, err
	}
	top, fewest := leadingTexts(a, limit), v.fewest()
	for _, code := range codes {
		if counts.all(code) >= fewest {
			top.offer(code, counts.all(code))
		}
	}
	for _, l := range top.ranked() {
		candidates = append(candidates, Candidate{Text: grammar.QuoteText(a.Texts.Text(l.key)), IsValue: true, Users: l.count})
	}
	return candidates, nil
}
