package engine

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// universe is every ID that the model test may use. It fills a block, straddles
// block and chunk edges, and reaches the last integer and the texts.
var universe = func() (ids []string) {
	for _, span := range [][3]uint64{
		{0, 66_000, 1}, {1<<20 - 3000, 1<<20 + 3000, 1}, {3 << 20, 40 << 20, 49_999}, {math.MaxUint32 - 200, math.MaxUint32, 1},
	} {
		for n := span[0]; n <= span[1]; n += span[2] {
			ids = append(ids, strconv.FormatUint(n, 10))
		}
	}
	for n := range 1500 {
		ids = append(ids, fmt.Sprintf([]string{"user-%d", "0%d", "42949672960%d"}[n%3], n))
	}
	return ids
}()

var firstText = slices.Index(universe, "user-0")

// set has a flag for each ID in the universe.
type set []bool

func where(test func(user int) bool) set {
	s := make(set, len(universe))
	for user := range s {
		s[user] = test(user)
	}
	return s
}

func (s set) count() (n uint64) {
	for _, in := range s {
		if in {
			n++
		}
	}
	return n
}

// model is a naive database, and the source of random work for the real one.
type model struct {
	*rand.Rand
	known     set
	tags      map[string]set
	submitted []int // text users in the order of first submission
	seen      set
}

func newModel(seed uint64) *model {
	nobody := func(int) bool { return false }
	return &model{Rand: rand.New(rand.NewPCG(seed, 0)), known: where(nobody), seen: where(nobody), tags: map[string]set{}}
}

func pick[T any](m *model, choices ...T) T { return choices[m.IntN(len(choices))] }

// users draws from every shape that has a form of its own, in any order.
func (m *model) users() (users []int) {
	from, to := 0, len(universe)
	if m.IntN(3) == 0 {
		from = m.IntN(to)
		to = from + m.IntN(to-from+1)
	}
	share, runLength := pick(m, 0, 0.0001, 0.001, 0.004, 0.02, 0.07, 0.3, 0.9, 1), pick(m, 1, 1, 1, 40, 3000)
	for start := from; start < to; start += runLength {
		if m.Float64() < share {
			for user := start; user < min(to, start+runLength); user++ {
				users = append(users, user)
			}
		}
	}
	if m.IntN(2) == 0 {
		m.Shuffle(len(users), func(i, j int) { users[i], users[j] = users[j], users[i] })
	}
	return users
}

// fewUsers draws edges and repeats, which is what lands in overlays.
func (m *model) fewUsers() (users []int) {
	for range m.IntN(12) {
		users = append(users, pick(m, m.IntN(len(universe)), m.IntN(8), 65_532+m.IntN(8), 68_998+m.IntN(6), firstText-2+m.IntN(4)))
	}
	return users
}

func idsOf(users []int) []string {
	ids := make([]string, len(users))
	for i, user := range users {
		ids[i] = universe[user]
	}
	return ids
}

// meet makes users known.
func (m *model) meet(users []int) {
	for _, user := range users {
		if user >= firstText && !m.seen[user] {
			m.submitted = append(m.submitted, user)
		}
		m.known[user], m.seen[user] = true, true
	}
}

func (m *model) setTag(tag string, users []int, in bool) {
	s := make(set, len(universe))
	copy(s, m.tags[tag])
	for _, user := range users {
		s[user] = in
	}
	m.tags[tag] = s
}

func (m *model) anyTag() string { return pick(m, slices.Sorted(maps.Keys(m.tags))...) }

// listing returns a set's IDs in the order that the engine must give them.
func (m *model) listing(s set) (ids []string) {
	for user, in := range s[:firstText] {
		if in {
			ids = append(ids, universe[user])
		}
	}
	for _, user := range m.submitted {
		if s[user] {
			ids = append(ids, universe[user])
		}
	}
	return ids
}

// expression returns a random expression and who matches it.
func (m *model) expression(depth int) (string, set) {
	switch kind := m.IntN(12); {
	case depth == 0 || kind < 2:
		return m.condition()
	case kind < 4:
		text, s := m.expression(depth - 1)
		return "NOT (" + text + ")", where(func(user int) bool { return m.known[user] && !s[user] })
	}
	op := pick(m, "AND", "AND", "AND NOT", "OR", "XOR")
	text, result := m.expression(depth - 1)
	texts, last := []string{text}, result
	for range pick(m, 1, 1, 1, 2, 3) {
		if m.IntN(8) > 0 { // otherwise the term repeats
			text, last = m.expression(depth - 1)
		}
		a, b := result, last
		texts, result = append(texts, text), where(func(user int) bool {
			switch op {
			case "AND":
				return a[user] && b[user]
			case "AND NOT":
				return a[user] && !b[user]
			case "OR":
				return a[user] || b[user]
			}
			return a[user] != b[user]
		})
	}
	return "(" + strings.Join(texts, ") "+op+" (") + ")", result
}

func (m *model) condition() (string, set) {
	if m.IntN(15) == 0 {
		return "all()", m.known
	}
	tag := m.anyTag()
	return tag, m.tags[tag]
}
