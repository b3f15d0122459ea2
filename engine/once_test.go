package engine

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/store/simdisk"
)

// manualClock is a time, in Unix seconds, that only the test moves.
type manualClock struct{ atomic.Int64 }

func clockAt(text string) *manualClock {
	c := new(manualClock)
	c.Store(timeOf(text).Seconds)
	return c
}

func (c *manualClock) now() time.Time { return time.Unix(c.Load(), 0) }

func TestAKeyAppliesOnceWithinItsWindow(t *testing.T) {
	disk, clock := simdisk.New(), clockAt("2026-01-01")
	db := openOn(t, disk, Options{now: clock.now})
	send := func(wantVersion uint64) {
		t.Helper()
		version, err := db.WriteOnce(t.Context(), Once{Key: "k"}, did("1", "buy", "2026-01-01"), Save{"buyers", "buy"})
		if err != nil || version != wantVersion {
			t.Fatalf("got version %d (%v), want %d", version, err, wantVersion)
		}
	}
	_, err := db.WriteOnce(t.Context(), Once{Key: "k"}, Drop{"nothing"})
	wantError(t, err, ErrUnknownName, "")
	send(1)
	write(t, db, tagged("other"))
	send(1)
	_, err = db.WriteOnce(t.Context(), Once{Key: "k"}, did("2", "buy", "2026-01-01"))
	wantError(t, err, ErrKeyReused, "other content, at version 1")

	halt(t, db) // so that the key comes from the log
	db = openOn(t, disk, Options{now: clock.now})
	send(1)
	must(t, db.Close()) // and then from a checkpoint
	db = openOn(t, disk, Options{now: clock.now})
	clock.Add(catalog.ReceiptSeconds - 1)
	send(1)
	wantIDs(t, db, "count(buy) = 1", "1")

	clock.Add(1)
	send(3)
	halt(t, db)
	wantIDs(t, openOn(t, disk, Options{}), "count(buy) = 2", "1")
}

func TestARepeatedImportGetsTheFirstReply(t *testing.T) {
	db := openWith(t)
	send := func(content string) (Imported, error) {
		im := db.NewImport()
		must(t, im.AddEvents(t.Context(), visits(every(1, 3), "2026-01-01")))
		return im.Commit(t.Context(), CommitOptions{Once: Once{Key: "k", Content: []byte(content)}})
	}
	for range 2 {
		if done, err := send("x"); err != nil || done.Version != 1 || done.NewUsers != 3 || done.Events != 1 {
			t.Errorf("got %+v, %v", done, err)
		}
	}
	_, err := send("y")
	wantError(t, err, ErrKeyReused, "")
	wantCount(t, db.Current(), "count(visit) = 1", 3)
}

func TestReceiptsAreBounded(t *testing.T) {
	receipts := catalog.New().Receipts
	key := func(n uint64) string { return fmt.Sprintf("%07d", n) }
	for n := range uint64(catalog.MaxReceipts + 1) {
		receipts.Add(&catalog.Receipt{Key: key(n), Version: n})
	}
	if receipts.Find(key(0), 0) != nil || receipts.Find(key(1), 0) == nil {
		t.Error("it is not just the oldest that has gone")
	}
	receipts.Add(&catalog.Receipt{Key: "late", Time: catalog.ReceiptSeconds, Version: 1 << 30})
	if receipts.Find(key(catalog.MaxReceipts), 0) != nil {
		t.Error("a receipt outlasts its window")
	}
}
