package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

var members = Query{Expression: "member"}

func firstToken(t testing.TB, db *DB, q Query) string {
	t.Helper()
	page, err := db.Page(t.Context(), q, 1, "")
	must(t, err)
	return page.NextToken
}

func wantRest(t *testing.T, db *DB, q Query, token string, want ...string) {
	t.Helper()
	if page, err := db.Page(t.Context(), q, 0, token); err != nil || !slices.Equal(page.IDs, want) || page.NextToken != "" {
		t.Errorf("the last page is %+v (%v), want %v", page, err, want)
	}
}

func TestATokenIsBoundToItsRequest(t *testing.T) {
	db, twin := openWith(t, tagged("member", "1", "2")), openWith(t, tagged("member", "1", "2"))
	token := firstToken(t, db, Query{Expression: "member", AsOf: "2026-01-01"})
	_, err := twin.Page(t.Context(), members, 0, token)
	wantError(t, err, ErrInvalid, "another database")
	_, err = db.Page(t.Context(), Query{Expression: "all()"}, 0, token)
	wantError(t, err, ErrInvalid, "another expression")
	_, err = db.Page(t.Context(), Query{Expression: "member", AsOf: "2026-01-02"}, 0, token)
	wantError(t, err, ErrInvalid, "another as-of day")
	wantRest(t, db, members, token, "2")
}

func TestATokenOutlivesARestartUntilTheDataChanges(t *testing.T) {
	dir := t.TempDir()
	db := openIn(t, dir, 0)
	write(t, db, tagged("member", "1", "a7"))
	token := firstToken(t, db, members)
	halt(t, db)

	db = openIn(t, dir, 0)
	wantRest(t, db, members, token, "a7")
	write(t, db, tagged("member", "2"))
	_, err := db.Page(t.Context(), members, 0, token)
	wantError(t, err, ErrExpired, "start again")
}

func TestATokenPinsItsVersionAndDayForFiveMinutes(t *testing.T) {
	db := openWith(t, did("1", "buy", "2000-01-01"), did("2", "buy", "2000-01-01"))
	old := db.Current()
	write(t, db, did("3", "buy", "2000-01-01"))
	// The applier lives outside the bubble, so its write is only published inside.
	next, today := db.current.Swap(old), Query{Expression: "buy ON TODAY"}
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(24*time.Hour - time.Minute)
		token := firstToken(t, db, today)
		db.current.Store(next)
		for range 3 {
			time.Sleep(5*time.Minute - time.Second)
			wantRest(t, db, today, token, "2")
		}
		time.Sleep(5*time.Minute + time.Second)
		_, err := db.Page(t.Context(), today, 0, token)
		wantError(t, err, ErrExpired, "expired")
	})
}

func TestAPageOfLongIDsFitsAMessage(t *testing.T) {
	ids := make([]string, 20_000)
	for i := range ids {
		ids[i] = fmt.Sprintf("%0256d", i)
	}
	db := openWith(t, tagged("member", ids...))
	page, err := db.Page(t.Context(), members, len(ids), "")
	must(t, err)
	if size := len(strings.Join(page.IDs, "...")); size > 4<<20 || !slices.Equal(page.IDs, ids[:len(page.IDs)]) {
		t.Errorf("the first page has %d bytes, or the wrong IDs", size)
	}
	if page, err = db.Page(t.Context(), members, 1, page.NextToken); err != nil || len(page.IDs) != 1 {
		t.Errorf("the next page is %v, %v", page, err)
	}
}

// FuzzPageToken changes a good token, which must then be refused.
func FuzzPageToken(f *testing.F) {
	db := openWith(f, tagged("member", "1", "2"))
	good := firstToken(f, db, members)
	for at := range uint8(len(good) + 1) {
		f.Add(at, at+1, "A")
	}
	f.Add(uint8(5), uint8(5), "\n")
	f.Add(uint8(9), uint8(255), "")
	f.Fuzz(func(t *testing.T, from, to uint8, instead string) {
		token := good[:min(int(from), len(good))] + instead + good[min(int(to), len(good)):]
		if _, err := db.Page(t.Context(), members, 0, token); errors.Is(err, ErrInvalid) == (token == good || token == "") {
			t.Errorf("the token %q gave %v", token, err)
		}
	})
}
