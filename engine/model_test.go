package engine

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"
)

// The model is a naive database that follows the language reference, and the
// source of random work for the real one. It writes a script of changes and of
// questions with their answers, which TestEverySettingAgreesWithTheModel plays.

// universe is every ID that the model may use. It fills a block, straddles
// block and chunk edges, and reaches the last integer and the texts.
var universe = func() (ids []string) {
	for _, span := range [][3]uint64{
		{0, 66_000, 1}, {1<<20 - 1500, 1<<20 + 1500, 1}, {3 << 20, 40 << 20, 2_999_999}, {math.MaxUint32 - 200, math.MaxUint32, 1},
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

var firstText, chunkEdge = slices.Index(universe, "user-0"), slices.Index(universe, "1048576")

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

// persona is the attributes and events that some users have in common, which
// lets the model be slow about each. Imports write to whole personas, and a
// single write gives its user a new one.
type persona struct {
	values map[string]*fact
	events map[string][]occurrence
}

const personas = 1500

type model struct {
	*rand.Rand
	script []func(*trial)

	known, seen set
	submitted   []int // text users in the order of first submission
	tags        map[string]set
	personas    []*persona // the first stays blank
	personaOf   []int
	saved       []expression
	zone        *time.Location
	changes     []time.Time // of its clocks; events happen around them

	turn      int  // which form the next question is about
	inspected int  // which attribute the next breakdown is by
	lasting   bool // set while making an expression that must outlive dropped tags
	inCluster bool
	answered  map[string]int // how often a form held some users but not all
}

func newModel(seed uint64) *model {
	nobody := func(int) bool { return false }
	m := &model{Rand: rand.New(rand.NewPCG(seed, 0)), known: where(nobody), seen: where(nobody),
		tags: map[string]set{}, personaOf: make([]int, len(universe)), answered: map[string]int{}}
	for range personas {
		m.personas = append(m.personas, &persona{map[string]*fact{}, map[string][]occurrence{}})
	}
	for user := range universe {
		if user < 2000 {
			m.personaOf[user] = 1 + user/200
		} else if user > 66_000 || m.IntN(4) == 0 {
			m.personaOf[user] = m.IntN(personas)
		}
	}
	m.chooseZone(seed)
	return m
}

func pick[T any](m *model, choices ...T) T { return choices[m.IntN(len(choices))] }

func (m *model) then(step func(*trial)) { m.script = append(m.script, step) }

func (m *model) write(changes ...Change) { m.then(func(r *trial) { write(r, r.db, changes...) }) }

// users draws from every shape that has a form of its own, in any order.
func (m *model) users() []int {
	from, to := 0, len(universe)
	if m.IntN(3) == 0 {
		from = m.IntN(to)
		to = from + m.IntN(to-from+1)
	}
	users := m.runs(from, to, pick(m, 0, 0.0001, 0.001, 0.004, 0.02, 0.07, 0.3, 0.9, 1), pick(m, 1, 1, 1, 40, 3000))
	if m.IntN(2) == 0 {
		m.shuffle(users)
	}
	return users
}

func (m *model) runs(from, to int, share float64, length int) (users []int) {
	for start := from; start < to; start += length {
		if m.Float64() < share {
			for user := start; user < min(to, start+length); user++ {
				users = append(users, user)
			}
		}
	}
	return users
}

func (m *model) shuffle(users []int) {
	m.Shuffle(len(users), func(i, j int) { users[i], users[j] = users[j], users[i] })
}

// user favours the edges.
func (m *model) user() int {
	return pick(m, m.IntN(len(universe)), m.IntN(8), 65_532+m.IntN(8), chunkEdge-3+m.IntN(6), firstText-2+m.IntN(4))
}

// fewUsers draws what lands in overlays, with repeats.
func (m *model) fewUsers() (users []int) {
	for range m.IntN(pick(m, 3, 12)) {
		users = append(users, m.user())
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

// submit fixes the order of text users, which even a refused import does on one machine.
func (m *model) submit(users ...int) {
	for _, user := range users {
		if user >= firstText && !m.seen[user] {
			m.submitted, m.seen[user] = append(m.submitted, user), true
		}
	}
}

// meet makes users known.
func (m *model) meet(users ...int) {
	m.submit(users...)
	for _, user := range users {
		m.known[user] = true
	}
}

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

// ownPersona gives a user a persona that nobody shares.
func (m *model) ownPersona(user int) *persona {
	old := m.personas[m.personaOf[user]]
	own := &persona{maps.Clone(old.values), map[string][]occurrence{}}
	for name, all := range old.events {
		own.events[name] = slices.Clone(all)
	}
	m.personaOf[user], m.personas = len(m.personas), append(m.personas, own)
	return own
}

// whose returns the known users whose persona passes a test.
func (m *model) whose(test func(*persona) bool) set {
	passes := make([]bool, len(m.personas))
	for i, p := range m.personas {
		passes[i] = test(p)
	}
	return where(func(user int) bool { return m.known[user] && passes[m.personaOf[user]] })
}

// batches turns rows for personas into rows for their users. The n-th batch has
// the n-th row of everyone who has that many, with the integer IDs first.
func batches[Row any](m *model, rows map[int][]Row, visit func(users []int, ids IDs, rows []Row)) {
	for n := 0; ; n++ {
		var users []int
		for user, p := range m.personaOf {
			if p > 0 && n < len(rows[p]) {
				users = append(users, user)
			}
		}
		if len(users) == 0 {
			return
		}
		integers, _ := slices.BinarySearch(users, firstText)
		if m.IntN(2) == 0 {
			m.shuffle(users[:integers])
			m.shuffle(users[integers:])
		}
		ids, batch := IDs{Texts: idsOf(users[integers:])}, make([]Row, len(users))
		for i, user := range users {
			if batch[i] = rows[m.personaOf[user]][n]; i < integers {
				id, _ := strconv.ParseUint(universe[user], 10, 32)
				ids.Integers = append(ids.Integers, uint32(id))
			}
		}
		visit(users, ids, batch)
	}
}

// writeScript fills a database, and then changes it and asks about it in turn.
func (m *model) writeScript(steps int) {
	m.write(SetTimeZone{m.zone.String()})
	m.firstTags()
	m.importColumns(modelAttributes, 0.9)
	for _, event := range modelEvents {
		m.importEventRows(event, CommitOptions{}, 1)
	}
	for range 4 {
		m.save()
	}
	actions := []func(){m.importTag, m.writeTags, m.writeTags, m.refusedWrite, m.restart, m.restart,
		m.importTable, m.setValues, m.setValues, m.importEvents, m.record, m.record, m.save, m.erase}
	for range steps / len(actions) {
		for _, i := range m.Perm(len(actions)) {
			actions[i]()
			for range 6 {
				m.ask(m.condition())
			}
			m.ask(m.expression(1 + m.IntN(2)))
			m.ask(m.combination(1+m.IntN(3), m.tag))
			m.inspect()
		}
	}
}

func (m *model) restart() {
	crash := m.IntN(2) == 0
	m.then(func(r *trial) { r.restart(crash) })
}

func (m *model) ask(e expression) {
	asOf := m.day()
	if m.IntN(2) == 0 {
		asOf = dayOf(pick(m, m.changes...)) + 5
	}
	q := question{Expression: e.text, AsOf: dayText(asOf), want: e.users(asOf), asked: m.fewUsers()}
	if q.count = q.want.count(); q.count > 0 && q.count < m.known.count() {
		m.answered[e.form]++
	}
	if m.IntN(6) == 0 {
		q.listed, q.listing, q.asked = true, m.listing(q.want), append(q.asked, m.users()...)
	}
	m.then(func(r *trial) { r.ask(q) })
}
