package engine

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/throngdb/throng/engine/value"
)

func TestRollUpsFollowLateReplacedAndErasedEvents(t *testing.T) {
	const users, days, firstDay = 200_000, 8, 20_000
	rng := rand.New(rand.NewPCG(5, 5))
	db, err := Open(t.TempDir(), Options{Create: true})
	must(t, err)
	defer func() { must(t, db.Close()) }()
	db.rollUps.Least = 0

	type history [days]map[uint32]bool
	var now history
	erased := map[uint32]bool{}
	replace := func(day int) {
		rows := EventRows{Events: []string{"visit"}}
		now[day] = map[uint32]bool{}
		for range users / 20 {
			if user := rng.Uint32N(users); !erased[user] {
				rows.IDs.Integers, rows.Times = append(rows.IDs.Integers, user), append(rows.Times, value.DayStart(firstDay+day))
				now[day][user] = true
			}
		}
		im := db.NewImport()
		must(t, im.AddEvents(t.Context(), rows))
		_, err := im.Commit(t.Context(), CommitOptions{Replace: true, AllowShrink: true})
		must(t, err)
	}
	// check reports whether the count came from a roll-up.
	check := func(v *Version, h history, window int) bool {
		t.Helper()
		want := map[uint32]bool{}
		for _, visitors := range h[days-window:] {
			maps.Copy(want, visitors)
		}
		s, err := v.Segment(Query{fmt.Sprintf("visit IN LAST %d DAYS", window), value.DayStart(firstDay + days - 1).String()})
		must(t, err)
		got, err := s.Explain(t.Context())
		if must(t, err); got.Count != uint64(len(want)) {
			t.Fatalf("counted %d in %d days, want %d, by\n%s", got.Count, window, len(want), got.Plan)
		}
		return strings.Contains(got.Plan, " to ")
	}

	for day := range days {
		replace(day)
	}
	if check(db.Current(), now, 7) || !check(db.Current(), now, 7) {
		t.Fatal("a roll-up is to be built when it is asked for the second time")
	}
	for round := range 24 {
		before, then, day, user := db.Current(), now, rng.IntN(days), rng.Uint32N(users)
		switch {
		case round%4 == 1:
			replace(day)
		case round%8 == 3:
			for user = range now[day] {
				break
			}
			_, err := db.Erase(t.Context(), []string{fmt.Sprint(user)})
			must(t, err)
			for _, visitors := range now {
				delete(visitors, user)
			}
			erased[user], before = true, nil
		case !erased[user]:
			now[day] = maps.Clone(now[day])
			now[day][user] = true
			write(t, db, Record{Event: "visit", ID: fmt.Sprint(user), Time: value.DayStart(firstDay + day)})
			if !check(db.Current(), now, 7) {
				t.Errorf("round %d: a late event cost the roll-up", round)
			}
		}
		for _, window := range []int{5, 7, 7} {
			check(db.Current(), now, window)
		}
		if before != nil {
			check(before, then, 5)
			check(before, then, 5)
		}
	}
}
