package engine

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/plan"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

// usesShown is how many segments, and how many feeds, a Found lists.
const usesShown = 20

// Search chooses among the names and the saved segments.
type Search struct {
	// Text is what a name must contain, without regard to case.
	Text string
	// Kinds and Names, unless empty, are all that can match.
	Kinds []Kind
	Names []string
	// Offset and Limit cut a page out of the matches.
	Offset, Limit int
	// WithUses fills in each match's Segments and Feeds.
	WithUses bool
}

// Found is a name, with the first saved segments and feeds that refer to it.
type Found struct {
	NameInfo
	Segments, Feeds []string
}

// Search returns a page of the matches, and their number. Names that start with
// the text come before those that only contain it.
func (v *Version) Search(ctx context.Context, s Search) (page []Found, matches int, err error) {
	var starting, containing []*catalog.Entry
	text := value.Fold(s.Text)
	for _, names := range []catalog.Names{v.catalog.Saved, v.catalog.Names} {
		for e := range among(names, s.Names) {
			if len(s.Kinds) > 0 && !slices.Contains(s.Kinds, e.Kind) {
				continue
			}
			if at := strings.Index(value.Fold(e.Name), text); at == 0 {
				starting = append(starting, e)
			} else if at > 0 {
				containing = append(containing, e)
			}
		}
	}
	all := slices.Concat(starting, containing)
	entries := all[min(s.Offset, len(all)):min(s.Offset+s.Limit, len(all))]
	for info := range v.describe(slices.Values(entries)) {
		page = append(page, Found{NameInfo: info})
	}
	if s.WithUses {
		err = v.findUses(ctx, entries, page)
	}
	return page, len(all), err
}

// among yields what the wanted names resolve to, or everything if none is wanted.
func among(names catalog.Names, wanted []string) iter.Seq[*catalog.Entry] {
	if len(wanted) == 0 {
		return names.After("")
	}
	return func(yield func(*catalog.Entry) bool) {
		seen := map[*catalog.Entry]bool{nil: true}
		for _, name := range wanted {
			e, _ := names.Find(name) // an ambiguous name means nothing
			if !seen[e] && !yield(e) {
				return
			}
			seen[e] = true
		}
	}
}

func (v *Version) findUses(ctx context.Context, entries []*catalog.Entry, page []Found) error {
	note := func(user, expression string, list func(*Found) *[]string) {
		expr, err := grammar.Parse(expression)
		if err != nil { // the scope hides it
			return
		}
		for i, e := range entries {
			if users := list(&page[i]); len(*users) < usesShown && plan.Uses(expr, v.catalog, e) {
				*users = append(*users, user)
			}
		}
	}
	for saved := range v.SavedSegments("") {
		if ctx.Err() != nil {
			break
		}
		note(saved.Name, saved.Expression, func(f *Found) *[]string { return &f.Segments })
	}
	for feed := range v.Feeds("") {
		if ctx.Err() != nil {
			break
		}
		note(feed.Name, feed.Expression, func(f *Found) *[]string { return &f.Feeds })
	}
	return ctx.Err()
}
