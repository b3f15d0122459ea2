package engine

import (
	"slices"
	"testing"
	"time"

	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/store/simdisk"
)

func TestAnExpiredTagIsAnUnknownName(t *testing.T) {
	disk, clock := simdisk.New(), clockAt("2026-01-01")
	db := openOn(t, disk, Options{now: clock.now})
	at := clock.now().Add(time.Hour)
	write(t, db, tagged("paused", "1"), tagged("spared", "2"), tagged("remade"),
		Expire{"PAUSED", at}, Expire{"spared", at}, Expire{"remade", at},
		Expire{Tag: "spared"}, Drop{"remade"}, tagged("remade", "3"))
	im := db.NewImport()
	must(t, im.Add(t.Context(), every(1, 2), "paused"))
	commit(t, im, CommitOptions{Replace: true})

	clock.Add(3599)
	must(t, db.Sweep(t.Context()))
	wantIDs(t, db, "NOT paused", "2 3")
	must(t, db.Close())

	clock.Add(1)
	db = openOn(t, disk, Options{now: clock.now})
	wantMistake(t, db, "NOT paused", 5, "unknown name")
	wantIDs(t, db, "spared OR remade", "2 3")

	// A replay goes by the logged reading, whatever the clock says by then.
	write(t, db, tagged("paused", "9"))
	halt(t, db)
	db = openOn(t, disk, Options{now: clockAt("2020-01-01").now})
	wantIDs(t, db, "paused", "9")
	wantSound(t, db)
}

func TestNoSavedSegmentUsesAnExpiringTag(t *testing.T) {
	at := time.Now().Add(time.Hour)
	db := openWith(t, tagged("stop_a"), tagged("trial"), Save{"stopped", "any('stop_*')"}, Expire{"trial", at})
	refuse(t, db, ErrConflict, "the saved segment @stopped uses it", Expire{"stop_a", at})
	refuse(t, db, ErrConflict, "set to expire", Save{"s", "NOT any('t*')"})
	write(t, db, Expire{Tag: "trial"}, Save{"s", "NOT trial"})
}

func TestAnEventAndItsPartsKeepOnlyTheirPeriod(t *testing.T) {
	clock := clockAt("2026-01-10")
	db := openOn(t, simdisk.New(), Options{now: clock.now})
	im := db.NewImport()
	for i, day := range []string{"2026-01-02", "2026-01-03", "2026-01-10"} {
		ids := IDs{Integers: []uint32{uint32(i)}}
		part := visits(ids, day)
		part.Events, part.PartOf = []string{"visit:shop"}, []string{"visit"}
		must(t, events(visits(ids, day), part)(t.Context(), im))
	}
	commit(t, im, CommitOptions{})
	write(t, db, did("0", "buy", "2020-01-01"), Retain{"visit", 7})
	for _, want := range []string{"1 2", "2"} {
		must(t, db.Sweep(t.Context()))
		wantIDs(t, db, "visit", want)
		wantIDs(t, db, "`visit:shop`", want)
		clock.Add(value.SecondsPerDay)
	}
	clock.Add(30 * value.SecondsPerDay)
	must(t, db.Sweep(t.Context()))
	wantIDs(t, db, "visit OR buy", "0")
	wantIDs(t, db, "all()", "0 1 2")
	wantSound(t, db)
	refuse(t, db, ErrConflict, "is an event, not a tag", Expire{"visit", clock.now()})
	if write(t, db, Retain{"visit", 0}); len(slices.Collect(db.Current().Lifetimes(""))) > 0 {
		t.Error("the period is still listed")
	}
}

func TestExpiryTimesAreLocalAndInTheFuture(t *testing.T) {
	db := openOn(t, simdisk.New(), Options{now: clockAt("2026-01-01").now})
	write(t, db, SetTimeZone{"Europe/Berlin"})
	for text, want := range map[string]string{
		"90s": "2026-01-01 00:01:30", "2d": "2026-01-03 00:00:00", "2026-07-01": "2026-06-30 22:00:00",
		"2026-02-01 18:30": "2026-02-01 17:30:00", "2026-02-01T18:30:00Z": "2026-02-01 18:30:00", "never": "0001-01-01 00:00:00",
	} {
		if at, err := db.ExpiryTime(text); err != nil || at.UTC().Format(time.DateTime) != want {
			t.Errorf("%s is %v (%v), want %s", text, at.UTC(), err, want)
		}
	}
	for _, text := range []string{"", "30", "d", "-1d", "0s", "1w", "2025-12-31"} {
		_, err := db.ExpiryTime(text)
		wantError(t, err, ErrInvalid, text)
	}
}

func TestAWindowPastTheRetentionPeriodWarns(t *testing.T) {
	db := openWith(t, did("1", "buy", "2999-01-01"), Retain{"buy", 30})
	for expression, warns := range map[string]bool{
		"buy": false, "buy IN LAST 31 DAYS": false, "buy IN LAST 32 DAYS": true, "count(buy IN LAST 90 DAYS) > 1": true, "buy BEFORE 2001-01-01": true,
	} {
		if got := segmentOf(t, db.Current(), expression).Warnings(); (len(got) > 0) != warns {
			t.Errorf("%s warns of %q", expression, got)
		}
	}
}
