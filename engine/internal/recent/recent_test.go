package recent

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestKeepsWhatIsUsedWithinTheBudget(t *testing.T) {
	const budget, keys = 100_000, 200
	m, latest, random := New[int64](budget), map[string]*int64{}, rand.New(rand.NewPCG(1, 1))
	hot := new(int64)
	m.Put("hot", hot, 0)
	for range 5000 {
		key, bytes := fmt.Sprint(random.IntN(keys)), random.Int64N(budget/10)
		latest[key] = &bytes
		if m.Put(key, &bytes, bytes); m.Get(key) != &bytes || m.Get("hot") != hot {
			t.Fatal("a value in use was forgotten")
		}
		if other := fmt.Sprint(random.IntN(keys)); m.Get(other) != nil && m.Get(other) != latest[other] {
			t.Fatal("a replaced value came back")
		}
		var held int64
		for _, generation := range []map[string]weighed[int64]{m.newer, m.older} {
			for _, w := range generation {
				held += *w.value
			}
		}
		if held > budget {
			t.Fatalf("it holds %d bytes", held)
		}
	}
	if m.Clear(); m.Get("hot") != nil {
		t.Error("a value outlived Clear")
	}
}
