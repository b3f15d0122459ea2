package engine

import (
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

func (b *splitting) cells(a *catalog.Attribute, main, extra sliced.Field) (*cells, error) {
	j := b.graph
	terms := []plan.Term{j.Extend(plan.And, b.members, j.Stored(a.Users))}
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
	c := &cells{splitting: b, mainDigits: len(main), isListed: len(varying) <= maxTableDigits}
	if !c.isListed {
		c.roots = j.Sets(slices.Concat(terms, j.Digits(main), j.Digits(extra))...)
		return c, nil
	}
	counts, err := summed(b.ctx, func() ([]uint32, error) {
		return b.version.db.executor.Census(b.ctx, j.Sets(append(terms, j.Digits(varying)...)...), 1<<len(varying))
	})
	for number, count := range counts {
		if count == 0 {
			continue
		}
		cell := base
		for d, weight := range weights {
			bit := uint64(number >> d & 1)
			cell = catalog.Cell{Main: cell.Main | bit*weight.Main, Extra: cell.Extra | bit*weight.Extra}
		}
		c.listed = append(c.listed, leader[catalog.Cell]{cell, uint64(count)})
	}
	return c, err
}

// visitCells adds every value, with how many users it stands for, to a part that
// no two goroutines share, and merges the parts.
func visitCells[P any](c *cells, newPart func() P, add func(part P, cell catalog.Cell, users uint64), merge func(all, more P) P) (P, error) {
	if c.isListed {
		part := newPart()
		for _, l := range c.listed {
			add(part, l.key, l.count)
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
func readCells[P any](c *cells, newPart func() P, add func(part P, cell catalog.Cell, users uint64)) (parts []P, _ error) {
	var mu sync.Mutex
	err := c.version.db.executor.Read(c.ctx, c.roots, c.mainDigits, func() exec.Values {
		mu.Lock()
		defer mu.Unlock()
		part := newPart()
		parts = append(parts, part)
		return func(main, extra []uint64) {
			for i := range main {
				add(part, catalog.Cell{Main: main[i], Extra: extra[i]}, 1)
			}
		}
	})
	return parts, err
}

// countCells counts the values by a key, leaving out those that have none.
func countCells[K comparable](c *cells, key func(catalog.Cell) (K, bool)) (map[K]uint64, error) {
	counts, err := visitCells(c, func() map[K]uint64 { return map[K]uint64{} }, func(part map[K]uint64, cell catalog.Cell, users uint64) {
		if k, ok := key(cell); ok && len(part) <= maxKeys {
			part[k] += users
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
	return visitCells(c, func() []uint64 { return make([]uint64, size) }, func(part []uint64, cell catalog.Cell, users uint64) {
		if k := key(cell); uint(k) < uint(len(part)) {
			part[k] += users
		}
	}, addUp)
}
