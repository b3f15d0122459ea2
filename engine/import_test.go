package engine

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/throngdb/throng/engine/value"
)

func commit(t testing.TB, im *Import, opts CommitOptions) {
	t.Helper()
	_, err := im.Commit(t.Context(), opts)
	must(t, err)
}

// load imports one batch, and checks that a refusal changes nothing.
func load(t *testing.T, db *DB, opts CommitOptions, stage func(context.Context, *Import) error) error {
	t.Helper()
	im, before := db.NewImport(), db.Current()
	staging := stage(t.Context(), im)
	_, err := im.Commit(t.Context(), opts)
	if err != nil && db.Current() != before || staging != nil && err == nil {
		t.Errorf("an import made a version despite %v, %v", staging, err)
	}
	return err
}

func visits(ids IDs, day string) EventRows {
	return EventRows{IDs: ids, Events: []string{"visit"}, Times: slices.Repeat([]value.Time{timeOf(day)}, ids.Len())}
}

func events(batches ...EventRows) func(context.Context, *Import) error {
	return func(ctx context.Context, im *Import) (err error) {
		for _, rows := range batches {
			err = im.AddEvents(ctx, rows)
		}
		return err
	}
}

func table(ids IDs, columns ...Column) func(context.Context, *Import) error {
	return func(ctx context.Context, im *Import) error { return im.AddTable(ctx, ids, columns, nil) }
}

func TestAReplacementMayNotLookCutOff(t *testing.T) {
	for expression, first := range map[string]func(n uint32) func(context.Context, *Import) error{
		"t": func(n uint32) func(context.Context, *Import) error {
			return func(ctx context.Context, im *Import) error { return im.Add(ctx, every(1, n), "t") }
		},
		"n = 0": func(n uint32) func(context.Context, *Import) error {
			return table(every(1, n), Column{Name: "n", Kind: NumberAttribute, Numbers: make([]value.Number, n)})
		},
		"visit": func(n uint32) func(context.Context, *Import) error { return events(visits(every(1, n), "2020-01-01")) },
	} {
		db, replace := openWith(t), CommitOptions{Replace: true}
		must(t, load(t, db, replace, first(300)))
		wantError(t, load(t, db, replace, first(149)), ErrShrink, "remove 151 of the 300 users")
		must(t, load(t, db, replace, first(150)))
		wantError(t, load(t, db, replace, first(49)), ErrShrink, "remove 101 of the 150 users")
		must(t, load(t, db, replace, first(50)))
		wantError(t, load(t, db, replace, first(0)), ErrShrink, "holds no users")
		must(t, load(t, db, replace, first(300)))
		must(t, load(t, db, CommitOptions{Replace: true, AllowShrink: true}, first(1)))
		wantIDs(t, db, expression, "0")
		wantCount(t, db.Current(), "all()", 300)
	}
}

func TestLoadingTwiceNeverDoublesACount(t *testing.T) {
	dir := t.TempDir()
	db, appending := openIn(t, dir, 0), CommitOptions{Append: true}
	file, reordered := visits(IDs{Texts: []string{"1", "a7"}}, "2020-01-01"), visits(IDs{Texts: []string{"a7", "1"}}, "2020-01-01")
	copied := file
	copied.Source = 1
	wantError(t, load(t, db, CommitOptions{}, events(file, copied)), ErrLoadedBefore, "would count twice")
	must(t, load(t, db, CommitOptions{}, events(file)))
	write(t, db, did("2", "visit", "2020-01-01"))
	must(t, db.Close())

	db = openIn(t, dir, 0)
	wantError(t, load(t, db, CommitOptions{}, events(file)), ErrDayLoaded, `"visit" already has data on 2020-01-01`)
	wantError(t, load(t, db, appending, events(reordered)), ErrLoadedBefore, "2020-01-01")
	wantIDs(t, db, "count(visit) = 1", "1 2 a7")
	must(t, load(t, db, appending, events(visits(every(1, 2), "2020-01-01"))))
	wantIDs(t, db, "count(visit) = 2", "1")
	for range 2 {
		must(t, load(t, db, CommitOptions{Replace: true}, events(file)))
		wantIDs(t, db, "count(visit) = 1 AND visit", "1 a7")
	}
}

