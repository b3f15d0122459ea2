package engine

import (
	"bytes"
	"fmt"
	"maps"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/throngdb/throng/engine/internal/kernel"
)

// TestWholeChunksAgreeWithBigIntegers covers what the model's few users cannot:
// chunks with 16 blocks of one form, which take paths of their own.
func TestWholeChunksAgreeWithBigIntegers(t *testing.T) {
	const users = 3<<20 + 70_000
	rng, dir := rand.New(rand.NewPCG(7, 7)), t.TempDir()
	db, err := Open(dir, Options{Create: true, Workers: 3})
	must(t, err)
	defer func() { must(t, db.Close()) }()

	var tags []*big.Int
	im := db.NewImport()
	for i, gap := range []int{2, 3, 7, 20, 25, 60, 100, 400, 500, 600, 5000, 9000} {
		data := make([]byte, users/8)
		for at := rng.IntN(gap); at < users; at += 1 + rng.IntN(2*gap-1) {
			data[at/8] |= 0x80 >> (at % 8)
		}
		must(t, im.AddRedis(t.Context(), fmt.Sprint("t", i), 0, data))
		tags = append(tags, new(big.Int).SetBytes(data))
	}
	_, err = im.Commit(t.Context(), CommitOptions{})
	must(t, err)

	var expression func(depth int) (string, *big.Int)
	expression = func(depth int) (string, *big.Int) {
		if depth == 0 || rng.IntN(3) == 0 {
			i := rng.IntN(len(tags))
			return fmt.Sprint("t", i), tags[i]
		}
		op := rng.IntN(5)
		text, first := expression(depth - 1)
		texts, result := []string{text}, new(big.Int).Set(first)
		for range 1 + rng.IntN(3) {
			text, x := expression(depth - 1)
			texts = append(texts, text)
			[]func(x, y *big.Int) *big.Int{result.And, result.And, result.AndNot, result.Or, result.Xor}[op](result, x)
		}
		return "(" + strings.Join(texts, []string{" & ", " & ", " & !", " | ", " ^ "}[op]) + ")", result
	}

	defer func(set string) { must(t, kernel.Use(set)) }(kernel.InstructionSet())
	for round := range 240 {
		if round%20 == 10 { // to count what is not in memory
			must(t, db.Close())
			db, err = Open(dir, Options{Workers: 3, Once: true})
			must(t, err)
		}
		must(t, kernel.Use(kernel.Supported()[round%len(kernel.Supported())]))
		text, want := expression(1 + round%4/2)
		ones := 0
		for _, word := range want.Bits() {
			ones += bits.OnesCount(uint(word))
		}
		s, err := db.Current().Segment(Query{Expression: text})
		must(t, err)
		count, err := s.Count(t.Context())
		must(t, err)
		var got bytes.Buffer
		must(t, s.WriteRedis(t.Context(), &got))
		if count != uint64(ones) || !bytes.Equal(got.Bytes(), bytes.TrimRight(want.FillBytes(make([]byte, users/8)), "\x00")) {
			t.Fatalf("%s on %s: counted %d, want %d, or the bytes differ", text, kernel.InstructionSet(), count, ones)
		}
	}
}

// TestManyThinTags covers nodes so wide that they track which terms are due.
func TestManyThinTags(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	db, err := Open(t.TempDir(), Options{Create: true, Workers: 3})
	must(t, err)
	defer func() { must(t, db.Close()) }()

	im, times, inFirst := db.NewImport(), map[string]int{}, map[string]bool{}
	var names []string
	for tag := range 700 {
		var ids []string
		for _, n := range rng.Perm(3000)[:rng.IntN(12)] {
			id := fmt.Sprint(uint64(n) * uint64(n) * 600) // the largest are text IDs
			ids, inFirst[id] = append(ids, id), inFirst[id] || tag == 0
			times[id]++
		}
		names = append(names, fmt.Sprint("t:", tag))
		must(t, im.Add(t.Context(), IDs{Texts: ids}, names[tag]))
	}
	_, err = im.Commit(t.Context(), CommitOptions{})
	must(t, err)
	write(t, db, Pin{"t:1", Dense})

	everyone := slices.Sorted(maps.Keys(times))
	for text, matches := range map[string]func(id string) bool{
		"any('t:*') AND NOT t:0":          func(id string) bool { return !inFirst[id] },
		"any('t:*') AND bucket('a') >= 0": func(string) bool { return true },
		"t:0 XOR any('t:*')":              func(id string) bool { return !inFirst[id] },
		"atleast(2, 't:*')":               func(id string) bool { return times[id] >= 2 },
		"t:0 OR exactly(3, 't:*')":        func(id string) bool { return inFirst[id] || times[id] == 3 },
		"t:0 AND NOT atleast(2, 't:*')":   func(id string) bool { return inFirst[id] && times[id] < 2 },
		strings.Join(names, " XOR "):      func(id string) bool { return times[id]%2 == 1 },
	} {
		s, err := db.Current().Segment(Query{Expression: text})
		must(t, err)
		count, err := s.Count(t.Context())
		must(t, err)
		contains, err := s.Contains(t.Context(), everyone)
		must(t, err)
		var want uint64
		for i, id := range everyone {
			if contains[i] != matches(id) {
				t.Fatalf("%.40s: contains %s is %v", text, id, contains[i])
			} else if contains[i] {
				want++
			}
		}
		if count != want {
			t.Errorf("%.40s: counted %d, want %d", text, count, want)
		}
	}
}

// TestThinChunksAgreeWithBigIntegers is for IDs that lie far apart, with parts of an
// expression that are used twice, and with edits.
func TestThinChunksAgreeWithBigIntegers(t *testing.T) {
	rng, db := rand.New(rand.NewPCG(8, 8)), openIn(t, t.TempDir(), 0)
	ids := make([]string, 4000)
	for i := range ids {
		ids[i] = fmt.Sprint(100_000_000 + 4500*i + rng.IntN(4500))
	}
	type part struct {
		text  string
		users *big.Int
	}
	var tags []part
	add := func(tag part, n int) {
		var some []string
		for range n {
			user := rng.IntN(len(ids))
			some = append(some, ids[user])
			tag.users.SetBit(tag.users, user, 1)
		}
		write(t, db, Add{Tag: tag.text, IDs: some, Create: true})
	}
	for i := range 12 {
		tags = append(tags, part{fmt.Sprint("t", i), new(big.Int)})
		add(tags[i], 2<<i)
	}
	large, small := tags[11].users, new(big.Int).Or(tags[0].users, tags[1].users)
	check := func(want part) {
		t.Helper()
		wantCount(t, db.Current(), want.text, uint64(strings.Count(want.users.Text(2), "1")))
	}
	check(part{"t11 | t0 | t1", new(big.Int).Or(large, small)})
	check(part{"t11 & !t0 & !t1", new(big.Int).AndNot(large, small)})
	for round := range 300 {
		if round%30 == 29 {
			add(tags[rng.IntN(len(tags))], 3)
		}
		parts := slices.Clone(tags)
		for range 1 + rng.IntN(10) {
			recent := parts[max(0, len(parts)-8):]
			x, y, op, users := recent[rng.IntN(len(recent))], parts[rng.IntN(len(parts))], rng.IntN(4), new(big.Int)
			[]func(x, y *big.Int) *big.Int{users.And, users.AndNot, users.Or, users.Xor}[op](x.users, y.users)
			parts = append(parts, part{"(" + x.text + []string{" & ", " & !", " | ", " ^ "}[op] + y.text + ")", users})
		}
		check(parts[len(parts)-1])
	}
}
