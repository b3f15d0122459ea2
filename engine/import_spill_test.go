package engine

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/throngdb/throng/engine/value"
)

// A tiny budget makes every part of an import spill, and larger ones let batches
// wait in the backlog while other writes take text IDs.
func TestTheBudgetChangesNoImport(t *testing.T) {
	for _, memory := range []int64{64 << 10, 2 << 20, 0} {
		dir := t.TempDir()
		db, random := openIn(t, dir, memory), rand.New(rand.NewPCG(1, 2))
		tags, mail, visited := map[string]map[string]bool{}, map[string]string{}, map[string]int{}
		for round := range 2 {
			im := db.NewImport()
			for batch := range 12 {
				const rows = 1000
				ids, texts, names, indexes := IDs{}, make([]string, rows), make([]string, 200), make([]uint32, rows)
				for i := range names {
					names[i] = fmt.Sprint("t", i)
				}
				for row := range rows {
					id := fmt.Sprint([]string{"", "u"}[random.IntN(2)], random.IntN(8000)*997)
					if indexes[row] = uint32(random.IntN(2) * random.IntN(len(names))); random.IntN(10) > 0 {
						texts[row] = fmt.Sprint(random.IntN(9000), "@example.com")
					}
					if tags[names[indexes[row]]] == nil {
						tags[names[indexes[row]]] = map[string]bool{}
					}
					ids.Texts, tags[names[indexes[row]]][id], mail[id] = append(ids.Texts, id), true, texts[row]
					visited[id]++
				}
				must(t, im.AddPairs(t.Context(), ids, names, indexes))
				must(t, im.AddTable(t.Context(), ids, []Column{{Name: "mail", Kind: TextAttribute, Texts: texts}}, nil))
				must(t, im.AddEvents(t.Context(), EventRows{
					IDs: ids, Events: []string{"visit"}, Times: slices.Repeat([]value.Time{timeOf("2020-01-01")}, rows),
				}))
				clear(ids.Texts)
				clear(texts)
				clear(indexes)
				write(t, db, tagged("meanwhile", fmt.Sprint("u", 997*(12*round+batch))))
			}
			commit(t, im, CommitOptions{Keep: KeepLast, Append: true})
		}
		must(t, db.Close())

		db = openIn(t, dir, memory)
		wantCount(t, db.Current(), "meanwhile", 24)
		for _, name := range []string{"t0", "t1", "t100", "t199"} {
			if got := valuesOf(t, db, name); !maps.EqualFunc(got, tags[name], func(string, bool) bool { return true }) {
				t.Errorf("within %d bytes, %s has %d users, not the %d staged", memory, name, len(got), len(tags[name]))
			}
		}
		if !maps.Equal(valuesOf(t, db, "visit"), mail) {
			t.Errorf("within %d bytes, the addresses are not the last ones staged", memory)
		}
		for times := 1; times < 4; times++ {
			others := func(n int) bool { return n != times }
			wantCount(t, db.Current(), "count(visit) = "+strconv.Itoa(times), uint64(len(slices.DeleteFunc(slices.Collect(maps.Values(visited)), others))))
		}
	}
}

// valuesOf returns each member's value of the attribute mail.
func valuesOf(t *testing.T, db *DB, expression string) map[string]string {
	selection, err := segmentOf(t, db.Current(), expression).Select("mail")
	must(t, err)
	values := map[string]string{}
	must(t, selection.EachRows(t.Context(), func(rows Rows) error {
		for i, id := range rows.Strings() {
			values[id] = rows.Values[0][i]
		}
		return nil
	}))
	return values
}

func TestCompactListsAreTheSameIDs(t *testing.T) {
	db, ids := openWith(t), every(3, 500_000) // over a message's worth of crowded blocks
	for _, first := range []uint32{3 << 20, 4 << 20, 1<<32 - 1<<16} {
		ids.Integers = append(ids.Integers, first-70_000)
		for i := range uint32(1 << 15) {
			ids.Integers = append(ids.Integers, first+2*i+1)
		}
	}
	for i := range 5000 {
		ids.Texts = append(ids.Texts, fmt.Sprint("u", i))
	}
	im := db.NewImport()
	must(t, im.Add(t.Context(), ids, "t"))
	commit(t, im, CommitOptions{})
	var got IDs
	must(t, segmentOf(t, db.Current(), "t").EachCompact(t.Context(), func(more IDs) error {
		got.Integers, got.Texts = append(got.Integers, more.Integers...), append(got.Texts, more.Texts...)
		return nil
	}, func(bits Bits) error {
		for i := range uint32(8 * len(bits.Data)) {
			if bits.Data[i/8]&(0x80>>(i%8)) != 0 {
				got.Integers = append(got.Integers, bits.First+i)
			}
		}
		return nil
	}))
	if !slices.Equal(got.Integers, ids.Integers) || !slices.Equal(got.Texts, ids.Texts) {
		t.Errorf("got %d IDs that are not the %d imported, in order", got.Len(), ids.Len())
	}
}
