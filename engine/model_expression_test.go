package engine

import (
	"encoding/binary"
	"fmt"
	"math/big"
	"math/bits"
	"slices"
	"strings"
)

// expression is a text, and who matches it in the model as that is at the time.
type expression struct {
	text  string
	users func(asOf int) set
	form  string
}

// modelForms has a generator for each form of condition.
var modelForms []modelForm

type modelForm struct {
	name     string
	generate func(*model) expression
}

func init() { // the generators use the list in turn
	modelForms = []modelForm{
		{"tag", (*model).tag}, {"users", (*model).listedUsers}, {"pattern", (*model).pattern}, {"threshold", (*model).threshold},
		{"bucket", (*model).bucket}, {"saved", (*model).savedSegment}, {"null", (*model).isNull}, {"yes", (*model).yesOrNo},
		{"text", (*model).textComparison}, {"text list", (*model).longTextList}, {"like", (*model).like},
		{"number", (*model).numberComparison}, {"number list", (*model).longNumberList}, {"number", (*model).numberComparison},
		{"date", (*model).dateComparison}, {"date window", (*model).dateWindow}, {"anniversary", (*model).anniversary},
		{"near", (*model).near}, {"event", (*model).eventWindow}, {"last", (*model).lastOrder}, {"last date", (*model).lastDate},
	}
	for _, function := range []string{"count", "days", "sum", "streak", "current_streak"} {
		modelForms = append(modelForms, modelForm{function, func(m *model) expression { return m.aggregate(function) }})
	}
}

// condition takes the forms in turn.
func (m *model) condition() expression {
	m.turn++
	form := modelForms[m.turn%len(modelForms)]
	e := form.generate(m)
	e.form = form.name
	return e
}

func (m *model) expression(depth int) expression {
	return m.combination(depth, func() expression {
		if m.IntN(3) == 0 {
			return m.tag()
		}
		return pick(m, modelForms...).generate(m)
	})
}

// combination joins conditions with the operators.
func (m *model) combination(depth int, condition func() expression) expression {
	switch kind := m.IntN(12); {
	case depth == 0 || kind < 1:
		return condition()
	case kind < 3:
		e := m.combination(depth-1, condition)
		return expression{text: pick(m, "NOT (", "!(") + e.text + ")", users: func(asOf int) set {
			s := e.users(asOf)
			return where(func(user int) bool { return m.known[user] && !s[user] })
		}}
	}
	op := pick(m, "AND", "AND", "AND NOT", "OR", "XOR")
	terms := []expression{m.combination(depth-1, condition)}
	for range pick(m, 1, 1, 1, 2, 3) {
		if m.IntN(8) == 0 {
			terms = append(terms, pick(m, terms...))
		} else {
			terms = append(terms, m.combination(depth-1, condition))
		}
	}
	return expression{text: "(" + joinTexts(terms, ") "+op+" (") + ")", users: func(asOf int) set {
		first, votes := terms[0].users(asOf), votesOf(terms, asOf)
		return where(map[string]func(int) bool{
			"AND":     func(user int) bool { return votes[user] == len(terms) },
			"AND NOT": func(user int) bool { return first[user] && votes[user] == 1 },
			"OR":      func(user int) bool { return votes[user] > 0 },
			"XOR":     func(user int) bool { return votes[user]%2 == 1 },
		}[op])
	}}
}

func joinTexts(terms []expression, separator string) string {
	texts := make([]string, len(terms))
	for i, e := range terms {
		texts[i] = e.text
	}
	return strings.Join(texts, separator)
}

// votesOf counts for each user the terms that hold them.
func votesOf(terms []expression, asOf int) []int {
	votes := make([]int, len(universe))
	for _, e := range terms {
		for user, in := range e.users(asOf) {
			if in {
				votes[user]++
			}
		}
	}
	return votes
}

func (m *model) tagCalled(tag string) expression {
	return expression{text: pick(m, tag, strings.ToUpper(tag), "`"+tag+"`"), users: func(int) set { return m.tags[tag] }}
}

func (m *model) tag() expression {
	if m.IntN(15) == 0 {
		return expression{text: "all()", users: func(int) set { return slices.Clone(m.known) }}
	}
	return m.tagCalled(m.anyTag())
}

func (m *model) listedUsers() expression {
	users := append(m.fewUsers(), m.user())
	return expression{text: "users(7654321, 'stranger', '" + strings.Join(idsOf(users), "', '") + "')", users: func(int) set {
		return where(func(user int) bool { return m.known[user] && slices.Contains(users, user) })
	}}
}

// glob returns a pattern and the tags that it matches.
func (m *model) glob() (pattern string, tags []expression) {
	pattern, prefix, suffix := pick(m, "'t:*'", "'T:?'"), "t:", ""
	if !m.lasting && m.IntN(2) == 0 {
		prefix, suffix = "", pick(m, "", ":1", "3")
		pattern = "'*" + suffix + "'"
	}
	for _, tag := range m.tagsFrom(prefix) {
		if strings.HasSuffix(tag, suffix) {
			tags = append(tags, m.tagCalled(tag))
		}
	}
	return pattern, tags
}

func (m *model) voted(text string, terms []expression, passes func(votes int) bool) expression {
	return expression{text: text, users: func(asOf int) set {
		votes := votesOf(terms, asOf)
		return where(func(user int) bool { return m.known[user] && passes(votes[user]) })
	}}
}

