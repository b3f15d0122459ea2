package server_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"google.golang.org/grpc/codes"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
)

func (f *fixture) exportMessages(request *throngv1.ExportRequest) (messages []*throngv1.ExportResponse) {
	f.t.Helper()
	stream, err := f.Export(f.t.Context(), request)
	check(f.t, err)
	for {
		message, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return messages
		}
		check(f.t, err)
		messages = append(messages, message)
	}
}

func (f *fixture) confirm(version uint64) error {
	_, err := f.ConfirmChanges(f.t.Context(), &throngv1.ConfirmChangesRequest{Feed: "feed", Version: version})
	return err
}

func TestOnlyTheLatestDeltaIsConfirmed(t *testing.T) {
	f := start(t)
	f.write(add("t", "1"))
	refused(t, f.confirm(1), codes.NotFound, server.ReasonUnknownName)
	request := &throngv1.ExportRequest{Expression: "t", Changes: &throngv1.Changes{Feed: "feed"}}
	first, second := f.exportMessages(request)[0], f.exportMessages(request)[0]
	equal(t, second.GetIds().GetTexts(), "1")
	refused(t, f.confirm(first.GetVersion()), codes.Aborted, server.ReasonSuperseded)
	check(t, f.confirm(second.GetVersion()))
	check(t, f.confirm(second.GetVersion()))
	equal(t, f.exportMessages(request)[0].GetIds().GetTexts())
}

// A receiver gets any share of each delta, and confirms only whole ones.
func TestDeltasReplayToTheSegment(t *testing.T) {
	for _, audience := range []*throngv1.Audience{nil, {Platform: throngv1.Platform_PLATFORM_TIKTOK, Email: "email"}} {
		f, random := start(t), rand.New(rand.NewPCG(7, 8))
		f.write(add("t"))
		members, emails, holds := map[string]bool{}, map[string]string{}, map[string]bool{}
		for round := range 150 {
			var changes []engine.Change
			if round > 0 && random.IntN(25) == 0 {
				changes = append(changes, engine.Drop{Name: "email"})
				clear(emails)
			}
			for range 1 + random.IntN(3) {
				id := []string{"", "u"}[random.IntN(2)] + strconv.Itoa(random.IntN(4))
				if members[id] = random.IntN(2) == 0; members[id] {
					changes = append(changes, engine.Add{Tag: "t", IDs: []string{id}})
				} else {
					changes = append(changes, engine.Remove{Tag: "t", IDs: []string{id}})
				}
				if len(emails) == 0 || random.IntN(3) == 0 {
					emails[id] = []string{"", "a@x.org", "b@x.org", "c@x.org", "d@x.org"}[random.IntN(5)]
					changes = append(changes, engine.Set{ID: id, Attribute: "email", Value: emails[id], Create: true})
				}
			}
			_, err := f.db.Write(t.Context(), changes...)
			check(t, err)
			want := map[string]bool{}
			for id, in := range members {
				if in && audience == nil {
					want[id] = true
				} else if in && emails[id] != "" {
					want[fmt.Sprintf("%x", sha256.Sum256([]byte(emails[id])))] = true
				}
			}

			share := []float64{0, 0.5, 1, 1}[random.IntN(4)]
			messages := f.exportMessages(&throngv1.ExportRequest{
				Expression: "t", Audience: audience, Changes: &throngv1.Changes{Feed: "feed", Reset_: random.IntN(20) == 0},
			})
			for _, m := range messages {
				keys := m.GetIds().GetTexts()
				if audience != nil {
					keys = m.GetColumns()[0].GetValues()
				}
				for _, key := range keys {
					if entered := m.GetMovement() == throngv1.Movement_MOVEMENT_ENTERED; entered != want[key] {
						t.Fatalf("round %d: %s is sent as %v", round, key, m.GetMovement())
					} else if random.Float64() < share {
						holds[key] = entered
					}
				}
			}
			if share < 1 {
				continue
			}
			maps.DeleteFunc(holds, func(_ string, held bool) bool { return !held })
			equal(t, slices.Sorted(maps.Keys(holds)), slices.Sorted(maps.Keys(want))...)
			if random.IntN(2) == 0 {
				check(t, f.confirm(messages[0].GetVersion()))
			}
		}
	}
}
