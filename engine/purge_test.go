package engine

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/throngdb/throng/engine/keys"
	"github.com/throngdb/throng/store/simdisk"
)

const (
	ann, annsAddress, annsOldAddress = "ann-7f3a91", "ann.archer@example.com", "ann.maiden@example.com"
	// The erased integer lies between two others in every set, so that an array of
	// the three is six bytes to search for.
	below, integer, above = 0x7123_4c19, 0x7123_9be7, 0x7123_d50b
)

var erasedIDs = []string{ann, strconv.Itoa(integer)}

// traces is each way in which they could be stored.
var traces = map[string][]byte{
	"the text ID": []byte(ann), "the address": []byte(annsAddress), "the old address": []byte(annsOldAddress),
	"the integer as text":  []byte(strconv.Itoa(integer)),
	"an array with it":     {0x19, 0x4c, 0xe7, 0x9b, 0x0b, 0xd5},
	"an edit that adds it": binary.AppendUvarint(nil, integer<<1|1), "an edit that removes it": binary.AppendUvarint(nil, integer<<1),
}

// tracesOn searches every file as it is, and every table decompressed.
func tracesOn(t *testing.T, disk *simdisk.Disk, sought map[string][]byte) map[string]string {
	t.Helper()
	files, err := disk.Contents("/db")
	must(t, err)
	found := map[string]string{}
	for path, data := range files {
		for what, trace := range sought {
			if bytes.Contains(data, trace) {
				found[what] = path
			}
		}
	}
	return found
}

func wantNoTraces(t *testing.T, db *DB, disk *simdisk.Disk) {
	t.Helper()
	must(t, db.Purge(t.Context()))
	if found := tracesOn(t, disk, traces); len(found) > 0 {
		t.Errorf("the files still hold %v", found)
	}
	wantSound(t, db)
}

// amongMany is the two users among many, with an address for each.
func amongMany(n int) (IDs, []Column) {
	ids, addresses := IDs{[]uint32{below, integer, above}, []string{ann}}, []string{"a@example.com", "b@example.com", "c@example.com", annsAddress}
	for i := range n {
		ids.Texts, addresses = append(ids.Texts, fmt.Sprint("ann-", i)), append(addresses, fmt.Sprintf("ann.%d@example.com", i))
	}
	return ids, []Column{{Name: "email", Kind: TextAttribute, Texts: addresses}}
}

// spreadTraces puts them in logs, in tables, in live and dead objects and in overlays.
func spreadTraces(t *testing.T, db *DB) {
	ids, columns := amongMany(1000)
	write(t, db, given(ann, "email", annsOldAddress))
	im := db.NewImport()
	must(t, im.Add(t.Context(), ids, "a", "dropped", "left"))
	must(t, im.Add(t.Context(), every(7, 100_000), "a", "left", "joined"))
	must(t, im.AddTable(t.Context(), ids, columns, nil))
	must(t, im.AddEvents(t.Context(), visits(ids, "2026-01-01")))
	commit(t, im, CommitOptions{})
	must(t, db.UpdateKeys(func(tx *keys.Tx) {
		_, _ = tx.Adopt(keys.Adoption{Pattern: "places", Kind: LocationAttribute, Name: "home"}) // the query below needs it
		for i, id := range ids.Texts {
			tx.Key([]byte("places")).Place([]byte(id), float64(i))
		}
	}))
	wantCount(t, db.Current(), "home IS NOT NULL", 1001)
	write(t, db, Drop{"dropped"}, Remove{"left", erasedIDs}, tagged("joined", erasedIDs...),
		Save{"s", fmt.Sprintf("users('%s', %d) OR email = '%s'", ann, integer, annsAddress)})
	exportChanges(t, db, FeedQuery{Expression: "a", Feed: "crm"})
	exportChanges(t, db, FeedQuery{Expression: "@s", Feed: "ads", Tracked: []string{"email"}})
	must(t, db.store.Purge(t.Context(), nil)) // moves all that into tables
	for range 3 {                             // and this into logs that Pebble recycles
		write(t, db, tagged("a", slices.Repeat(erasedIDs, 40_000)...))
	}
}

