package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/throngdb/throng/engine/internal/exec"
	"github.com/throngdb/throng/engine/internal/plan"
	"github.com/throngdb/throng/engine/internal/sliced"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

// shop has a name of every kind.
func shop(t testing.TB) *DB {
	return openWith(t, tagged("unsubscribed", "1"), tagged("vip", "2", "a7"), tagged("Ab"), tagged("aB"),
		given("1", "age", "41"), given("1", "city", "Bonn"), given("2", "opt_in", "yes"), given("1", "born", "1985-04-02"),
		Set{ID: "1", Attribute: "home", Value: "50.7,7.1", Kind: LocationAttribute, Create: true},
		did("1", "buy", "2026-03-01"), did("2", "buy", "2026-03-05"), Save{"best", "vip AND buy"})
}

func wantMistake(t *testing.T, db *DB, expression string, column int, message string) {
	t.Helper()
	_, err := db.Count(t.Context(), expression)
	if mistake, ok := errors.AsType[*grammar.Error](err); !ok || mistake.Column != column || !strings.Contains(mistake.Message, message) {
		t.Errorf("%.80s gave %.300v, want %q at column %d", expression, err, message, column)
	}
}

func TestMistakesNameTheirPlaceAndCause(t *testing.T) {
	db := shop(t)
	// The mistake is at the bar.
	for marked, message := range map[string]string{
		"vip AND NOT |unsubscibed":               `unknown name "unsubscibed"; did you mean "unsubscribed"?`,
		"|best":                                  "did you mean the saved segment @best?",
		"|@bets":                                 `did you mean "best"?`,
		"|ab":                                    `ambiguous: it could be "Ab" or "aB"`,
		"age > |'x'":                             "age is a number, and cannot be compared with the text 'x'",
		"age IN (1, |2026-01-01)":                "cannot be compared with the date",
		"age > |1e999":                           "out of range",
		"age BETWEEN |45 AND 30":                 "lower bound first",
		"city = |5":                              "city is text, and cannot be compared with the number 5",
		"city BETWEEN |'z' AND 'a'":              "lower bound first",
		"born > |1985":                           "born takes a date",
		"|vip IN LAST 7 DAYS":                    "vip is a tag; a window needs an event or a date attribute",
		"|vip = 1":                               "vip is a tag and has no value",
		"|buy > 1":                               "try count(buy)",
		"|age":                                   `not a yes/no attribute (it has the value "41")`,
		"|city":                                  `not a yes/no attribute (it has the value "Bonn")`,
		"|born":                                  "needs a condition",
		"|age LIKE '4%'":                         "this needs a text attribute",
		"|home = 1":                              "test it with near(",
		"near(|age, 0, 0, 5 km)":                 "this needs a location attribute",
		"near(home, |91, 0, 5 km)":               "latitude 91",
		"near(home, 0, 0, |-5 km)":               "cannot be negative",
		"count(|vip) > 1":                        "this needs an event",
		"count(buy) > |'x'":                      "expected a number",
		"buy BETWEEN |2026-03-02 AND 2026-03-01": "lower bound first",
		"days(buy |BETWEEN TODAY AND YESTERDAY) > 1": "earlier day first",
		"anniversary(born) |BEFORE 2026-01-01":       "use BETWEEN",
		"|any('interest:*')":                         `no tag matches the pattern "interest:*"`,
		"atleast(1, vip, |'ag*')":                    "no tag matches",
	} {
		wantMistake(t, db, strings.Replace(marked, "|", "", 1), strings.Index(marked, "|")+1, message)
	}
	_, err := db.Current().Segment(Query{Expression: "vip", AsOf: "2026-02-30"})
	wantError(t, err, ErrInvalid, "YYYY-MM-DD")
}

func TestPatternsCountAsTheirTags(t *testing.T) {
	var tags []Change
	for i := range 1000 {
		tags = append(tags, tagged(fmt.Sprint("t", i), fmt.Sprint(i)))
	}
	db, atTheLimit := openWith(t, tags...), "any('t*')"+strings.Repeat(" OR any('t*')", grammar.MaxTerms/1000-1)
	wantCount(t, db.Current(), atTheLimit, 1000)
	wantMistake(t, db, atTheLimit+" OR t1", len(atTheLimit)+5, "more than 100000 terms")
}

