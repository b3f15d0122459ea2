package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/throngdb/throng/engine/value"
)

// ledger is users with a few numbers, in hundredths, and two tags.
type ledger struct {
	*testing.T
	*rand.Rand
	db      *DB
	draws   []func() int64
	columns [][]*int64 // nil for no value
}

func isHalf(user int) bool  { return user%2 == 0 }
func isThird(user int) bool { return user%3 == 0 && user>>16%5 != 0 }

func hundredths(n int64) value.Number {
	number, _ := value.ParseNumber(fmt.Sprintf("%de-2", n))
	return number
}

func newLedger(t *testing.T, users int, opts Options) *ledger {
	l := &ledger{T: t, Rand: rand.New(rand.NewPCG(9, 9))}
	l.draws = []func() int64{
		func() int64 { return 100 * l.Int64N(100_000) },
		func() int64 { return 100 * l.Int64N(1<<l.IntN(31)) },
		func() int64 { return l.Int64N(400_000) - 100_000 },
		// These digits go together, so the planner's estimates are far off.
		func() int64 { return 100 * (0xaaa00*l.Int64N(2) + 0x155500*l.Int64N(2) + l.Int64N(256)) },
	}
	var err error
	opts.Create = true
	l.db, err = Open(t.TempDir(), opts)
	must(t, err)
	t.Cleanup(func() { must(t, l.db.Close()) })

	for c, draw := range l.draws {
		l.columns = append(l.columns, make([]*int64, users))
		column, ids := Column{Name: fmt.Sprint("x", c), Kind: NumberAttribute}, []uint32{}
		for user := range users {
			if c == 0 || user%7 != 0 {
				l.columns[c][user] = new(draw())
				ids, column.Numbers = append(ids, uint32(user)), append(column.Numbers, hundredths(*l.columns[c][user]))
			}
		}
		im := l.db.NewImport()
		must(t, im.AddTable(t.Context(), IDs{Integers: ids}, []Column{column}, nil))
		_, err = im.Commit(t.Context(), CommitOptions{})
		must(t, err)
	}
	im := l.db.NewImport()
	for name, has := range map[string]func(int) bool{"half": isHalf, "third": isThird} {
		var ids []uint32
		for user := range users {
			if has(user) {
				ids = append(ids, uint32(user))
			}
		}
		must(t, im.Add(t.Context(), IDs{Integers: ids}, name))
	}
	_, err = im.Commit(t.Context(), CommitOptions{})
	must(t, err)
	return l
}

// scribble gives some users a new value in some columns, or none.
func (l *ledger) scribble(users int, columns ...int) {
	var changes []Change
	for _, c := range columns {
		column := l.columns[c]
		for range users {
			user, name := l.IntN(len(column)), fmt.Sprint("x", c)
			if column[user] = nil; l.IntN(4) == 0 {
				changes = append(changes, Set{ID: strconv.Itoa(user), Attribute: name})
				continue
			}
			column[user] = new(l.draws[c]())
			changes = append(changes, Set{ID: strconv.Itoa(user), Attribute: name, Value: hundredths(*column[user]).String()})
		}
	}
	write(l.T, l.db, changes...)
}

// ask checks a random range on a column, and returns how many chunks an index served.
func (l *ledger) ask(c int) uint64 {
	a, b := l.draws[c](), l.draws[c]()
	a, b = min(a, b), max(a, b)
	form, other := l.IntN(7), l.IntN(6)
	text := fmt.Sprintf([]string{
		"x%d BETWEEN %v AND %v", "x%d NOT BETWEEN %v AND %v", "NOT x%d BETWEEN %v AND %v", "x%d < %[3]v", "x%d >= %[2]v", "x%d != %[2]v", "x%d IN (%v, %v)",
	}[form], c, hundredths(a), hundredths(b)) + []string{"", " AND half", " AND NOT third", " AND (half XOR third)", " OR half", " OR NOT third"}[other]
	var want uint64
	for user, n := range l.columns[c] {
		passes := form == 2
		if n != nil {
			x := *n
			passes = [...]bool{a <= x && x <= b, x < a || b < x, x < a || b < x, x < b, x >= a, x != a, x == a || x == b}[form]
		}
		half, third := isHalf(user), isThird(user)
		if [...]bool{passes, passes && half, passes && !third, passes && half != third, passes || half, passes || !third}[other] {
			want++
		}
	}
	s, err := l.db.Current().Segment(Query{Expression: text})
	must(l, err)
	got, err := s.Explain(l.Context())
	if err != nil || got.Count != want {
		l.Fatalf("%s: counted %d, want %d, with %v (%v)", text, got.Count, want, got.Kernels, err)
	}
	l.db.indexes.Wait()
	return chunksIndexed(got)
}

func chunksIndexed(e Explanation) uint64 {
	if at := slices.IndexFunc(e.Kernels, func(k KernelUse) bool { return k.Kernel == "index" }); at >= 0 {
		return e.Kernels[at].Chunks
	}
	return 0
}

// indexedOf returns how many of some random ranges on a column met an index.
func (l *ledger) indexedOf(ranges, c int) (indexed int) {
	for range ranges {
		if l.ask(c) > 0 {
			indexed++
		}
	}
	return indexed
}

