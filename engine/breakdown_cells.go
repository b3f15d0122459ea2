package engine

import (
	"context"
	"math/bits"
	"slices"
	"sync"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/exec"
	"github.com/throngdb/throng/engine/internal/plan"
	"github.com/throngdb/throng/engine/internal/sliced"
)

const (
	// Up to this many binary digits in use, a table can count every possible value.
	maxTableDigits = 22
	// maxKeys bounds the memory of countCells. The calendar has fewer days.
	maxKeys = 4_000_000
)

// cells is the values that a segment's users have for an attribute.
type cells struct {
	*splitting
	// listed has each distinct value, if they are few enough to be at hand.
	listed   []leader[catalog.Cell]
	isListed bool
	// Otherwise each visit is a pass over these roots.
	roots      *plan.Shared
	mainDigits int
}

// rootsOf plans the segment's users who have a value, and then some digits.
func (b *splitting) rootsOf(a *catalog.Attribute, digits sliced.Field) *plan.Shared {
	j := b.graph
	return j.Sets(append([]plan.Term{j.Extend(plan.And, b.members, j.Stored(a.Users))}, j.Digits(digits)...)...)
}

func (b *splitting) unlistedCells(a *catalog.Attribute, main, extra sliced.Field) *cells {
	return &cells{splitting: b, roots: b.rootsOf(a, slices.Concat(main, extra)), mainDigits: len(main)}
}

func (b *splitting) cells(a *catalog.Attribute, main, extra sliced.Field) (*cells, error) {
	digits := slices.Concat(main, extra)
	sizes, err := summed(b.ctx, func() (own []uint64, _ error) {
		for _, digit := range digits {
			own = append(own, digit.Count())
		}
		return append(own, a.Users.Count()), nil
	})
	if err != nil {
		return nil, err
	}
	// A digit that nobody or everybody has tells no two values apart.
	var base catalog.Cell
	var weights []catalog.Cell
	var varying sliced.Field
	for i, digit := range digits {
		weight := catalog.Cell{Main: 1 << i}
		if i >= len(main) {
			weight = catalog.Cell{Extra: 1 << (i - len(main))}
		}
		if sizes[i] == sizes[len(digits)] {
			base = catalog.Cell{Main: base.Main | weight.Main, Extra: base.Extra | weight.Extra}
		} else if sizes[i] > 0 {
			weights, varying = append(weights, weight), append(varying, digit)
		}
	}
	if len(varying) > maxTableDigits {
		return b.unlistedCells(a, main, extra), nil
	}
	counts, err := b.version.census(b.ctx, b.rootsOf(a, varying), 1<<len(varying))
	distinct := 0
	for range counts.All {
		distinct++
	}
	c := &cells{splitting: b, isListed: true, listed: make([]leader[catalog.Cell], 0, distinct)}
	cell, last := base, uint64(0)
	for number, count := range counts.All {
		for changed := number ^ last; changed != 0; changed &= changed - 1 {
			weight := weights[bits.TrailingZeros64(changed)]
			cell = catalog.Cell{Main: cell.Main ^ weight.Main, Extra: cell.Extra ^ weight.Extra}
		}
		c.listed, last = append(c.listed, leader[catalog.Cell]{cell, count}), number
	}
	return c, err
}

// census is the executor's, on all of the data.
func (v *Version) census(ctx context.Context, roots *plan.Shared, limit int) (exec.Counts, error) {
	return pooled(ctx, func() (exec.Counts, error) { return v.db.executor.Census(ctx, roots, limit) }, exec.Counts.Absorb)
}

// cellBatch is some values. Without counts, each is one user's.
type cellBatch struct{ main, extra, counts []uint64 }

func (b *cellBatch) cell(i int) catalog.Cell { return catalog.Cell{Main: b.main[i], Extra: b.extra[i]} }

func (b *cellBatch) users(i int) uint64 {
	if b.counts == nil {
		return 1
	}
	return b.counts[i]
}

// visitCells adds every value to a part that no two goroutines share, and merges the parts.
func visitCells[P any](c *cells, newPart func() P, add func(part P, some cellBatch), merge func(all, more P) P) (P, error) {
	if c.isListed {
		part, some := newPart(), cellBatch{}
		for listed := range slices.Chunk(c.listed, 1024) {
			some = cellBatch{some.main[:0], some.extra[:0], some.counts[:0]}
			for _, l := range listed {
				some.main, some.extra, some.counts = append(some.main, l.key.Main), append(some.extra, l.key.Extra), append(some.counts, l.count)
			}
			add(part, some)
		}
		return part, nil
	}
	return pooled(c.ctx, func() (P, error) {
		parts, err := readCells(c, newPart, add)
		for _, part := range parts[1:] {
			parts[0] = merge(parts[0], part)
		}
		return parts[0], err
	}, merge)
}

// readCells makes a pass over the users, and returns at least one part.
func readCells[P any](c *cells, newPart func() P, add func(part P, some cellBatch)) (parts []P, _ error) {
	var mu sync.Mutex
	err := c.version.db.executor.Read(c.ctx, c.roots, c.mainDigits, func() exec.Values {
		mu.Lock()
		defer mu.Unlock()
		part := newPart()
		parts = append(parts, part)
		return func(main, extra []uint64) { add(part, cellBatch{main: main, extra: extra}) }
	})
	return parts, err
}

// countCells counts the values by a key, leaving out those that have none.
func countCells[K comparable](c *cells, key func(catalog.Cell) (K, bool)) (map[K]uint64, error) {
	counts, err := visitCells(c, func() map[K]uint64 { return map[K]uint64{} }, func(part map[K]uint64, some cellBatch) {
		for i := range some.main {
			if k, ok := key(some.cell(i)); ok && len(part) <= maxKeys {
				part[k] += some.users(i)
			}
		}
	}, func(all, more map[K]uint64) map[K]uint64 {
		for k, users := range more {
			all[k] += users
		}
		return all
	})
	if len(counts) > maxKeys {
		return nil, errorf(ErrInvalid, "%q falls into more than %d groups; choose a greater width", c.result.By, maxKeys)
	}
	return counts, err
}

// tableCells is countCells for keys from 0 up to a size. Others are left out.
func tableCells(c *cells, size int, key func(catalog.Cell) int) ([]uint64, error) {
	return visitCells(c, func() []uint64 { return make([]uint64, size) }, func(part []uint64, some cellBatch) {
		for i := range some.main {
			if k := key(some.cell(i)); uint(k) < uint(len(part)) {
				part[k] += some.users(i)
			}
		}
	}, addUp)
}