func (m *model) pattern() expression {
	pattern, tags := m.glob()
	if m.IntN(2) == 0 {
		return m.voted("any("+pattern+")", tags, func(votes int) bool { return votes > 0 })
	}
	return m.voted("all("+pattern+")", tags, func(votes int) bool { return votes == len(tags) })
}

func (m *model) threshold() expression {
	var terms []expression
	for range 1 + m.IntN(4) {
		terms = append(terms, m.expression(m.IntN(4)/3))
	}
	list := joinTexts(terms, ", ")
	if m.IntN(2) == 0 {
		pattern, tags := m.glob()
		list, terms = list+", "+pattern, append(terms, tags...)
	}
	k := pick(m, m.IntN(len(terms)+2), 1, 2)
	if m.IntN(2) == 0 {
		return m.voted(fmt.Sprintf("atleast(%d, %s)", k, list), terms, func(votes int) bool { return votes >= k })
	}
	return m.voted(fmt.Sprintf("exactly(%d, %s)", k, list), terms, func(votes int) bool { return votes == k })
}

// save adds a saved segment or replaces one, which only uses those before it.
func (m *model) save() {
	all, at := m.saved, len(m.saved)
	if at == 4 {
		at = m.IntN(at)
	}
	m.saved, m.lasting = all[:at], true
	e := m.combination(1, func() expression { return pick(m, m.savedSegment, m.tag, m.condition)() })
	m.saved, m.lasting = slices.Concat(all[:at], []expression{e}, all[min(at+1, len(all)):]), false
	m.write(Save{fmt.Sprint("s", at), e.text})
}

func (m *model) savedSegment() expression {
	if len(m.saved) == 0 {
		return m.tag()
	}
	i := max(m.IntN(len(m.saved)), m.IntN(len(m.saved)))
	return expression{text: fmt.Sprint("@s", i), users: func(asOf int) set { return m.saved[i].users(asOf) }}
}

// compared returns any comparison with values from draw, and its test.
func compared[T any](m *model, draw func() (string, T), compare func(a, b T) int) (string, func(T) bool) {
	text, bound := draw()
	negated := m.IntN(3) == 0
	not := map[bool]string{true: "NOT "}[negated]
	switch op := pick(m, "=", "!=", "<", "<=", ">", ">=", "BETWEEN", "BETWEEN", "IN"); op {
	case "BETWEEN":
		highText, high := draw()
		if compare(bound, high) > 0 {
			text, bound, highText, high = highText, high, text, bound
		}
		return not + "BETWEEN " + text + " AND " + highText, func(x T) bool {
			return (compare(bound, x) <= 0 && compare(x, high) <= 0) != negated
		}
	case "IN":
		list := []T{bound}
		for range m.IntN(6) {
			more, item := draw()
			text, list = text+", "+more, append(list, item)
		}
		return not + "IN (" + text + ")", func(x T) bool {
			return slices.ContainsFunc(list, func(item T) bool { return compare(x, item) == 0 }) != negated
		}
	default:
		return op + " " + text, func(x T) bool { return signPasses(op, compare(x, bound)) }
	}
}

func signPasses(op string, sign int) bool {
	if op == "!=" {
		return sign != 0
	}
	return strings.Contains(op, "<=>"[sign+1:sign+2])
}

func exact(text string) (string, *big.Rat) {
	r, _ := new(big.Rat).SetString(text)
	return text, r
}

func (m *model) bucket() expression {
	salt := pick(m, "a", "spring", "Größe")
	text, passes := compared(m, func() (string, *big.Rat) {
		return exact(pick(m, "0", "10", "99.99", "100", "-1", "0.005", fmt.Sprintf("%d.%02d", m.IntN(100), m.IntN(100)), fmt.Sprint(m.IntN(100))))
	}, (*big.Rat).Cmp)
	var shares [10_000]bool
	for share := range shares {
		shares[share] = passes(big.NewRat(int64(share), 100))
	}
	return expression{text: "bucket('" + salt + "') " + text, users: func(int) set {
		return where(func(user int) bool {
			return m.known[user] && shares[shortXXH64([]byte(salt+":"+universe[user]))%10_000]
		})
	}}
}

// shortXXH64 is XXH64 with seed zero, for inputs under 32 bytes.
func shortXXH64(data []byte) uint64 {
	const p1, p2, p3, p4, p5 = 0x9E3779B185EBCA87, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9, 0x85EBCA77C2B2AE63, 0x27D4EB2F165667C5
	h := p5 + uint64(len(data))
	for ; len(data) >= 8; data = data[8:] {
		h = bits.RotateLeft64(h^bits.RotateLeft64(binary.LittleEndian.Uint64(data)*p2, 31)*p1, 27)*p1 + p4
	}
	if len(data) >= 4 {
		h, data = bits.RotateLeft64(h^uint64(binary.LittleEndian.Uint32(data))*p1, 23)*p2+p3, data[4:]
	}
	for _, b := range data {
		h = bits.RotateLeft64(h^uint64(b)*p5, 11) * p1
	}
	h = (h ^ h>>33) * p2
	h = (h ^ h>>29) * p3
	return h ^ h>>32
}
