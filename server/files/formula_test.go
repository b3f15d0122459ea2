package files

import (
	"math/rand/v2"
	"testing"
)

func TestNeedsGuard(t *testing.T) {
	for text, want := range map[string]bool{
		"=1+1": true, "@home": true, "-x": true, "+49 151": true, "-1+2": true, " =x": true, "'=x": true, "'+49": true, "-": true, "'007": true,
		"+4915112345": false, "-2.5": false, "a=b": false, "'quoted'": false, "'": false, "": false,
	} {
		if got := NeedsGuard(text); got != want {
			t.Errorf("NeedsGuard(%q) = %t", text, got)
		}
	}
}

func TestUnguardUndoesTheGuard(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10000 {
		var text string
		for range 1 + random.IntN(4) {
			text += string("'=+-@1.x "[random.IntN(9)])
		}
		written := text
		if NeedsGuard(text) {
			written = "'" + text
		}
		if got := string(Unguard([]byte(written))); got != text {
			t.Fatalf("%q was written as %q and read as %q", text, written, got)
		}
	}
}
