package keyspace

import (
	"bytes"
	"fmt"
	"testing"
)

func TestFoldingDropsWhatStringsHeldBefore(t *testing.T) {
	const keys = 20_000
	item := func(n int, text string) Item {
		return Item{Key: fmt.Append(nil, "key", n), Kind: String, Length: uint64(len(text)), Inline: []byte(text)}
	}
	all := make([]Item, keys)
	for n := range all {
		all[n] = item(n, "an ordinary value")
		all[n].New = true
	}
	all[1].Inline, all[2].Inline = []byte("secret overwritten"), []byte("secret deleted")
	s := Empty.With(all).With([]Item{item(1, "harmless"), {Key: []byte("key2")}})
	secrets := func(s *Space) (n int) {
		for _, sh := range &s.shards {
			for _, p := range sh.inline.table().pages {
				n += bytes.Count(p.base.Bytes(), []byte("secret"))
			}
		}
		return n
	}
	before := secrets(s)
	s = s.Folded()
	if after := secrets(s); before != 2 || after != 0 {
		t.Errorf("the pages held %d old values before the fold and %d after it, want 2 and 0", before, after)
	}
	if got := string(s.Find([]byte("key1")).Inline); got != "harmless" || s.Len() != keys-1 || s.Find([]byte("key2")).Kind != None {
		t.Errorf("after the fold, key1 is %q among %d keys", got, s.Len())
	}
}