// FuzzSegment looks for panics, and for rewrites that change an answer.
func FuzzSegment(f *testing.F) {
	for _, seed := range []string{"@best XOR NOT opt_in", "sum(buy SINCE 2026-03-02) NOT IN (0, 1e-400)", "near(home, 90, -180, 1e999 mi)",
		"streak(buy IN LAST 999999 WEEKS) BETWEEN -1 AND 1e400", "anniversary(born) NOT IN NEXT 99999 DAYS", "exactly(2147483647, 'a?', city LIKE '%_')"} {
		f.Add(seed)
	}
	v := shop(f).Current()
	literal := &Version{db: &DB{executor: exec.New(1, exec.AlwaysScan), literal: true, rollUps: v.db.rollUps, indexes: v.db.indexes}, catalog: v.catalog}
	f.Fuzz(func(t *testing.T, expression string) {
		if s, err := literal.Segment(Query{Expression: expression}); err == nil {
			want, err := s.Count(t.Context())
			must(t, err)
			wantCount(t, v, expression, want)
		}
	})
}

func TestAWindowAfterTheNewestDayWarns(t *testing.T) {
	v := shop(t).Current()
	for expression, warns := range map[string]bool{
		"buy IN LAST 5 DAYS": true, "buy IN LAST 6 DAYS": false, "buy": false, "buy BEFORE 2020-01-01": false,
		"buy NOT ON TODAY OR count(buy ON YESTERDAY) = 0": true, "current_streak(buy) >= 1": true,
		"last(buy) = 2026-03-05": false, "last(buy) < 2026-03-06": true, "born IN LAST 5 DAYS": false,
	} {
		s, err := v.Segment(Query{Expression: expression, AsOf: "2026-03-10"})
		must(t, err)
		if got := s.Warnings(); warns && (len(got) != 1 || !strings.Contains(got[0], "2026-03-05")) || !warns && len(got) > 0 {
			t.Errorf("%s warns %q", expression, got)
		}
	}
}

func TestTodayMovesAtLocalMidnight(t *testing.T) {
	db := openWith(t, SetTimeZone{"Asia/Tokyo"}, did("1", "buy", "2000-01-01"))
	synctest.Test(t, func(t *testing.T) { // it is 09:00 on that day in Tokyo
		time.Sleep(15*time.Hour - time.Second)
		wantCount(t, db.Current(), "buy ON TODAY", 1)
		time.Sleep(time.Second)
		wantCount(t, db.Current(), "buy ON TODAY", 0)
	})
}

func TestRewritesShapeThePlan(t *testing.T) {
	db := openWith(t, tagged("a", "1"), tagged("b", "1", "2"), tagged("c", "2", "3", "4"), tagged("none"), tagged("everyone", "1", "2", "3", "4", "5"),
		given("1", "n", "0"), given("2", "n", "5"), given("3", "n", "6"), given("4", "n", "3"), did("1", "e", "2026-01-01"), did("2", "e", "2026-01-02"))
	for expression, want := range map[string]string{
		"c AND (b AND a) AND b":    "AND\n  a\n  b\n  c\n",
		"c AND NOT (a OR b)":       "AND\n  c\n  NOT b\n  NOT a\n",
		"NOT a AND NOT b":          "AND\n  NOT OR\n    a\n    b\n  all()\n",
		"NOT NOT a XOR b XOR b":    "a\n",
		"(a OR none) AND everyone": "a\n",
		"c AND a AND NOT a":        "nobody\n",
		"n >= 4":                   "AND\n  n[3]\n  n\n",
		"n < 1000":                 "n\n",
		"count(e) >= 1":            "e\n",
		"bucket('x') < 10 AND c":   "AND\n  c\n  all()\n  CHECK bucket\n",
	} {
		var got strings.Builder
		for line := range strings.Lines(segmentOf(t, db.Current(), expression).plan.String()) {
			label, _, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "  (")
			got.WriteString(label + "\n")
		}
		if got.String() != want {
			t.Errorf("%s has the plan\n%swant\n%s", expression, &got, want)
		}
	}
}

