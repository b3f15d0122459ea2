package engine

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/throngdb/throng/engine/keys"
	"github.com/throngdb/throng/store/simdisk"
)

func erase(t testing.TB, db *DB, ids ...string) Erased {
	t.Helper()
	done, err := db.Erase(t.Context(), ids)
	must(t, err)
	return done
}

func unerase(t testing.TB, db *DB, ids ...string) {
	t.Helper()
	_, err := db.Unerase(t.Context(), ids)
	must(t, err)
}

// offerChanges returns a delta as +entered and -exited: IDs, or tracked values.
func offerChanges(t testing.TB, db *DB, q FeedQuery) (rows string, version uint64) {
	t.Helper()
	delta, err := db.Changes(t.Context(), q)
	must(t, err)
	var all []string
	note := func(sign string, s *Selection) {
		must(t, s.EachRows(t.Context(), func(rows Rows) error {
			for _, text := range append(rows.Values, rows.Strings())[0] {
				all = append(all, sign+text)
			}
			return nil
		}))
	}
	note("+", delta.Entered)
	for _, exit := range delta.Exits {
		note("-", exit.Selection)
	}
	return strings.Join(all, " "), delta.Version
}

func exportChanges(t testing.TB, db *DB, q FeedQuery) string {
	t.Helper()
	rows, version := offerChanges(t, db, q)
	must(t, db.ConfirmChanges(t.Context(), q.Feed, version))
	return rows
}

func wantChanges(t testing.TB, db *DB, q FeedQuery, want string) {
	t.Helper()
	if got := exportChanges(t, db, q); got != want {
		t.Errorf("the feed %s sends %q, want %q", q.Feed, got, want)
	}
}

func TestAnErasureReportsEachKindOfIDAndWorksOnAFullDisk(t *testing.T) {
	disk := simdisk.New()
	db := openOn(t, disk, Options{})
	write(t, db, tagged("a", "1", "2", "ann", "bob"), given("ann", "age", "41"), did("1", "buy", "2026-01-01"))
	erase(t, db, "2")
	disk.SetFree(1 << 20)
	done := erase(t, db, "ann", "1", "ann", "2", "typo")
	if done.Users != 2 || done.Before != 1 || !slices.Equal(done.Unknown, []string{"typo"}) || done.Version != db.Current().Number() {
		t.Errorf("the erasure reports %+v", done)
	}
	must(t, db.Purge(t.Context()))
	wantIDs(t, db, "all()", "bob")
	wantIDs(t, db, "buy OR age IS NOT NULL OR NOT a", "")
	_, err := db.Erase(t.Context(), []string{"bob", ""})
	wantError(t, err, ErrInvalid, "is empty")
	wantIDs(t, db, "a", "bob")
	wantSound(t, db)
}

func TestWritesSkipErasedUsersUntilTheyAreLetBack(t *testing.T) {
	disk := simdisk.New()
	db := openOn(t, disk, Options{})
	erase(t, db, "7", "ann")
	changes := []Change{tagged("a", "7", "8", "ann"), given("ann", "plan", "gold"), Set{ID: "8", Attribute: "plan", Value: "free"},
		did("7", "buy", "2026-01-01"), Save{"s", "users(7, 8) AND NOT buy"}}
	for range 2 {
		if done, err := db.Apply(t.Context(), Once{Key: "k"}, changes...); err != nil || done.Erased != 5 {
			t.Errorf("the write reports %+v, %v", done, err)
		}
		halt(t, db)
		db = openOn(t, disk, Options{})
		wantIDs(t, db, "all()", "8")
		wantIDs(t, db, "@s AND plan = 'free'", "8")
	}
	unerase(t, db, "7", "ann")
	write(t, db, changes...)
	wantIDs(t, db, "buy OR plan = 'gold'", "7 ann")
	wantSound(t, db)
}

