package engine

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/keys"
)

func update(t testing.TB, db *DB, change func(*keys.Tx)) {
	t.Helper()
	must(t, db.UpdateKeys(change))
}

// dumpKeys spells all that keys bear on.
func dumpKeys(t *testing.T, db *DB) (lines []string) {
	must(t, db.ViewKeys(func(tx *keys.Tx) {
		tx.Scan(0, 1<<30, func(name []byte, kind keys.Kind) {
			k := tx.Key(name)
			line := fmt.Sprintf("%s %d %d %x", name, kind, k.Expiry(), k.AppendBytes(nil, 0, k.Len()))
			for member, score := range k.After(0) {
				line += fmt.Sprintf(" %s=%v", member, score)
			}
			lines = append(lines, line)
		})
	}))
	for _, expression := range []string{"all()", "any('tag:*')", "day ON 2026-01-01", "day", "position IS NOT NULL"} {
		page, err := db.Page(t.Context(), Query{Expression: expression}, 1<<20, "")
		lines = append(lines, fmt.Sprint(expression, page.IDs, err))
	}
	return lines
}

func changeAKey(r *rand.Rand, tx *keys.Tx) {
	pick := func() *keys.Key {
		names := []string{"a", "b", "tag:a", "tag:b", "d20260101", "d20260102", "geo"}
		return tx.Key([]byte(names[r.IntN(len(names))]))
	}
	k, other, size := pick(), pick(), []int{4, 1100, 9000}[r.IntN(3)]
	switch n := r.IntN(20); {
	case n == 0:
		k.Delete()
	case n == 1 && k.Exists() && k != other:
		k.MoveTo(other)
	case n == 2 && k.Exists():
		k.Expire(tx.Now() + r.Int64N(3000))
	case n == 3:
		k.Set(append(make([]byte, size), byte(n)), 0, r.IntN(4) == 0)
	case n == 4:
		tx.Len()
	case k.Kind() == keys.Places && n < 10:
		k.Remove(fmt.Append(nil, "m", r.IntN(5)))
	case k.Kind() == keys.Places || !k.Exists() && n > 16:
		k.Place(fmt.Append(nil, "m", r.IntN(5)), float64(r.Int64N(1<<52)))
	case n < 8 && other.Kind() != keys.Places:
		k.Combine(keys.Op(r.IntN(int(keys.Not))), []*keys.Key{k, other})
	case n == 8:
		k.Combine(keys.Not, []*keys.Key{k})
	case n == 9:
		k.Write(r.Uint64N(2000), bytes.Repeat([]byte{0x11}, size/4), keys.Bitwise)
	default:
		k.SetBit(r.Uint64N(uint64(size)*8), r.IntN(3) > 0)
	}
}

func TestKeysSurviveCrashesAndRestarts(t *testing.T) {
	t.Parallel()
	r, now := rand.New(rand.NewPCG(1, 0)), fixtureClock()
	dir := t.TempDir()
	for round := range 12 {
		at := now.Add(time.Duration(round) * time.Second)
		open := func(at time.Time) *DB {
			db, err := Open(dir, Options{Create: true, now: func() time.Time { return at }})
			must(t, err)
			return db
		}
		db := open(at)
		for i := range 15 {
			update(t, db, func(tx *keys.Tx) {
				if round+i == 0 {
					adoptEveryKind(t, tx)
				}
				for range r.IntN(30) {
					changeAKey(r, tx)
				}
			})
		}
		want := dumpKeys(t, db)
		if round%3 == 2 {
			must(t, db.Close())
		} else {
			halt(t, db)
		}
		db = open(at)
		if got := dumpKeys(t, db); !slices.Equal(got, want) {
			t.Fatalf("round %d: the keys are %.100q, want %.100q", round, got, want)
		}
		wantSound(t, db)
		halt(t, db)
	}
}

func adoptEveryKind(t testing.TB, tx *keys.Tx) {
	for _, a := range []keys.Adoption{{Pattern: "d{YYYYMMDD}", Kind: Event, Name: "day"}, {Pattern: "geo", Kind: LocationAttribute, Name: "position"}} {
		if _, err := tx.Adopt(a); err != nil {
			t.Error(err)
		}
	}
}

func TestACheckpointStoresOnlyTheKeysThatChanged(t *testing.T) {
	t.Parallel()
	db := openWith(t)
	update(t, db, func(tx *keys.Tx) {
		for i := range 50_000 {
			tx.Key(fmt.Append(nil, i)).Set(make([]byte, 50), 0, keys.Bitwise)
		}
	})
	must(t, db.checkpoints.save(db.Current()))
	before := db.checkpoints.pool.LastID()
	update(t, db, func(tx *keys.Tx) { tx.Key([]byte("7")).SetBit(1, true) })
	must(t, db.checkpoints.save(db.Current()))
	if n := db.checkpoints.pool.LastID() - before; n != 1 {
		t.Errorf("one change stored %d objects", n)
	}
}

func TestAnOldVersionReadsPagesThatWereReplaced(t *testing.T) {
	t.Parallel()
	db := openWith(t)
	fill := func(value string) *Version {
		update(t, db, func(tx *keys.Tx) {
			for i := range 1000 {
				tx.Key(fmt.Append(nil, i)).Set([]byte(value), 0, keys.Bitwise)
			}
		})
		must(t, db.checkpoints.save(db.Current()))
		return db.Current()
	}
	old := fill("old")
	fill("new")
	for i := range 1000 {
		if got := old.catalog.Keys.Find(fmt.Append(nil, i)).Inline; string(got) != "old" {
			t.Fatalf("key %d was %q", i, got)
		}
	}
}