func TestAPurgeLeavesNoStoredByteOfTheUser(t *testing.T) {
	disk := simdisk.New()
	db := openOn(t, disk, Options{})
	spreadTraces(t, db)
	if found := tracesOn(t, disk, traces); len(found) != len(traces) {
		t.Fatalf("before the erasure, the search finds only %v", found)
	}
	held, backup := db.Current(), backupOf(t, db)
	erase(t, db, erasedIDs...)
	wantNoTraces(t, db, disk)
	wantError(t, held.Backup(t.Context(), new(bytes.Buffer)), ErrExpired, "")

	write(t, db, tagged("a", erasedIDs...), given(ann, "email", annsAddress), did(ann, "visit", "2026-01-02"), Remove{"a", erasedIDs})
	ids, columns := amongMany(10)
	im := db.NewImport()
	must(t, im.AddTable(t.Context(), ids, columns, nil))
	commit(t, im, CommitOptions{})
	wantNoTraces(t, db, disk)

	_, err := db.Restore(t.Context(), bytes.NewReader(backup[:len(backup)-1]), true)
	wantError(t, err, ErrBadBackup, "")
	wantNoTraces(t, db, disk)
	restoreInto(t, db, backup)
	wantNoTraces(t, db, disk)
}

func TestAFarewellLeavesTheDiskWithItsFeed(t *testing.T) {
	disk := simdisk.New()
	db, q := openOn(t, disk, Options{}), FeedQuery{Expression: "a", Feed: "crm"}
	write(t, db, tagged("a", ann))
	exportChanges(t, db, q)
	erase(t, db, ann)
	must(t, db.Purge(t.Context()))
	var record []byte
	must(t, db.store.Records(func(name string, value []byte) error {
		if name == "fcrm" {
			record = slices.Clone(value)
		}
		return nil
	}))
	sealed := map[string][]byte{"the farewell": record[len(record)-16:]}
	for _, want := range []int{1, 0} {
		exportChanges(t, db, q)
		if must(t, db.Purge(t.Context())); len(tracesOn(t, disk, sealed)) != want {
			t.Errorf("the disk holds the farewell %d times, want %d", 1-want, want)
		}
	}
}

func TestAPurgeWaitsForAnImportThatHoldsTheUserOnDisk(t *testing.T) {
	for _, commits := range []bool{true, false} {
		disk := simdisk.New()
		db := openOn(t, disk, Options{Memory: 64 << 10})
		ids, columns := amongMany(3000)
		im := db.NewImport()
		must(t, im.Add(t.Context(), ids, "a"))
		must(t, im.AddTable(t.Context(), ids, columns, nil))
		erase(t, db, erasedIDs...)
		brief, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		if err := db.Purge(brief); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("while the import is open, the purge ends with %v", err)
		}
		if cancel(); commits {
			commit(t, im, CommitOptions{})
			wantCount(t, db.Current(), "a AND email LIKE '%@example.com'", 3002)
		}
		im.Close()
		wantNoTraces(t, db, disk)
	}
}

func TestAPurgeSurvivesPowerCuts(t *testing.T) {
	rng, full := rand.New(rand.NewPCG(*firstSeed, 0)), simdisk.New()
	db := openOn(t, full, Options{})
	spreadTraces(t, db)
	halt(t, db)
	for left := max(8, *cuts/20); left > 0; {
		disk := full.AfterPowerCut(rng)
		db := openOn(t, disk, Options{})
		disk.Arm(simdisk.PowerCut, rng.IntN(120))
		_, err := db.Erase(t.Context(), erasedIDs)
		_ = db.Close() // which purges until the cut
		if err != nil {
			continue
		}
		left, disk = left-1, disk.AfterPowerCut(rng)
		db = openOn(t, disk, Options{})
		wantNoTraces(t, db, disk)
		must(t, db.Close())
	}
}

func TestAnErasureRewritesOnlyTheExtentsThatHoldTheUser(t *testing.T) {
	db := openWith(t)
	im := db.NewImport()
	must(t, im.Add(t.Context(), every(3, 3_000_000), "has"))
	must(t, im.Add(t.Context(), every(2, 3_000_000), "lacks"))
	commit(t, im, CommitOptions{})
	before := db.checkpoints.pool.LastID()
	erase(t, db, "3")
	if made := db.checkpoints.pool.LastID() - before; made != 3 || before < 12 {
		t.Errorf("of %d objects %d were made anew, want one each for the tag, the known users and the marks", before, made)
	}
}
