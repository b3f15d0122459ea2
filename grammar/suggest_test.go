package grammar

import (
	"fmt"
	"slices"
	"testing"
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

func BenchmarkSuggest(b *testing.B) {
	names := make([]string, 100_000)
	for i := range names {
		names[i] = fmt.Sprintf("interest:%06d", i)
	}
	for b.Loop() {
		Suggest("inxerest:054321", slices.Values(names))
	}
}
