package engine

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/value"
)

func TestBadWritesChangeNothing(t *testing.T) {
	db := shop(t)
	most := Record{Event: "buy", ID: "1", Time: timeOf("2026-03-01"), Amount: value.Number{Mantissa: value.MaxMantissa}}
	write(t, db, most)
	for _, c := range []struct {
		change  Change
		kind    error
		message string
	}{
		{Add{Tag: "unsubscibed", IDs: []string{"1"}}, ErrUnknownName, `did you mean "unsubscribed"?`},
		{tagged("vip", ""), ErrInvalid, "is empty"},
		{tagged("vip", strings.Repeat("x", 257)), ErrInvalid, "the limit is 256"},
		{tagged("vip", "\xff"), ErrInvalid, "not UTF-8"},
		{tagged("\x1b[2J"), ErrInvalid, "control character"},
		{tagged("age", "1"), ErrConflict, `"age" is a number attribute, not a tag`},
		{Pin{"vip", 9}, ErrInvalid, "no layout"},
		{Drop{"nothing"}, ErrUnknownName, "nothing"},
		{given("1", "vip", "x"), ErrConflict, "not an attribute"},
		{given("1", "age", "old"), ErrInvalid, `such as -12.5, not "old"`},
		{given("1", "born", "0000-01-01"), ErrInvalid, "years 1 to 9999"},
		{given("1", "home", "NaN,0"), ErrInvalid, "latitude"},
		{given("1", "city", strings.Repeat("x", value.MaxTextBytes+1)), ErrInvalid, "the limit is"},
		{Set{ID: "1", Attribute: "age", Value: "x", Kind: TextAttribute}, ErrConflict, "would make it a text attribute"},
		{Set{ID: "1", Attribute: "age", Kind: 99}, ErrInvalid, "kind number 99"},
		{Record{Event: "buy", ID: "1"}, ErrInvalid, "time form"},
		{most, ErrInvalid, "more than 18 digits"},
		{Save{"broken", "vip AND"}, nil, ""},
		{SetTimeZone{"Mars/Olympus"}, ErrInvalid, "unknown time zone"},
		{SetTimeZone{"Local"}, ErrInvalid, "unknown time zone"},
		{SetTimeZone{"localtime"}, ErrInvalid, "unknown time zone"},
		{SetTimeZone{"Europe/Berlin"}, ErrConflict, `before the first event, and "buy" already has days in UTC`},
	} {
		refuse(t, db, c.kind, c.message, tagged("vip", "newcomer"), c.change)
	}
	write(t, db, SetTimeZone{"UTC"})
	wantIDs(t, db, "all()", "1 2 a7")
}

func TestTheFirstValueGivesAnAttributeItsKind(t *testing.T) {
	db := openWith(t, Set{ID: "1", Attribute: "home", Kind: LocationAttribute, Create: true}, given("1", "blank", ""))
	for name, c := range map[string]struct {
		text string
		want Kind
	}{
		"price": {"-12.50", NumberAttribute}, "zip": {"01067", TextAttribute}, "phone": {"+49301234", TextAttribute},
		"card": {"12345678901234567890", TextAttribute}, "seen": {"2026-09-12 18:30", DateAttribute},
		"blank": {"7", NumberAttribute}, "home": {"52.5,13.4", LocationAttribute},
	} {
		write(t, db, given("1", name, c.text))
		if got := db.Current().catalog.Names.Exact(name).Kind; got != c.want {
			t.Errorf("%s is %v, want %v", name, got, c.want)
		}
	}
}

