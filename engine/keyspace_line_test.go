package engine

import (
	"testing"
	"testing/synctest"
	"time"
)

// The clock here is synctest's, so the waits are exact.
func TestAKeyJobWaitsOnlyForACrowdOfSmallChanges(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name                   string
		before, bytesEach, now int
		want                   time.Duration
	}{
		{"few callers", minCrowd - 1, 10, 1, 0},
		{"large changes", 50, smallChange + 1, 1, 0},
		{"no changes", 50, 0, 1, 0},
		{"nearly all come back", 50, 10, 45, 44 * time.Microsecond},
		{"some have left", 50, 10, 3, crowdTime},
	} {
		synctest.Test(t, func(t *testing.T) {
			var line keyLine
			var first *keyJob
			for range c.before {
				first, _ = line.join(nil)
			}
			first.logged = c.before * c.bytesEach
			line.finish(first)

			start := time.Now()
			k, leads := line.join(nil)
			for i := 1; i < c.now; i++ {
				time.AfterFunc(time.Duration(i)*time.Microsecond, func() { line.join(nil) })
			}
			k.awaitCrowd()
			if line.seal(k); !leads || len(k.changes) != c.now || time.Since(start) != c.want {
				t.Errorf("%s: %d of %d joined in %v, want %v", c.name, len(k.changes), c.now, time.Since(start), c.want)
			}
		})
	}
}
