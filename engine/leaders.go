package engine

import (
	"cmp"
	"slices"
)

// leaders keeps the keys with the highest counts, in memory that does not grow
// with how many are offered.
type leaders[K any] struct {
	limit   int
	order   func(a, b K) int // settles a tie
	best    []leader[K]
	cut     bool   // best[limit-1] is the one to beat
	offered uint64 // keys with a count
}

type leader[K any] struct {
	key   K
	count uint64
}

func newLeaders[K any](limit int, order func(a, b K) int) *leaders[K] {
	return &leaders[K]{limit: limit, order: order}
}

func (l *leaders[K]) compare(a, b leader[K]) int {
	if a.count != b.count {
		return cmp.Compare(b.count, a.count)
	}
	return l.order(a.key, b.key)
}

func (l *leaders[K]) offer(key K, count uint64) {
	if count == 0 {
		return
	}
	l.offered++
	if next := (leader[K]{key, count}); !l.cut || l.compare(next, l.best[l.limit-1]) < 0 {
		if l.best = append(l.best, next); len(l.best) >= 2*l.limit {
			l.best, l.cut = l.ranked(), true
		}
	}
}

// bar returns the leader that an offer has to beat, if there is one yet.
func (l *leaders[K]) bar() (_ leader[K], ok bool) {
	if !l.cut {
		return leader[K]{}, false
	}
	return l.best[l.limit-1], true
}

// ranked returns the leaders, highest first.
func (l *leaders[K]) ranked() []leader[K] {
	slices.SortFunc(l.best, l.compare)
	return l.best[:min(len(l.best), l.limit)]
}
