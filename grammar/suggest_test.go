package grammar

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/agnivade/levenshtein"
)

func TestSuggest(t *testing.T) {
	names := []string{"subscribed", "unsubscribed", "vip", "tag:member", "active_7d", "active_1d", "a", "活跃会员", "Country"}
	for name, want := range map[string]string{
		"unsubscibed": "unsubscribed",
		"vpi":         "vip",
		"tag:vip":     "vip",
		"member":      "tag:member",
		"active_3d":   "active_1d",
		"COUNTY":      "Country",
		"活跃会圆":        "活跃会员",
		"b":           "",
		"revenue":     "",
	} {
		for range 2 {
			if got, ok := Suggest(name, slices.Values(names)); got != want || ok != (want != "") {
				t.Errorf("Suggest(%q) = %q, %v; want %q", name, got, ok, want)
			}
			slices.Reverse(names)
		}
	}
}

func TestSuggestMatchesCountingEveryEdit(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("abB:á活") // á shares its tally with a
	word := func() string {
		runes := make([]rune, 1+random.IntN(9))
		for i := range runes {
			runes[i] = letters[random.IntN(len(letters))]
		}
		return string(runes)
	}
	for range 3000 {
		name, names := word(), make([]string, 20)
		for i := range names {
			names[i] = word()
		}
		a := strings.ToLower(name)
		want, fewest := "", min(3, (len([]rune(a))+1)/3)+1
		for _, candidate := range slices.Sorted(slices.Values(names)) {
			b := strings.ToLower(candidate)
			edits := levenshtein.ComputeDistance(a, b)
			if strings.HasSuffix(a, ":"+b) || strings.HasSuffix(b, ":"+a) || edits == 2 && sameLetters(a, b) {
				edits = 1
			}
			if edits < fewest {
				want, fewest = candidate, edits
			}
		}
		if got, _ := Suggest(name, slices.Values(names)); got != want {
			t.Fatalf("Suggest(%q, %q) = %q; want %q", name, names, got, want)
		}
	}
}

func BenchmarkSuggest(b *testing.B) {
	names := make([]string, 100_000)
	for i := range names {
		names[i] = fmt.Sprintf("interest:%06d", i)
	}
	for _, name := range []string{"inter", "interest:054", "interest:05432", "inxerest:054321", "last_purchases"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Suggest(name, slices.Values(names))
			}
		})
	}
}