func TestNearMeasuresOnlyAtTheRim(t *testing.T) {
	// A city of about 60 km by 60, so the circle holds too many to probe.
	const users = 100_000
	random, points := rand.New(rand.NewPCG(1, 2)), make([]value.Point, users)
	var inside uint64
	for i := range points {
		if points[i] = (value.Point{Lat: 52.25 + random.Float64()*0.54, Lon: 13 + random.Float64()*0.9}); metresBetween(points[i], value.Point{Lat: 52.52, Lon: 13.4}) <= 5000 {
			inside++
		}
	}
	db := openWith(t)
	im := db.NewImport()
	must(t, im.AddTable(t.Context(), every(1, users), []Column{{Name: "home", Kind: LocationAttribute, Points: points}}, nil))
	commit(t, im, CommitOptions{})

	const near = "near(home, 52.52, 13.4, 5 km)"
	var measured atomic.Uint64
	seen := map[*plan.Node]bool{}
	var watch func(n *plan.Node)
	watch = func(n *plan.Node) {
		if newTest := n.NewTest; newTest != nil && !seen[n] {
			n.NewTest = func() plan.Test {
				test := newTest()
				return func(users sliced.Users, passes []byte) {
					measured.Add(uint64(len(passes)))
					test(users, passes)
				}
			}
		}
		seen[n] = true
		for _, term := range n.Terms {
			watch(term.Node)
		}
	}
	watch(segmentOf(t, db.Current(), near).plan.Root)
	if wantCount(t, db.Current(), near, inside); measured.Load() == 0 || measured.Load() > 2*inside {
		t.Errorf("%d distances were computed to find %d of %d users", measured.Load(), inside, users)
	}
}

func TestNearAmongCrowds(t *testing.T) {
	// Each town has enough users for the grid that spares most of their distances.
	towns := []value.Point{{Lat: 48, Lon: 6}, {Lat: -17, Lon: 179.9}, {Lat: 89.9, Lon: 0}, {Lat: -89.5, Lon: -179.9}, {Lat: 0, Lon: 0}}
	random, points := rand.New(rand.NewPCG(1, 2)), make([]value.Point, 150_000)
	for i := range points {
		town, round := towns[random.IntN(len(towns))], func(degrees float64) float64 { return math.Round(degrees*1e6) / 1e6 }
		points[i].Lat = round(min(max(town.Lat+random.NormFloat64()/4, -90), 90))
		points[i].Lon = round(math.Remainder(town.Lon+random.NormFloat64()/4, 360))
	}
	db := openWith(t)
	im := db.NewImport()
	must(t, im.AddTable(t.Context(), every(1, uint32(len(points))), []Column{{Name: "home", Kind: LocationAttribute, Points: points}}, nil))
	commit(t, im, CommitOptions{})
	for _, town := range towns {
		for _, km := range []float64{10, 31.7, 75, 5372, 19_990} {
			var want uint64
			for _, p := range points {
				if metresBetween(p, town) <= 1000*km {
					want++
				}
			}
			wantCount(t, db.Current(), fmt.Sprintf("near(home, %g, %g, %g km)", town.Lat, town.Lon, km), want)
		}
	}
}

// denseTags has three dense tags over that many users.
func denseTags(t *testing.T, users int) *DB {
	db, random, data := openWith(t), rand.NewChaCha8([32]byte{}), make([]byte, users/8)
	im := db.NewImport()
	for _, tag := range []string{"a", "b", "c"} {
		_, _ = random.Read(data) // never fails
		must(t, im.AddRedis(t.Context(), tag, 0, data))
	}
	commit(t, im, CommitOptions{})
	return db
}

func TestARepeatedCountAllocatesNothingPerBlock(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // for one worker
	db, ctx := denseTags(t, 256<<16), t.Context()
	// The race detector makes pools forget at random, so take the best of several.
	fewest := 1e9
	for range 10 {
		fewest = min(fewest, testing.AllocsPerRun(1, func() {
			_, err := db.Count(ctx, "a AND (b OR NOT c)")
			must(t, err)
		}))
	}
	if fewest > 4 {
		t.Errorf("a count of 256 blocks allocates %v times", fewest)
	}
}

func TestCancelledQueriesStop(t *testing.T) {
	db := denseTags(t, 3<<20)
	s := segmentOf(t, db.Current(), "a XOR b XOR c")
	ctx, cancel := context.WithCancel(t.Context())
	var listed int
	err := s.Each(ctx, func(ids IDs) error {
		cancel()
		listed += ids.Len()
		return nil
	})
	if wantError(t, err, context.Canceled, ""); listed > 1<<20 {
		t.Errorf("%d IDs came after the cancellation", listed)
	}
	_, err = s.Count(ctx)
	wantError(t, err, context.Canceled, "")
	_, err = s.Contains(ctx, []string{"1"})
	wantError(t, err, context.Canceled, "")
	_, err = db.Page(ctx, Query{Expression: "a"}, 1, "")
	wantError(t, err, context.Canceled, "")
	_, err = db.Write(ctx, tagged("late"))
	wantError(t, err, context.Canceled, "")
}