func TestTimesKeepTheirOrderWhenClocksChange(t *testing.T) {
	for _, c := range []struct{ zone, day, earlier, later string }{
		{"Europe/Berlin", "2026-10-25", "2026-10-25T02:45+02:00", "2026-10-25T02:15+01:00"},
		{"Europe/Berlin", "2026-10-25", "2026-10-25 02:45", "2026-10-25T02:15+01:00"},
		{"Europe/Berlin", "2026-10-25", "2026-10-24T22:00Z", "2026-10-25T22:59:59Z"},
		{"Europe/Berlin", "2026-03-29", "2026-03-29 01:59:59", "2026-03-29 02:30"}, // which the clock skips
		{"Europe/Berlin", "2026-03-29", "2026-03-29 02:30", "2026-03-29 03:31"},
		{"America/Sao_Paulo", "2018-11-04", "2018-11-04", "2018-11-04 01:00:01"}, // the day begins at 01:00
		{"America/Sao_Paulo", "2018-02-17", "2018-02-18T01:59:59Z", "2018-02-18T02:00Z"},
		{"America/Havana", "2018-11-04", "2018-11-04T04:59Z", "2018-11-04T05:00Z"},
		{"Pacific/Apia", "2011-12-31", "2011-12-30T10:00Z", "2011-12-31 00:00:01"}, // after a day that never was
		{"UTC", "1969-12-31", "1969-12-31 00:00", "1969-12-31T23:59:59Z"},
	} {
		db := openWith(t, SetTimeZone{c.zone}, did("1", "a", c.earlier), did("1", "b", c.later), did("2", "a", c.later), did("2", "b", c.earlier))
		s, err := db.Current().Segment(Query{Expression: "a ON TODAY AND b ON TODAY AND last(b) > last(a) AND users(1) OR users(2) AND NOT last(a) > last(b)", AsOf: c.day})
		must(t, err)
		if in, err := s.Contains(t.Context(), []string{"1", "2"}); err != nil || !in[0] || in[1] {
			t.Errorf("%v: got %v, %v", c, in, err)
		}
	}
}

func TestARefusedWriteLeavesItsGroupWhole(t *testing.T) {
	dir := t.TempDir()
	db := openIn(t, dir, 0)
	// While the applier is held, the writes queue up as one group.
	held, release := make(chan struct{}), make(chan struct{})
	var writers sync.WaitGroup
	writers.Go(func() {
		_, err := db.applier.submit(t.Context(), &job{apply: func(*catalog.Catalog) error {
			close(held)
			<-release
			return ErrInvalid
		}})
		wantError(t, err, ErrInvalid, "")
	})
	<-held
	versions, errs := make([]uint64, 3), make([]error, 3)
	for i, last := range []Change{tagged("t"), Drop{"typo"}, tagged("t")} {
		writers.Go(func() { versions[i], errs[i] = db.Write(t.Context(), tagged("t", fmt.Sprint("u", i)), last) })
		for len(db.applier.jobs) <= i {
			runtime.Gosched()
		}
	}
	close(release)
	writers.Wait()
	if errs[0] != nil || !errors.Is(errs[1], ErrUnknownName) || errs[2] != nil || fmt.Sprint(versions) != "[1 0 2]" {
		t.Errorf("the writes gave %v and %v", versions, errs)
	}
	wantIDs(t, db, "all()", "u0 u2")
	halt(t, db)
	wantIDs(t, openIn(t, dir, 0), "t", "u0 u2")
}

func TestCloseKeepsJustTheAcknowledgedWrites(t *testing.T) {
	dir := t.TempDir()
	db := openIn(t, dir, 1) // so that readers have to load
	write(t, db, tagged("t"), tagged("twin"))
	var acknowledged atomic.Uint64
	var busy, users sync.WaitGroup
	for _, use := range []func(id string) error{
		func(id string) error {
			_, err := db.Write(t.Context(), tagged("t", id), tagged("twin", id))
			return err
		},
		func(id string) error {
			im := db.NewImport()
			_ = im.Add(t.Context(), IDs{Texts: []string{"i" + id}}, "t", "twin") // the commit repeats an error
			_, err := im.Commit(t.Context(), CommitOptions{})
			return err
		},
	} {
		busy.Add(1)
		users.Go(func() {
			for i := 0; ; i++ {
				if i == 5 {
					busy.Done()
				}
				if err := use(fmt.Sprint(i)); err != nil {
					if wantError(t, err, ErrClosed, ""); i < 5 {
						busy.Done()
					}
					return
				}
				acknowledged.Add(1)
			}
		})
	}
	var closed atomic.Bool
	users.Go(func() {
		for !closed.Load() {
			if torn, err := db.Count(t.Context(), "atleast(1, t) XOR twin"); torn > 0 || err != nil && !errors.Is(err, ErrClosed) {
				t.Errorf("a reader saw %d users in half a write, and %v", torn, err)
			}
		}
	})
	busy.Wait()
	err := db.Close()
	closed.Store(true)
	users.Wait()
	must(t, err)
	wantError(t, db.Close(), ErrClosed, "")
	wantCount(t, openIn(t, dir, 0).Current(), "t", acknowledged.Load())
}
