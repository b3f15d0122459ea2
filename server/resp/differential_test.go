package resp_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var seeds = flag.Int("seeds", 1, "how many random sequences of each family to compare with Redis")

// normal hides what may differ: the order of what is not sorted, and which of the
// spellings of one number is given.
func (r reply) normal(args []string) string {
	for i, item := range r.items {
		r.items[i] = reply{text: item.normal(args)}
	}
	if args[0] == "KEYS" || isSearch(args[0]) && !slices.Contains(args, "ASC") && !slices.Contains(args, "DESC") {
		slices.SortFunc(r.items, func(a, b reply) int { return strings.Compare(a.text, b.text) })
	}
	if f, err := strconv.ParseFloat(strings.Trim(r.text, `",`), 64); err == nil && len(r.text) > 15 && strings.HasPrefix(args[0], "GEO") {
		return fmt.Sprint(r.text[:1], f)
	}
	if strings.HasPrefix(r.text, "-") && r.text != "-1" { // Redis lets control characters through
		return strings.Join(strings.FieldsFunc(r.text, func(c rune) bool { return c <= ' ' || c == 0x7f }), " ")
	}
	return r.String()
}

func isSearch(name string) bool { return name == "GEOSEARCH" || strings.HasPrefix(name, "GEORADIUS") }

func TestSameRepliesAsRedis(t *testing.T) {
	t.Parallel()
	redis, ours := startRedis(t), startThrong(t).dial(t)
	for seed := range uint64(*seeds) {
		for _, protocol := range []string{"2", "3"} {
			for family := range templates {
				for _, c := range []*client{redis, ours} {
					c.t = t
					c.script("RESET -> +RESET\nFLUSHALL -> +OK")
					c.do("HELLO " + protocol)
				}
				t.Run(fmt.Sprintf("%s/resp%s/seed%d", family, protocol, seed), func(t *testing.T) {
					redis.t, ours.t = t, t
					compare(t, generator{rand.New(rand.NewPCG(seed, uint64(protocol[0])))}, family, redis, ours)
				})
			}
		}
	}
}

func compare(t *testing.T, g generator, family string, redis, ours *client) {
	var history [][]string
	for len(history) < 1500 && !t.Failed() {
		pipeline := make([][]string, pick(g, 1, 5, 40))
		for i := range pipeline {
			pipeline[i] = g.command(family)
		}
		redis.send(pipeline...)
		ours.send(pipeline...)
		for _, args := range pipeline {
			history = append(history, args)
			if want, got := redis.read().normal(args), ours.read().normal(args); got != want && !t.Failed() {
				t.Errorf("command %d, %.30q\n got %.300s\nwant %.300s\nafter %.20q", len(history), args, got, want, history[max(0, len(history)-5):len(history)-1])
			}
		}
	}
}

// Either server must go on from the bytes of the other, sparse or dense.
func TestSketchesAreRedisBytes(t *testing.T) {
	t.Parallel()
	redis, ours := startRedis(t), startThrong(t).dial(t)
	for _, n := range []int{0, 1, 100, 1000, 1500, 3000, 200_000} {
		add := []string{"PFADD", "k"}
		for i := range n {
			add = append(add, fmt.Sprint("user", n, "-", i))
		}
		for _, c := range []*client{redis, ours} {
			c.do("DEL k")
			c.send(add)
			c.read()
		}
		bytes := redis.do("GET k")
		if got := ours.do("GET k"); got != bytes {
			t.Errorf("%d elements are stored as %.100s, not %.100s", n, got, bytes)
		}
		count := redis.do("PFCOUNT k")
		ours.script("PFCOUNT k -> " + count + "\nSET k " + redis.do("GET k") + " -> +OK\nPFCOUNT k -> " + count)
		ours.script("PFADD k p q r s -> " + redis.do("PFADD k p q r s") + "\nPFCOUNT k -> " + redis.do("PFCOUNT k"))
	}
}

// Long pipelines have their keys and bits looked up ahead, before the commands in
// between have changed them.
func TestLookingAheadChangesNoReply(t *testing.T) {
	t.Parallel()
	redis, ours, r := startRedis(t), startThrong(t).dial(t), rand.New(rand.NewPCG(1, 0))
	for round := range 150 {
		key, reads := []string{"bits", "tag:bits"}[r.IntN(2)], r.IntN(3) == 0
		pipeline := make([][]string, 200)
		for i := range pipeline {
			offset, other := strconv.Itoa(20_000+r.IntN(150)), fmt.Sprint("key:", r.IntN(2000))
			switch n := r.IntN(100); {
			case round%2 == 1 && (reads || n < 30):
				pipeline[i] = []string{"GET", other}
			case round%2 == 1:
				pipeline[i] = [][]string{{"SET", other, offset}, {"APPEND", other, offset}, {"DEL", other}, {"DBSIZE"}}[n/33]
			case n == 0:
				pipeline[i] = [][]string{{"BITCOUNT", key}, {"DEL", key}, {"SETBIT", key, "-1", "1"}, {"SETBIT", key, offset, "2"}}[r.IntN(4)]
			case reads:
				pipeline[i] = []string{"GETBIT", key, offset}
			default:
				pipeline[i] = []string{"SETBIT", key, offset, strconv.Itoa(n % 2)}
			}
		}
		redis.send(pipeline...)
		ours.send(pipeline...)
		for _, args := range pipeline {
			if want, got := redis.read().String(), ours.read().String(); got != want {
				t.Fatalf("round %d, %q: got %s, want %s", round, args, got, want)
			}
		}
	}
}