// stageEverything gives two integer and two text users rows of every kind.
func stageEverything(t *testing.T, im *Import) (rowsOf7AndAnn uint64) {
	ids := IDs{[]uint32{7, 8}, []string{"ann", "bob"}}
	portable, err := roaring.BitmapOf(7, 8).ToBytes()
	must(t, err)
	must(t, im.Add(t.Context(), ids, "list"))
	must(t, im.AddPairs(t.Context(), ids, []string{"odd", "even"}, []uint32{0, 1, 0, 1}))
	must(t, im.AddRoaring(t.Context(), "roaring", portable))
	must(t, im.AddRedis(t.Context(), "redis", 0, []byte{1, 0x80}))
	must(t, im.AddTable(t.Context(), ids, []Column{{Name: "word", Kind: TextAttribute, Texts: []string{"seven", "eight", "a", "b"}}}, nil))
	must(t, im.AddEvents(t.Context(), visits(ids, "2026-01-01")))
	return 10
}

func TestImportsSkipErasedUsersEvenIfBegunBefore(t *testing.T) {
	for _, late := range []bool{false, true} {
		db := openWith(t, tagged("old", "7", "ann"))
		im := db.NewImport()
		if !late {
			erase(t, db, "7", "ann")
		}
		want := stageEverything(t, im)
		erase(t, db, "7", "ann")
		done, err := im.Commit(t.Context(), CommitOptions{})
		if err != nil || done.Erased != want || done.NewUsers != 2 {
			t.Errorf("late=%v: the import reports %+v, %v", late, done, err)
		}
		wantIDs(t, db, "all()", "8 bob")
		wantIDs(t, db, "list AND even AND visit AND (roaring AND redis AND word = 'eight' OR word = 'b')", "8 bob")
		if c := db.Current().catalog; c.Names.Exact("word").Attribute.Texts.Live() != 2 || c.IDs.Live() != 1 {
			t.Errorf("late=%v: their texts are in a dictionary", late)
		}
		wantSound(t, db)
	}
}

func TestAFileIsKnownAgainAfterOneOfItsUsersIsErased(t *testing.T) {
	db, rows := openWith(t), events(visits(IDs{[]uint32{7, 8}, []string{"ann", "bob"}}, "2026-01-01"))
	must(t, load(t, db, CommitOptions{}, rows))
	erase(t, db, "7", "ann")
	wantError(t, load(t, db, CommitOptions{Append: true}, rows), ErrLoadedBefore, "")
}

func TestSavedSegmentsLoseTheUserButKeepTheirMeaning(t *testing.T) {
	db := openWith(t, given("ann", "email", "Ann@example.com"), given("ann", "plan", "gold"), given("ann", "phone", "+49 30 1234567"),
		given("bob", "email", "bob@example.com"), given("bob", "plan", "free"), given("bob", "age", "17"), tagged("a", "17"))
	cases := [][2]string{
		{"users('ann', 'bob', 17) or  a", "users('bob') OR a"},
		{"atleast(1, NOT users('ann'), a)", "atleast(1, NOT NOT all(), a)"},
		{"email IN ('ann@example.com', 'bob@example.com')", "email IN ('bob@example.com')"},
		{"email != 'ANN@example.com' OR phone = '+49 30 1234567'", "email IS NOT NULL OR NOT all()"},
		{"plan  = 'gold'", "plan  = 'gold'"},
		{"age = 17", "age = 17"},
	}
	for i, c := range cases {
		write(t, db, Save{fmt.Sprint("s", i), c[0]})
	}
	if done := erase(t, db, "ann", "17"); fmt.Sprint(done.Rewritten, done.Quoting) != "[s0 s1 s2 s3] [s4]" {
		t.Errorf("the erasure reports %+v", done)
	}
	for i, saved := range slices.Collect(db.Current().SavedSegments("")) {
		if saved.Expression != cases[i][1] {
			t.Errorf("%s became %s, want %s", cases[i][0], saved.Expression, cases[i][1])
		}
	}
}