func TestAmountsAddUpExactly(t *testing.T) {
	db, rows := openWith(t), visits(IDs{Integers: []uint32{1, 1, 2, 2}}, "2020-01-01")
	rows.Times[1], rows.Times[3] = timeOf("2020-01-02"), timeOf("2020-01-02")
	rows.Amounts = []value.Number{{Mantissa: value.MaxMantissa}, {Mantissa: 14, Scale: 10}, {Mantissa: -value.MaxMantissa}, {Mantissa: -15, Scale: 10}}
	must(t, load(t, db, CommitOptions{}, events(rows)))
	wantIDs(t, db, "sum(visit) > 999999999999999999", "1")
	wantIDs(t, db, "sum(visit) < -999999999999999999", "2")
	wantIDs(t, db, "sum(visit SINCE 2020-01-02) IN (1e-9, -2e-9)", "1 2")
}

func TestOneImportHoldsSeveralEventsAndTags(t *testing.T) {
	db, rows := openWith(t, tagged("Gold", "9")), visits(IDs{Integers: []uint32{1, 2}, Texts: []string{"a7"}}, "2020-01-01")
	rows.Events, rows.EventIndexes = []string{"view", "buy"}, []uint32{1, 0, 1}
	must(t, load(t, db, CommitOptions{}, func(ctx context.Context, im *Import) error {
		must(t, im.AddPairs(ctx, rows.IDs, []string{"gold", "silver"}, []uint32{0, 1, 1}))
		return im.AddEvents(ctx, rows)
	}))
	for expression, want := range map[string]string{"buy": "1 a7", "view": "2", "Gold": "1 9", "silver": "2 a7"} {
		wantIDs(t, db, expression, want)
	}
}

func TestBadImportsChangeNothing(t *testing.T) {
	db, twice := shop(t), IDs{Texts: []string{"a7", "a7"}}
	texts := func(name string, texts ...string) Column {
		return Column{Name: name, Kind: TextAttribute, Texts: texts}
	}
	for _, c := range []struct {
		stage   func(context.Context, *Import) error
		kind    error
		message string
	}{
		{table(twice, texts("city", "Bonn", "Köln")), ErrRepeatedID, `"a7" is repeated with different values: "city" is both "Bonn" and "Köln"`},
		{table(twice, texts("city", "Bonn")), ErrInvalid, "each of the 2 IDs"},
		{table(twice, texts("city", "a", "a"), texts("CITY", "a", "a")), ErrInvalid, "two columns"},
		{table(twice, texts("new", "a", "a"), texts("age", "a", "a")), ErrConflict, "is a number attribute"},
		{table(twice, Column{Name: "city", Kind: TextAttribute, TextIndexes: []uint32{0, 0}}), ErrInvalid, "no text number 0"},
		{table(twice, Column{Name: "n", Kind: Event}), ErrInvalid, "kind number"},
		{table(twice, make([]Column, MaxColumns+1)...), ErrInvalid, "2000 columns"},
		{table(every(1, 1), Column{Name: "home", Kind: LocationAttribute, Points: []value.Point{{Lon: 181}}}), ErrInvalid, "longitude 181"},
		{events(EventRows{IDs: twice, Events: []string{"e"}}), ErrInvalid, "needs one time"},
		{events(visits(twice, "2020-01-01"), visits(twice, "never")), ErrInvalid, "time form"},
		{events(EventRows{Events: []string{"vip"}}), ErrConflict, "is a tag, not an event"},
		{func(ctx context.Context, im *Import) error {
			return im.AddPairs(ctx, twice, []string{"t"}, []uint32{0, 1})
		}, ErrInvalid, "one of the 1 tags"},
		{func(ctx context.Context, im *Import) error { return im.AddRedis(ctx, "t", 1<<29, []byte{1}) }, ErrInvalid, "512 MiB"},
		{func(ctx context.Context, im *Import) error { return im.AddRoaring(ctx, "t", []byte("text")) }, ErrInvalid, "not a roaring bitmap"},
	} {
		wantError(t, load(t, db, CommitOptions{}, c.stage), c.kind, c.message)
	}
}

