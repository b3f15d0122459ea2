package engine

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/anishathalye/porcupine"

	"github.com/throngdb/throng/store/simdisk"
)

// twoTags is the state of a history: a bit for each user in a, and in b.
type twoTags struct{ a, b uint8 }

// call is one operation: what it asks of the database, and of the model.
type call struct {
	name  string
	run   func(*testing.T, *DB) (uint64, error)
	model func(twoTags) (twoTags, uint64)
}

func randomCall(rng *rand.Rand) call {
	user := rng.IntN(4)
	ids, bit := []string{strconv.Itoa(user)}, uint8(1)<<user
	if user%2 == 1 {
		ids[0] = "text" + ids[0]
	}
	writing := func(changes ...Change) func(*testing.T, *DB) (uint64, error) {
		return func(t *testing.T, db *DB) (uint64, error) {
			_, err := db.Write(t.Context(), changes...)
			return 0, err
		}
	}
	counting := func(expression string) func(*testing.T, *DB) (uint64, error) {
		return func(t *testing.T, db *DB) (uint64, error) { return db.Count(t.Context(), expression) }
	}
	ones := func(users uint8) uint64 { return uint64(bits.OnesCount8(users)) }
	return [...]call{
		{"add", writing(tagged("a", ids...)), func(s twoTags) (twoTags, uint64) { return twoTags{s.a | bit, s.b}, 0 }},
		{"move", writing(Remove{"a", ids}, tagged("b", ids...)), func(s twoTags) (twoTags, uint64) { return twoTags{s.a &^ bit, s.b | bit}, 0 }},
		{"renew", writing(Drop{"b"}, tagged("b")), func(s twoTags) (twoTags, uint64) { return twoTags{s.a, 0}, 0 }},
		{"count either", counting("a OR b"), func(s twoTags) (twoTags, uint64) { return s, ones(s.a | s.b) }},
		{"count one", counting("a XOR b"), func(s twoTags) (twoTags, uint64) { return s, ones(s.a ^ s.b) }},
		{"replace", func(t *testing.T, db *DB) (uint64, error) {
			im := db.NewImport()
			_ = im.Add(t.Context(), IDs{Texts: ids}, "a") // an error comes back from Commit
			done, err := im.Commit(t.Context(), CommitOptions{Replace: true})
			return done.Removed, err
		}, func(s twoTags) (twoTags, uint64) { return twoTags{bit, s.b}, ones(s.a &^ bit) }},
	}[rng.IntN(6)]
}

func TestHistoriesAreLinearizable(t *testing.T) {
	model := porcupine.Model{
		Init: func() any { return twoTags{} },
		Step: func(state, input, output any) (bool, any) {
			next, want := input.(call).model(state.(twoTags))
			return output == want, next
		},
	}
	for seed := *firstSeed; seed < *firstSeed+5**seeds; seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			db := openOn(t, simdisk.New(), Options{})
			write(t, db, tagged("a"), tagged("b"))
			const clients, each = 6, 60
			history := make([]porcupine.Operation, clients*each)
			var clock atomic.Int64
			var running sync.WaitGroup
			for client := range clients {
				running.Go(func() {
					rng := rand.New(rand.NewPCG(seed, uint64(client)))
					for i := range each {
						c, start := randomCall(rng), clock.Add(1)
						output, err := c.run(t, db)
						history[client*each+i] = porcupine.Operation{ClientId: client, Input: c, Call: start, Output: output, Return: clock.Add(1)}
						if err != nil {
							t.Errorf("%s: %v", c.name, err)
						}
					}
				})
			}
			if running.Wait(); !porcupine.CheckOperations(model, history) {
				t.Error("no order of the calls explains their results")
			}
		})
	}
}