func TestEachFeedSendsOneLastExit(t *testing.T) {
	db := openWith(t, tagged("vip", "7", "ann", "bob", "cy"), given("ann", "email", "old@x"), given("bob", "email", "b@x"), given("dee", "email", "d@x"))
	byID := FeedQuery{Expression: "vip OR users('ann')", Feed: "crm"}
	byAddress := FeedQuery{Expression: "vip AND email IS NOT NULL", Feed: "ads", Tracked: []string{"email"}}
	wantChanges(t, db, byID, "+7 +ann +bob +cy")
	wantChanges(t, db, byAddress, "+old@x +b@x")
	write(t, db, given("ann", "email", "new@x"))
	offerChanges(t, db, byAddress) // which may or may not arrive
	if done := erase(t, db, "7", "ann", "cy", "dee"); fmt.Sprint(done.Feeds) != "[ads crm]" {
		t.Errorf("the erasure reports %+v", done)
	}
	unerase(t, db, "cy")
	write(t, db, tagged("vip", "cy"))
	wantSound(t, db)
	offerChanges(t, db, byID)
	wantChanges(t, db, byID, "+cy -7 -ann")
	wantChanges(t, db, byAddress, "-old@x -new@x")
	again := byID
	again.Again = true
	wantChanges(t, db, again, "+cy -7 -ann")
	wantChanges(t, db, byID, "")
	wantChanges(t, db, byAddress, "")
	for e := range db.Current().catalog.Feeds.After("") {
		if len(e.Feed.Farewells()) > 0 {
			t.Errorf("%s still keeps an erased user", e.Name)
		}
	}
}

func TestARestoreKeepsTheErasuresOfBothSides(t *testing.T) {
	from, to := openWith(t, tagged("a", "1", "2", "3", "ann", "bob", "cy"), Save{"s", "users('bob', 3)"}), openWith(t, tagged("b", "1"))
	erase(t, from, "1", "ann")
	erase(t, to, "2", "bob")
	for range 2 {
		restoreInto(t, to, backupOf(t, from))
		write(t, to, tagged("a", "1", "2", "ann", "bob"))
		wantIDs(t, to, "all()", "3 cy")
		wantSound(t, to)
	}
	if file := backupOf(t, to); bytes.Contains(file, []byte("bob")) {
		t.Error("a backup still holds the erased ID")
	}
	unerase(t, to, "ann", "bob")
	write(t, to, tagged("a", "ann", "bob"))
	wantIDs(t, to, "a", "3 cy ann bob")
}

func TestAdoptedKeysLoseTheUser(t *testing.T) {
	db := openWith(t)
	must(t, db.UpdateKeys(func(tx *keys.Tx) {
		for _, a := range []keys.Adoption{{Pattern: "seen:{YYYYMMDD}", Kind: Event, Name: "seen"}, {Pattern: "places", Kind: LocationAttribute, Name: "home"}} {
			if _, err := tx.Adopt(a); err != nil {
				t.Error(err)
			}
		}
		for _, name := range []string{"seen:20260101", "tag:a", "plain"} {
			tx.Key([]byte(name)).SetBit(7, true)
			tx.Key([]byte(name)).SetBit(8, true)
		}
		tx.Key([]byte("places")).Place([]byte("ann"), 1)
		tx.Key([]byte("places")).Place([]byte("bob"), 2)
	}))
	erase(t, db, "7", "ann")
	must(t, db.ViewKeys(func(tx *keys.Tx) {
		count := func(name string) uint64 { return tx.Key([]byte(name)).Count() }
		if got := fmt.Sprint(count("seen:20260101"), count("tag:a"), count("plain"), tx.Key([]byte("places")).Members()); got != "1 1 2 1" {
			t.Errorf("the keys hold %s users", got)
		}
	}))
	wantIDs(t, db, "seen OR home IS NOT NULL", "8 bob")
	wantSound(t, db)
}