func TestWritesDuringAnImportSurviveIt(t *testing.T) {
	dir := t.TempDir()
	db := openIn(t, dir, 0)
	im, staged := db.NewImport(), IDs{Texts: []string{"staged"}}
	must(t, im.Add(t.Context(), staged, "t"))
	must(t, im.AddTable(t.Context(), staged, []Column{{Name: "city", Kind: TextAttribute, Texts: []string{"Bonn"}}}, nil))
	must(t, im.AddEvents(t.Context(), visits(staged, "2020-01-01")))
	write(t, db, tagged("t", "written"), given("written", "city", "Ulm"), did("written", "visit", "2020-01-01"))
	wantIDs(t, db, "all()", "written")
	commit(t, im, CommitOptions{Append: true})
	write(t, db, tagged("t", "later"))
	halt(t, db)

	db = openIn(t, dir, 0)
	wantIDs(t, db, "t", "staged written later")
	wantIDs(t, db, "visit AND city IN ('Bonn', 'Ulm')", "staged written")
	wantIDs(t, db, "city = 'Ulm'", "written")
}

func TestAnImportNoticesANewTimeZone(t *testing.T) {
	db := openWith(t)
	im := db.NewImport()
	must(t, im.AddEvents(t.Context(), visits(every(1, 1), "2020-01-01T23:00Z")))
	write(t, db, SetTimeZone{"Asia/Tokyo"})
	_, err := im.Commit(t.Context(), CommitOptions{})
	wantError(t, err, ErrConflict, "time zone was changed")
}

func TestACommittedImportNoLongerTouchesItsData(t *testing.T) {
	// Enough pages of texts that the dictionary's list of them has room to spare.
	column := func(prefix string, n int) []Column {
		c := Column{Name: "email", Kind: TextAttribute}
		for i := range n {
			c.Texts = append(c.Texts, fmt.Sprint(prefix, i))
		}
		return []Column{c}
	}
	db := openWith(t)
	im := db.NewImport()
	must(t, im.AddTable(t.Context(), every(1, 768), column("a", 768), nil))
	commit(t, im, CommitOptions{})
	must(t, load(t, db, CommitOptions{}, table(every(1, 256), column("b", 256)...)))
	wantError(t, im.AddTable(t.Context(), every(1, 256), column("c", 256), nil), ErrInvalid, "the import is over")
	wantCount(t, db.Current(), "email LIKE 'b%'", 256)
}

func TestRedisBytesComeBackTheSame(t *testing.T) {
	// What SETBIT gives for these IDs.
	const ids = "0 7 9 65535 65536 1048577"
	data := make([]byte, 1<<17+1)
	data[0], data[1], data[8191], data[8192], data[1<<17] = 0x81, 0x40, 0x01, 0x80, 0x40
	db := openWith(t, tagged("text", "a7"))
	im := db.NewImport()
	for at := 0; at < len(data); at += 5000 {
		must(t, im.AddRedis(t.Context(), "t", uint32(at), data[at:min(len(data), at+5000)]))
	}
	must(t, im.AddRedis(t.Context(), "last", 1<<29-1, []byte{1}))
	commit(t, im, CommitOptions{})
	wantIDs(t, db, "t", ids)
	wantIDs(t, db, "last", "4294967295")

	var out bytes.Buffer
	wantError(t, segmentOf(t, db.Current(), "t OR text").WriteRedis(t.Context(), &out), ErrTextIDs, `"a7"`)
	if must(t, segmentOf(t, db.Current(), "t").WriteRedis(t.Context(), &out)); !bytes.Equal(out.Bytes(), data) {
		t.Errorf("%d bytes came back, which differ from the %d that went in", out.Len(), len(data))
	}
}
