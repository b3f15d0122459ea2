package server_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/engine/value"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// The client has gRPC's default limit, which the long values would pass.
func TestColumnsFollowTheirUsersAcrossMessages(t *testing.T) {
	f := start(t)
	var ids engine.IDs
	notes, numbers := engine.Column{Name: "note", Kind: engine.TextAttribute}, engine.Column{Name: "n", Kind: engine.NumberAttribute}
	var wantNumbers []string
	for i := range 40_000 {
		if i < 30_000 {
			ids.Integers = append(ids.Integers, uint32(i*7))
		} else {
			ids.Texts = append(ids.Texts, "u"+strconv.Itoa(i))
		}
		note, n := strconv.Itoa(i), value.Number{Mantissa: int64(i%3000 - 1500), Scale: int32(i % 3)}
		if i%100 == 0 {
			note += strings.Repeat("x", 60_000)
		}
		notes.Texts, numbers.Numbers, numbers.Missing = append(notes.Texts, note), append(numbers.Numbers, n), append(numbers.Missing, i%5 == 1)
		if wantNumbers = append(wantNumbers, n.String()); i%5 == 1 {
			wantNumbers[i] = ""
		}
	}
	staged := f.db.NewImport()
	check(t, staged.AddTable(t.Context(), ids, []engine.Column{notes, numbers}, nil))
	_, err := staged.Commit(t.Context(), engine.CommitOptions{})
	check(t, err)

	var gotIDs, gotNotes, gotNumbers []string
	for _, m := range f.exportMessages(&throngv1.ExportRequest{Expression: "all()", Columns: []string{"note", "n"}}) {
		gotIDs = append(gotIDs, m.GetIds().GetTexts()...)
		gotNotes, gotNumbers = append(gotNotes, m.GetColumns()[0].GetValues()...), append(gotNumbers, m.GetColumns()[1].GetValues()...)
	}
	equal(t, gotIDs, ids.Strings()...)
	equal(t, gotNumbers, wantNumbers...)
	if !slices.Equal(gotNotes, notes.Texts) {
		t.Error("the notes differ")
	}
}

func TestSample(t *testing.T) {
	const users, size = 20_000, 4000
	var ids []string
	for i := range users {
		ids = append(ids, []string{"", "u"}[i%2]+strconv.Itoa(i))
	}
	forward, backward := start(t), start(t)
	forward.write(add("t", ids...))
	slices.Reverse(ids)
	backward.write(add("t", ids...))
	sample := func(f *fixture, size uint64, seed string) (ids []string) {
		for _, m := range f.exportMessages(&throngv1.ExportRequest{Expression: "t", Sample: &throngv1.Sample{Size: size, Seed: seed}}) {
			ids = append(ids, m.GetIds().GetTexts()...)
		}
		slices.Sort(ids)
		return ids
	}
	for _, n := range []uint64{1, 2, size, users - 1, users, users + 1} {
		got := sample(forward, n, "a")
		equal(t, []int{len(got)}, min(int(n), users))
		equal(t, got, sample(backward, n, "a")...)
	}

	// Each tenth of the users gets its share, and so does another seed's sample.
	var tenths [10]int
	shared, other := 0, sample(forward, size, "b")
	for _, id := range sample(forward, size, "a") {
		n, err := strconv.Atoi(strings.TrimPrefix(id, "u"))
		check(t, err)
		tenths[n*10/users]++
		if _, found := slices.BinarySearch(other, id); found {
			shared++
		}
	}
	if slices.Min(tenths[:]) < 330 || slices.Max(tenths[:]) > 470 || shared < 700 || shared > 900 {
		t.Errorf("the tenths have %v, and two seeds share %d", tenths, shared)
	}
}