// writeEveryKey has each effect that the log can hold, and leaves each form of value.
func writeEveryKey(t testing.TB, db *DB, prefix string) {
	update(t, db, func(tx *keys.Tx) {
		key := func(name string) *keys.Key { return tx.Key([]byte(prefix + name)) }
		key("moved").Set([]byte("ab"), 0, keys.Opaque)
		key("moved").MoveTo(key("short"))
		key("short").Write(2, []byte("c"), keys.Bitwise)
		key("short").Expire(fixtureClock().Add(time.Hour).UnixMilli())
		key("long").SetBit(80_000, true)
		key("long").SetBit(90_000, false)
		key("gone").SetBit(1, true)
		key("gone").Delete()
		key("places").Place([]byte("m"), 5)
		tx.Key([]byte("tag:"+prefix)).Combine(keys.Not, []*keys.Key{key("long")})
		if _, err := tx.Adopt(keys.Adoption{Pattern: prefix + "x*", Kind: Tag}); err != nil {
			t.Error(err)
		}
	})
}

func wantEveryKey(t *testing.T, db *DB, prefix string) {
	must(t, db.ViewKeys(func(tx *keys.Tx) {
		key := func(name string) *keys.Key { return tx.Key([]byte(prefix + name)) }
		score, _ := key("places").Score([]byte("m"))
		got := fmt.Sprintf("%s %v %v %v %v %v %v", key("short").AppendBytes(nil, 0, 3), key("short").Expiry()-tx.Now(), key("long").Len(),
			key("gone").Exists(), score, tx.Key([]byte("tag:"+prefix)).Count(), strings.Contains(fmt.Sprint(tx.Adoptions()), prefix))
		if want := "abc 3600000 11251 false 5 90007 true"; got != want {
			t.Errorf("the %s keys are %s, want %s", prefix, got, want)
		}
	}))
}

func TestKeysKeepErasedUsersOut(t *testing.T) {
	t.Parallel()
	db := openWith(t)
	_, err := db.applier.submit(t.Context(), &job{apply: func(c *catalog.Catalog) error {
		c.Erased = c.Erased.With([]string{"1", "ann"})
		return nil
	}})
	must(t, err)
	update(t, db, func(tx *keys.Tx) {
		key := func(name string) *keys.Key { return tx.Key([]byte(name)) }
		key("plain").Set([]byte{0x60}, 0, keys.Bitwise)
		key("d20260101").Set([]byte{0x60}, 0, keys.Bitwise)
		key("geo").Place([]byte("ann"), 1)
		key("geo").Place([]byte("2"), 1)
		adoptEveryKind(t, tx)
		key("geo").Place([]byte("1"), 1)
		key("tag:bit").SetBit(1, true)
		key("tag:bit").SetBit(2, true)
		key("tag:set").Set([]byte{0x60}, 0, keys.Bitwise)
		key("tag:written").Write(0, []byte{0x60}, keys.Bitwise)
		key("tag:long").Write(0, append([]byte{0x60}, make([]byte, 2000)...), keys.Bitwise)
		key("tag:combined").Combine(keys.Or, []*keys.Key{key("plain")})
		key("plain").MoveTo(key("tag:moved"))
		tx.Scan(0, 100, func(name []byte, _ keys.Kind) {
			if k := tx.Key(name); k.Count()+uint64(k.Members()) != 1 {
				t.Errorf("%s holds an erased user, or lacks the other", name)
			}
		})
	})
	wantIDs(t, db, "all()", "2")
	wantSound(t, db)
}

// Scans and checkpoints merge the changes that wait, while the writer adds to them.
func TestKeysAreReadAndStoredWhileOthersAreWritten(t *testing.T) {
	const rounds, perRound = 60, 500
	dir := t.TempDir()
	db := openIn(t, dir, 0)
	count := func(tx *keys.Tx) (n int) {
		tx.Scan(0, 1<<30, func([]byte, keys.Kind) { n++ })
		return n
	}
	var readers sync.WaitGroup
	for round := range rounds {
		update(t, db, func(tx *keys.Tx) {
			for i := range perRound {
				tx.Key(fmt.Append(nil, round*perRound+i)).Set([]byte("value"), 0, keys.Bitwise)
			}
		})
		if v := db.Current(); round%10 == 5 {
			readers.Go(func() { must(t, db.checkpoints.save(v)) })
		} else if round%10 == 7 {
			readers.Go(func() {
				keys.View(v.catalog, db.executor, 0, func(tx *keys.Tx) {
					if got, want := count(tx), (round+1)*perRound; got != want || tx.Len() != want {
						t.Errorf("a scan finds %d of %d keys, want %d", got, tx.Len(), want)
					}
				})
			})
		}
	}
	readers.Wait()
	halt(t, db)
	must(t, openIn(t, dir, 0).ViewKeys(func(tx *keys.Tx) {
		if got := count(tx); got != rounds*perRound {
			t.Errorf("%d keys are left", got)
		}
	}))
}
