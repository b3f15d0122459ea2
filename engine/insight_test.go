package engine

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/throngdb/throng/engine/value"
)

func importColumns(t testing.TB, db *DB, users int, columns ...Column) {
	im := db.NewImport()
	must(t, im.AddTable(t.Context(), every(1, uint32(users)), columns, nil))
	_, err := im.Commit(t.Context(), CommitOptions{})
	must(t, err)
}

func breakdownOf(t testing.TB, v *Version, expression string, o BreakdownOptions) Breakdown {
	t.Helper()
	b, err := segmentOf(t, v, expression).Breakdown(t.Context(), o)
	must(t, err)
	return b
}

// The model's blocks are too thin for the products of digits, and its numbers
// too few for a rank to need narrowing.
func TestBreakdownOfFullBlocks(t *testing.T) {
	const users = 150_000
	random := rand.New(rand.NewPCG(1, 2))
	city, wide := Column{Name: "city", Kind: TextAttribute}, Column{Name: "wide", Kind: NumberAttribute}
	for range users {
		city.Texts = append(city.Texts, fmt.Sprint([]string{"c", "C"}[random.IntN(2)], min(random.IntN(37), random.IntN(37))))
		wide.Numbers = append(wide.Numbers, value.Number{Mantissa: 1_700_000_000_000 + random.Int64N(1<<30), Scale: 2 * random.Int32N(2)})
	}
	db := openWith(t)
	importColumns(t, db, users, city, wide)
	const segment = "bucket('x') < 30"
	b := breakdownOf(t, db.Current(), segment, BreakdownOptions{By: "city", Limit: 100})
	if len(b.Groups) != 37 || b.Other != 0 {
		t.Fatalf("got %+v", b)
	}
	for _, g := range b.Groups {
		wantCount(t, db.Current(), g.Condition, g.All)
		wantCount(t, db.Current(), segment+" AND "+g.Condition, g.Count)
	}

	slices.SortFunc(wide.Numbers, value.Number.Compare)
	b = breakdownOf(t, db.Current(), "all()", BreakdownOptions{By: "wide"})
	for _, p := range b.Summary.Percentiles {
		if want := wide.Numbers[max(0, users*p.Percent/100-1)].Trim().String(); p.Value != want {
			t.Errorf("percentile %d is %s, want %s", p.Percent, p.Value, want)
		}
	}
	for _, g := range b.Groups {
		wantCount(t, db.Current(), g.Condition, g.Count)
	}

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := segmentOf(t, db.Current(), "all()").Breakdown(cancelled, BreakdownOptions{By: "city"})
	wantError(t, err, context.Canceled, "")
}

func completions(t *testing.T, v *Version, text string) string {
	c, err := v.Complete(t.Context(), text, 6)
	must(t, err)
	var texts []string
	for _, candidate := range c.Candidates {
		texts = append(texts, candidate.Text)
	}
	return text[:c.Start] + "|" + strings.Join(texts, "|")
}

func TestComplete(t *testing.T) {
	db := openWith(t, tagged("cat lover", "1"), tagged("会员", "1"), did("1", "cart", "2026-01-02"), given("1", "city", "gone"),
		given("1", "city", "O'Fallon"), given("2", "city", "Oslo"), given("3", "city", "oslo"), given("1", "born", "1990-01-02"), Save{"vip", "会员"})
	for text, want := range map[string]string{
		"CA":                           "|cart|`cat lover`",
		"会员 AND NOT ci":                "会员 AND NOT |city",
		"(`cat l":                      "(|`cat lover`",
		"会员 ":                          "会员 |AND|OR|XOR",
		"@":                            "@|vip",
		"city = ":                      "city = |'Oslo'|'O''Fallon'",
		"city NOT IN ('Oslo', 'o''":    "city NOT IN ('Oslo', |'O''Fallon'",
		"city l":                       "city |LIKE",
		"count(":                       "count(|cart",
		"count(cart i":                 "count(cart |IN LAST|IN NEXT",
		"cart IN LAST 3 d":             "cart IN LAST 3 |DAYS",
		"born BETWEEN 1990-01-01 AND ": "born BETWEEN 1990-01-01 AND |TODAY|YESTERDAY",
		"atleast(2, 会员, cu":            "atleast(2, 会员, |current_streak(",
		"any('c":                       "any(|'cat lover'",
		"会员 # c":                       "会员 # c|",
	} {
		if got := completions(t, db.Current(), text); got != want {
			t.Errorf("after %q: got %q, want %q", text, got, want)
		}
	}
}

func TestInsightKeepsToAScope(t *testing.T) {
	changes := []Change{tagged("shop:vip", "1"), tagged("health:risk", "1"), given("1", "shop:mail", "ann@example.com"),
		given("1", "shop:pay", "91234.56"), given("1", "shop:born", "1990-01-02"), Save{"shop:both", "shop:vip AND health:risk"}}
	for id := range crowd {
		changes = append(changes, given(fmt.Sprint(100+id), "shop:mail", "none"), given(fmt.Sprint(100+id), "shop:pay", "91235"))
	}
	db := openWith(t, changes...)
	within := func(countsOnly bool) *Version {
		scope, err := NewScope([]string{"shop:*"}, countsOnly)
		must(t, err)
		return db.Current().Within(scope)
	}
	p, err := within(false).Profile(t.Context(), "1", "")
	if must(t, err); strings.Contains(fmt.Sprint(p), "health") || !slices.Equal(p.Tags, []string{"shop:vip"}) || len(p.Segments) > 0 {
		t.Errorf("the profile is %+v", p)
	}
	counter := within(true)
	_, err = counter.Profile(t.Context(), "1", "")
	wantError(t, err, ErrDenied, "read IDs")
	_, err = segmentOf(t, counter, "shop:vip").Why(t.Context(), "1")
	wantError(t, err, ErrDenied, "read IDs")
	_, err = segmentOf(t, counter, "shop:vip").Breakdown(t.Context(), BreakdownOptions{By: "*"})
	wantError(t, err, ErrDenied, "pattern")
	if b := breakdownOf(t, counter, "all()", BreakdownOptions{By: "shop:mail"}); len(b.Groups) != 1 || b.Groups[0].Label != "none" || b.Other != 1 {
		t.Errorf("the breakdown is %+v", b)
	}
	if b := breakdownOf(t, counter, "all()", BreakdownOptions{By: "shop:pay", Width: "0.01"}); len(b.Groups) != 1 || b.Other != 1 {
		t.Errorf("narrow bins show one user's number: %+v", b)
	}
	if b := breakdownOf(t, counter, "all()", BreakdownOptions{By: "shop:born"}); len(b.Groups) != 0 || b.Other != 1 {
		t.Errorf("days show one user's date: %+v", b)
	}
	if got := completions(t, counter, "shop:mail = ") + completions(t, counter, "he"); got != "shop:mail = |'none'|" {
		t.Errorf("completed %q", got)
	}
}
