package engine

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/value"
)

// TestCrowdedBlocks covers what the model's few values and days cannot: full
// blocks with hundreds of texts, and more days than a kernel takes at once.
func TestCrowdedBlocks(t *testing.T) {
	const users, days, firstDay = 70_000, 70, 20_000
	rng := rand.New(rand.NewPCG(9, 9))
	db := openWith(t)
	im := db.NewImport()
	want := map[string]uint64{}
	var columns []Column
	for _, values := range []int{5, 40, 200, 900} {
		c := Column{Name: fmt.Sprint("of", values), Kind: TextAttribute}
		for i := range values {
			c.Texts = append(c.Texts, fmt.Sprint(i))
		}
		for range users {
			c.TextIndexes = append(c.TextIndexes, uint32(rng.IntN(values)))
			want[fmt.Sprintf("%s = '%d'", c.Name, c.TextIndexes[len(c.TextIndexes)-1])]++
		}
		columns = append(columns, c)
	}
	must(t, im.AddTable(t.Context(), every(1, users), columns, nil))
	rows := EventRows{Events: []string{"signup", "visit"}}
	returned := [days][days]uint64{}
	for _, id := range every(1, users).Integers {
		start, visits := rng.IntN(days/2), 0
		for day := -1; day < days; day++ {
			if day < 0 || rng.IntN(8) == 0 {
				rows.IDs.Integers, rows.EventIndexes = append(rows.IDs.Integers, id), append(rows.EventIndexes, uint32(min(day+1, 1)))
				if rows.Times = append(rows.Times, value.DayStart(firstDay+start)); day >= 0 {
					rows.Times[len(rows.Times)-1] = value.DayStart(firstDay + day)
					returned[start][day]++
					visits++
				}
			}
		}
		want[fmt.Sprint("days(visit) = ", visits)]++
	}
	must(t, im.AddEvents(t.Context(), rows))
	commit(t, im, CommitOptions{})

	defer func(set string) { must(t, kernel.Use(set)) }(kernel.InstructionSet())
	for _, set := range kernel.Supported() {
		must(t, kernel.Use(set))
		s, err := db.Current().Segment(Query{Expression: "all()"})
		must(t, err)
		got := map[string]uint64{}
		for _, c := range columns {
			b, err := s.Breakdown(t.Context(), BreakdownOptions{By: c.Name, Limit: len(c.Texts)})
			must(t, err)
			for _, g := range b.Groups {
				got[g.Condition] = g.Count
			}
		}
		for text, count := range want {
			if _, isGroup := got[text]; !isGroup {
				got[text], err = db.Count(t.Context(), text)
				must(t, err)
			}
			if got[text] != count {
				t.Fatalf("%s on %s: got %d, want %d", text, set, got[text], count)
			}
		}
		cohorts, err := s.Retention(t.Context(), RetentionOptions{Event: "signup", Returning: "visit", Period: Daily, Cohorts: days / 2})
		if must(t, err); len(cohorts) != days/2 {
			t.Fatalf("got %d cohorts", len(cohorts))
		}
		for start, c := range cohorts {
			if got, want := fmt.Sprint(c.Returned), fmt.Sprint(returned[start][start:][:days/2]); got != want {
				t.Fatalf("cohort %s on %s: got %s, want %s", c.Label, set, got, want)
			}
		}
	}
}
