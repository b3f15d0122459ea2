package engine

import (
	"math"
	"math/bits"
	"slices"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/radix"
	"github.com/throngdb/throng/engine/value"
)

const (
	// maxCollected is how many users' values may be gathered to find one rank.
	maxCollected = 1 << 16
	// rankBits is how much more of a rank's key each pass finds.
	rankBits = 16
)

// orderKey ascends with a number. Two that agree in their first 14 digits or so
// may share it.
func orderKey(cell catalog.Cell) uint64 {
	magnitude := cell.Main >> 1
	if magnitude == 0 {
		return 1 << 63
	}
	// Spread to 18 digits, a number is the same whichever scale it was written in.
	digits := int(math.Float64bits(float64(magnitude))>>52-1023) * 1233 >> 12
	for digits < value.MaxDigits && magnitude >= tens[digits] {
		digits++
	}
	exponent := uint64(int64(digits) - catalog.Unsign(cell.Extra) + value.MaxScale + 1)
	key := exponent<<53 | magnitude*tens[value.MaxDigits-digits]>>7
	if cell.Main&1 == 1 {
		return 1<<63 - key
	}
	return 1<<63 + key
}

var tens = func() (powers [value.MaxDigits + 1]uint64) {
	for i := range powers {
		powers[i] = uint64(math.Pow10(i))
	}
	return powers
}()

// sortedNumbers returns the numbers in order. It sorts them by as much of their keys as
// fits above an index, and compares only those that agree in that.
func sortedNumbers(numbers []leader[catalog.Cell]) []leader[catalog.Cell] {
	indexBits := bits.Len(uint(len(numbers)))
	keys, sorted := make([]uint64, len(numbers)), make([]leader[catalog.Cell], len(numbers))
	for i, n := range numbers {
		keys[i] = orderKey(n.key)>>indexBits<<indexBits | uint64(i)
	}
	radix.Sort(keys, indexBits)
	first := 0
	for i, key := range keys {
		sorted[i] = numbers[key&(1<<indexBits-1)]
		if i+1 == len(keys) || (keys[i+1]^key)>>indexBits != 0 {
			slices.SortFunc(sorted[first:i+1], func(a, b leader[catalog.Cell]) int { return a.key.Number().Compare(b.key.Number()) })
			first = i + 1
		}
	}
	return sorted
}

func atRank(sorted []leader[catalog.Cell], rank uint64) value.Number {
	for rank >= sorted[0].count {
		rank, sorted = rank-sorted[0].count, sorted[1:]
	}
	return sorted[0].key.Number()
}

// atRanks returns the numbers that so many of the users come before. It leaves
// listed values in order.
//
// Values that are not listed may all differ, so they are never held at once.
// Each pass narrows every rank to those who share more leading bits of its key,
// until few enough are left to sort.
func (c *cells) atRanks(ranks []uint64, users uint64) (numbers []value.Number, _ error) {
	if c.isListed {
		c.listed = sortedNumbers(c.listed)
		for _, rank := range ranks {
			numbers = append(numbers, atRank(c.listed, rank))
		}
		return numbers, nil
	}
	prefixes, unknown := make([]uint64, len(ranks)), uint(64)
	// The first rank with a prefix stands for all that have it.
	owner := func(key uint64) int { return slices.Index(prefixes, key>>unknown) }
	for ; users > maxCollected && unknown > 0; unknown -= rankBits {
		counts, err := tableCells(c, len(ranks)<<rankBits, func(cell catalog.Cell) int {
			key := orderKey(cell)
			return owner(key)<<rankBits | int(key>>(unknown-rankBits)%(1<<rankBits))
		})
		if err != nil {
			return nil, err
		}
		users = 0
		for i := len(ranks) - 1; i >= 0; i-- {
			own, next := counts[slices.Index(prefixes, prefixes[i])<<rankBits:], 0
			for ; ranks[i] >= own[next]; next++ {
				ranks[i] -= own[next]
			}
			prefixes[i], users = prefixes[i]<<rankBits|uint64(next), max(users, own[next])
		}
	}
	counts, err := countCells(c, func(cell catalog.Cell) (catalog.Cell, bool) { return cell, owner(orderKey(cell)) >= 0 })
	if err != nil {
		return nil, err
	}
	left := make([][]leader[catalog.Cell], len(ranks))
	for cell, count := range counts {
		i := owner(orderKey(cell))
		left[i] = append(left[i], leader[catalog.Cell]{cell, count})
	}
	for i, rank := range ranks {
		left[i] = sortedNumbers(left[i])
		numbers = append(numbers, atRank(left[slices.Index(prefixes, prefixes[i])], rank))
	}
	if unknown == 64 {
		c.listed, c.isListed = left[0], true
	}
	return numbers, nil
}
