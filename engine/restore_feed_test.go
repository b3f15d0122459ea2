package engine

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestAFeedGoesOnFromWhatItSentAfterTheBackup(t *testing.T) {
	db := openWith(t, tagged("vip", "1", "2", "ann"), tagged("other", "3"), given("ann", "email", "a@x"), given("2", "email", "2@x"))
	byID := FeedQuery{Expression: "vip", Feed: "crm"}
	byAddress := FeedQuery{Expression: "vip AND email IS NOT NULL", Feed: "ads", Tracked: []string{"email"}}
	wantChanges(t, db, byID, "+1 +2 +ann")
	backup := backupOf(t, db)
	write(t, db, Remove{"vip", []string{"1"}}, tagged("vip", "3", "bob", "cy"), given("cy", "email", "c@x"), given("ann", "email", "new@x"))
	wantChanges(t, db, byID, "+3 +bob +cy -1")
	wantChanges(t, db, byAddress, "+2@x +new@x +c@x")
	erase(t, db, "cy")
	restoreInto(t, db, backup)
	write(t, db, tagged("other", "dee")) // at the position that bob had
	wantSound(t, db)
	wantChanges(t, db, byID, "+1 -3 -cy -bob")
	wantChanges(t, db, byAddress, "+a@x -new@x -c@x")
}

func TestAStandbyTakesTheFeedsOfALaterBackup(t *testing.T) {
	primary, standby := openWith(t, tagged("vip", "1")), openWith(t)
	kept, dropped := FeedQuery{Expression: "vip", Feed: "kept"}, FeedQuery{Expression: "vip", Feed: "dropped"}
	exportChanges(t, primary, kept)
	exportChanges(t, primary, dropped)
	restoreInto(t, standby, backupOf(t, primary))
	write(t, primary, tagged("vip", "2"))
	exportChanges(t, primary, kept)
	must(t, primary.DropFeed(t.Context(), dropped.Feed))
	restoreInto(t, standby, backupOf(t, primary))
	wantChanges(t, standby, kept, "")
	wantChanges(t, standby, dropped, "+1 +2")
}

func TestAReceiverHoldsTheSegmentWhateverIsErasedAndRestored(t *testing.T) {
	ids := strings.Fields("1 2 3 ann bob cy dee eve")
	for seed := range uint64(10) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			rng, db, held := rand.New(rand.NewPCG(seed, 0)), openWith(t, tagged("vip", "1")), map[string]bool{}
			q, backups := FeedQuery{Expression: "vip", Feed: "crm"}, [][]byte{backupOf(t, db)}
			for range 50 {
				switch id := ids[rng.IntN(len(ids))]; rng.IntN(12) {
				case 0, 1, 2, 3:
					write(t, db, tagged("vip", id))
				case 4:
					write(t, db, Remove{"vip", []string{id}})
				case 5:
					erase(t, db, id)
				case 6:
					backups = append(backups, backupOf(t, db))
				case 7, 8:
					restoreInto(t, db, backups[rng.IntN(len(backups))])
					wantSound(t, db)
				default:
					rows, version := offerChanges(t, db, q)
					whole := rng.IntN(3) > 0
					for row := range strings.FieldsSeq(rows) {
						if whole || rng.IntN(2) == 0 {
							held[row[1:]] = row[0] == '+'
						}
					}
					if !whole {
						continue
					}
					must(t, db.ConfirmChanges(t.Context(), q.Feed, version))
					maps.DeleteFunc(held, func(_ string, in bool) bool { return !in })
					users := "users(0, '" + strings.Join(append(slices.Collect(maps.Keys(held)), "nobody"), "', '") + "')"
					wantIDs(t, db, "vip XOR "+users, "")
					if members, err := db.Count(t.Context(), "vip"); err != nil || int(members) != len(held) {
						t.Fatalf("the receiver holds %v, and the segment %d users: %v", held, members, err)
					}
				}
			}
		})
	}
}
