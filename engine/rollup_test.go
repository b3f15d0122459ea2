package engine

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/throngdb/throng/engine/value"
)

// activity is what a user has of an event.
type activity struct{ times, amount int64 }

func (a activity) plus(amount int64) activity { return activity{a.times + 1, a.amount + amount} }

func TestRollUpsFollowLateReplacedAndErasedEvents(t *testing.T) {
	const users, days, firstDay = 200_000, 8, 20_000
	rng := rand.New(rand.NewPCG(5, 5))
	db, err := Open(t.TempDir(), Options{Create: true})
	must(t, err)
	defer func() { must(t, db.Close()) }()
	db.rollUps.Least = 0

	type history [days]map[uint32]activity
	var now history
	erased := map[uint32]bool{}
	replace := func(day int) {
		rows := EventRows{Events: []string{"visit"}}
		now[day] = map[uint32]activity{}
		for range users / 20 {
			if user := rng.Uint32N(users); !erased[user] {
				rows.IDs.Integers, rows.Times = append(rows.IDs.Integers, user), append(rows.Times, value.DayStart(firstDay+day))
				amount := rng.Int64N(300) - 40
				rows.Amounts = append(rows.Amounts, value.Number{Mantissa: amount})
				now[day][user] = now[day][user].plus(amount)
			}
		}
		im := db.NewImport()
		must(t, im.AddEvents(t.Context(), rows))
		_, err := im.Commit(t.Context(), CommitOptions{Replace: true, AllowShrink: true})
		must(t, err)
	}
	// check returns how many of its three counts came from roll-ups.
	check := func(v *Version, h history, window int) (rolledUp int) {
		t.Helper()
		totals := map[uint32]activity{}
		for _, visitors := range h[days-window:] {
			for user, a := range visitors {
				totals[user] = activity{totals[user].times + a.times, totals[user].amount + a.amount}
			}
		}
		for form, passes := range map[string]func(activity) bool{
			"visit IN LAST %d DAYS":                       func(activity) bool { return true },
			"count(visit IN LAST %d DAYS) IN (2, 4)":      func(a activity) bool { return a.times == 2 || a.times == 4 },
			"sum(visit IN LAST %d DAYS) BETWEEN 1 AND 99": func(a activity) bool { return 1 <= a.amount && a.amount <= 99 },
		} {
			var want uint64
			for _, a := range totals {
				if passes(a) {
					want++
				}
			}
			s, err := v.Segment(Query{fmt.Sprintf(form, window), value.DayStart(firstDay + days - 1).String()})
			must(t, err)
			got, err := s.Explain(t.Context())
			if must(t, err); got.Count != want {
				t.Fatalf("%s: counted %d, want %d, by\n%s", got.Expression, got.Count, want, got.Plan)
			}
			if strings.Contains(got.Plan, " to ") {
				rolledUp++
			}
		}
		return rolledUp
	}

	for day := range days {
		replace(day)
	}
	if check(db.Current(), now, 7) != 0 || check(db.Current(), now, 7) != 3 {
		t.Fatal("a roll-up is to be built when it is asked for the second time")
	}
	allKept := 0
	for round := range 24 {
		before, then, day, user := db.Current(), now, rng.IntN(days), rng.Uint32N(users)
		switch {
		case round%4 == 1:
			replace(day)
		case round%8 == 3:
			for now[day][user].times == 0 {
				user = rng.Uint32N(users)
			}
			_, err := db.Erase(t.Context(), []string{fmt.Sprint(user)})
			must(t, err)
			for _, visitors := range now {
				delete(visitors, user)
			}
			erased[user], before = true, nil
		case !erased[user]:
			now[day] = maps.Clone(now[day])
			if rng.IntN(2) == 0 { // someone whose digits will carry
				for now[day][user].times == 0 {
					user = rng.Uint32N(users)
				}
			}
			amount := 1 + rng.Int64N(20)
			now[day][user] = now[day][user].plus(amount)
			write(t, db, Record{Event: "visit", ID: fmt.Sprint(user), Time: value.DayStart(firstDay + day), Amount: value.Number{Mantissa: amount}})
			// A total starts over if the event changes a digit that very few have.
			if kept := check(db.Current(), now, 7); kept == 0 {
				t.Errorf("round %d: a late event cost every roll-up", round)
			} else if kept == 3 && day < days-1 {
				allKept++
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
	if allKept < 3 {
		t.Errorf("only %d late events were added to the totals", allKept)
	}
}