func TestIndexesFollowWrites(t *testing.T) {
	l := newLedger(t, 1<<20+200_000, Options{})
	if l.ask(0) > 0 {
		t.Error("the first range met an index")
	}
	for _, written := range []int{0, 60} {
		if written > 0 {
			l.scribble(written, 0, 1, 2, 3)
		}
		for c := range l.columns {
			if n := l.indexedOf(20, c); n < 10 && c < 3 {
				t.Errorf("after %d writes, only %d of 20 ranges on x%d met an index", written, n, c)
			}
		}
	}
	l.scribble(3000, 0) // more than overlays hold
	if l.ask(0) == 2 {
		t.Error("an index outlived the bitmaps that it was made from")
	}
	if l.indexedOf(45, 0) < 5 {
		t.Error("the attribute was not indexed again")
	}
	_, err := l.db.Erase(t.Context(), []string{"2000000000"})
	if must(t, err); l.ask(0) > 0 {
		t.Error("an index outlived an erasure")
	}
}

func TestIndexesServeRangesHoweverTheyAreJoined(t *testing.T) {
	l := newLedger(t, 200_000, Options{})
	l.db.indexes.Least = 1
	l.indexedOf(6, 0)
	l.indexedOf(6, 2)
	for _, bound := range []string{"x0 < 81235", "x0 > 81235", "x0 < 20001", "x0 BETWEEN 20001 AND 45000", "x2 > 70.55"} {
		for _, other := range []string{"AND half", "AND NOT half", "OR half", "OR NOT half"} {
			got, err := segmentOf(t, l.db.Current(), bound+" "+other).Explain(t.Context())
			if must(t, err); chunksIndexed(got) == 0 {
				t.Errorf("%s %s was counted with %v", bound, other, got.Kernels)
			}
		}
	}
}

func TestIndexesStayWithinTheirBudget(t *testing.T) {
	const users = 300_000
	l := newLedger(t, users, Options{Memory: 8 * 8 * users})
	l.db.indexes.Least = 1
	if first, other := l.indexedOf(10, 0), l.indexedOf(10, 1); first == 0 || other > 0 {
		t.Errorf("with room for one, %d and %d ranges on two attributes met an index", first, other)
	}
}

func TestIndexesServeTexts(t *testing.T) {
	const users, texts = 200_000, 3000
	db := openIn(t, t.TempDir(), 0)
	db.indexes.Least = 1
	ids, street := IDs{}, Column{Name: "street", Kind: TextAttribute}
	for user := range uint32(users) {
		ids.Integers, street.Texts = append(ids.Integers, user), append(street.Texts, fmt.Sprint("s", user*7%texts))
	}
	im := db.NewImport()
	must(t, im.AddTable(t.Context(), ids, []Column{street}, nil))
	_, err := im.Commit(t.Context(), CommitOptions{})
	must(t, err)
	write(t, db, Add{Tag: "other", IDs: []string{"900000"}, Create: true})

	some := uint64(len(slices.DeleteFunc(street.Texts, func(text string) bool { return text != "s5" && text != "s2999" })))
	for round := range 2 {
		for text, want := range map[string]uint64{"street IN ('S5', 's2999')": some, "street NOT IN ('s5', 's2999')": users - some, "NOT street IN ('s5', 's2999')": users + 1 - some} {
			s, err := db.Current().Segment(Query{Expression: text})
			must(t, err)
			got, err := s.Explain(t.Context())
			if db.indexes.Wait(); err != nil || got.Count != want || round > 0 && chunksIndexed(got) == 0 {
				t.Errorf("%s: counted %d, want %d, with %v (%v)", text, got.Count, want, got.Kernels, err)
			}
		}
	}
}

func TestIndexedCountsAgreeWithListingsWhileOthersWrite(t *testing.T) {
	l := newLedger(t, 70_000, Options{})
	l.db.indexes.Least = 1
	var readers sync.WaitGroup
	var written atomic.Bool
	for c := range 3 {
		readers.Go(func() {
			for bound := 0; !written.Load(); bound++ {
				s, err := l.db.Current().Segment(Query{Expression: fmt.Sprintf("x%d > %d AND half", c, 37*bound%3000)})
				if err != nil {
					t.Error(err)
					return
				}
				listed := 0
				listErr := s.Each(t.Context(), func(ids IDs) error { listed += len(ids.Integers); return nil })
				if count, err := s.Count(t.Context()); err != nil || listErr != nil || count != uint64(listed) {
					t.Errorf("%s: counted %d and listed %d (%v, %v)", s.query.Expression, count, listed, err, listErr)
				}
			}
		})
	}
	for round := range 60 {
		if l.scribble(2, 0, 1, 2); round%20 == 19 {
			l.db.indexes.Clear()
		}
	}
	written.Store(true)
	readers.Wait()
}

func TestAnIndexedCountGoesOnPastEmptyChunks(t *testing.T) {
	l := newLedger(t, 70_000, Options{Workers: 1})
	l.db.indexes.Least = 1
	l.indexedOf(6, 2)
	write(t, l.db, Add{Tag: "far", IDs: []string{"ann"}, Create: true})
	l.scribble(3, 2)
	s, err := l.db.Current().Segment(Query{Expression: "x2 > 200"})
	must(t, err)
	want := len(slices.DeleteFunc(l.columns[2], func(n *int64) bool { return n == nil || *n <= 200_00 }))
	if got, err := s.Explain(t.Context()); err != nil || got.Count != uint64(want) || chunksIndexed(got) == 0 {
		t.Errorf("counted %d, want %d, with %v (%v)", got.Count, want, got.Kernels, err)
	}
}
