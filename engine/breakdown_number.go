package engine

import (
	"math"
	"math/big"
	"math/bits"
	"slices"
	"sort"
	"strings"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

// Summary describes a number among the users who have it. All but the mean are
// exact, and all are decimals.
type Summary struct {
	Sum, Mean   string
	Percentiles []Percentile
}

// Percentile is the least value that at least so many in a hundred do not
// exceed. Those for 0 and 100 are the lowest and the highest value.
type Percentile struct {
	Percent int
	Value   string
}

var (
	percents = []int{0, 5, 25, 50, 75, 90, 95, 99, 100}
	// A round width is one of these times a power of ten.
	roundSteps = []int64{1, 2, 5}
)

func (b *splitting) byNumber(a *catalog.Attribute) (uint64, error) {
	var width *big.Rat
	if n, ok := value.ParseNumber(b.Width); ok && n.Mantissa > 0 {
		width = n.Rat()
	} else if b.Width != "" {
		return 0, errorf(ErrInvalid, "the width %.40q is not a number above zero", b.Width)
	}
	c, err := b.cells(a, a.Fields[catalog.MainField], a.Fields[catalog.ExtraField])
	if err != nil {
		return 0, err
	}
	sum, valued, err := c.sum(a.Scales)
	if err != nil || valued < b.version.fewest() {
		return valued, err
	}
	ranks := make([]uint64, len(percents))
	for i, percent := range percents {
		ranks[i] = max(1, (valued*uint64(percent)+99)/100) - 1
	}
	values, err := c.atRanks(ranks, valued)
	if err != nil {
		return 0, err
	}
	mean := new(big.Float).SetRat(new(big.Rat).Quo(sum, new(big.Rat).SetUint64(valued)))
	rounded, _ := new(big.Rat).SetString(mean.Text('e', 14))
	b.result.Summary = &Summary{Sum: decimal(sum), Mean: decimal(rounded)}
	for i, percent := range percents {
		if min(ranks[i]+1, valued-ranks[i]) >= b.version.fewest() { // an outlier is one user's value
			b.result.Summary.Percentiles = append(b.result.Summary.Percentiles, Percentile{percent, decimal(values[i].Rat())})
		}
	}
	if width == nil && c.isListed && b.byValue(c) {
		return valued, nil
	}
	return valued, b.byBins(c, a.Scales, values[0].Rat(), values[len(values)-1].Rat(), width)
}

// decimal spells a number that has finitely many decimals.
func decimal(r *big.Rat) string {
	decimals, _ := r.FloatPrec()
	return r.FloatString(decimals)
}

// sum adds up the values, whose scales are among the given ones.
func (c *cells) sum(scales []uint64) (_ *big.Rat, users uint64, _ error) {
	type total struct{ High, Low, Users uint64 }
	plus := func(t total, high, low, users uint64) total {
		low, carry := bits.Add64(t.Low, low, 0)
		return total{t.High + high + carry, low, t.Users + users}
	}
	size := 2 * (int(slices.Max(append([]uint64{0}, scales...))) + 1)
	totals, err := visitCells(c, func() []total { return make([]total, size) }, func(totals []total, some cellBatch) {
		for i := range some.main {
			cell, users := some.cell(i), some.users(i)
			t := &totals[2*cell.Extra+cell.Main&1] // by scale and sign
			high, low := bits.Mul64(cell.Main>>1, users)
			*t = plus(*t, high, low, users)
		}
	}, func(all, more []total) []total {
		for i, t := range more {
			all[i] = plus(all[i], t.High, t.Low, t.Users)
		}
		return all
	})
	sum := new(big.Rat)
	for i, t := range totals {
		if t.Users > 0 {
			n := new(big.Int).SetUint64(t.High)
			n.Lsh(n, 64).Add(n, new(big.Int).SetUint64(t.Low))
			unit := catalog.Cell{Main: 2 | uint64(i&1), Extra: uint64(i / 2)}.Number().Rat()
			sum.Add(sum, unit.Mul(unit, new(big.Rat).SetInt(n)))
			users += t.Users
		}
	}
	return sum, users, err
}

// byValue gives each value a group, if they are few enough. They must be in order.
func (b *splitting) byValue(c *cells) bool {
	var groups []Group
	name := grammar.QuoteName(b.result.By)
	for i, l := range c.listed {
		if i == 0 || l.key.Number().Compare(c.listed[i-1].key.Number()) != 0 {
			if len(groups) == b.Limit {
				return false
			}
			text := l.key.Number().Trim().String()
			groups = append(groups, Group{Label: text, Condition: name + " = " + text})
		}
		groups[len(groups)-1].Count += l.count
	}
	if slices.ContainsFunc(groups, func(g Group) bool { return g.Count < b.version.fewest() }) {
		return false
	}
	b.result.Groups = groups
	return true
}

func floor(r *big.Rat) *big.Int { return new(big.Int).Div(r.Num(), r.Denom()) }

// binsOf returns the number of the bin that holds low, and how many reach to high.
func binsOf(low, high, width *big.Rat) (first, count *big.Int) {
	first, count = floor(new(big.Rat).Quo(low, width)), floor(new(big.Rat).Quo(high, width))
	return first, count.Sub(count, first).Add(count, big.NewInt(1))
}

// roundWidth returns the least round width whose bins fit a limit, and is no
// finer than the numbers themselves.
func roundWidth(low, high *big.Rat, scales []uint64, limit int) *big.Rat {
	finest := 0
	for _, scale := range scales {
		finest = max(finest, int(catalog.Unsign(scale)))
	}
	// Bins start at multiples of the width, so numbers of both signs need two.
	most := big.NewInt(int64(max(limit, 2)))
	for exponent := -finest; ; exponent++ {
		for _, step := range roundSteps {
			width := new(big.Rat).Mul(big.NewRat(step, 1), value.Power(exponent))
			if _, count := binsOf(low, high, width); count.Cmp(most) <= 0 {
				return width
			}
		}
	}
}

// byBins makes up to Limit bins of one width, from the lowest value on.
func (b *splitting) byBins(c *cells, scales []uint64, low, high, width *big.Rat) error {
	if width == nil {
		width = roundWidth(low, high, scales, b.Limit)
	}
	first, count := binsOf(low, high, width)
	edges := make([]*big.Rat, b.Limit+1)
	if count.IsInt64() && count.Int64() < int64(b.Limit) {
		edges = edges[:count.Int64()+1]
	}
	for i := range edges {
		edges[i] = new(big.Rat).SetInt(new(big.Int).Add(first, big.NewInt(int64(i))))
		edges[i].Mul(edges[i], width)
	}
	// For each scale, the least mantissa that reaches each edge but the first.
	reaches := make([][]int64, slices.Max(scales)+1)
	for _, scale := range scales {
		down := new(big.Rat).Neg(value.Power(int(catalog.Unsign(scale))))
		for _, edge := range edges[1:] {
			least := floor(new(big.Rat).Mul(edge, down))
			if least.Neg(least); !least.IsInt64() {
				least.SetInt64(int64(least.Sign()) * math.MaxInt64)
			}
			reaches[scale] = append(reaches[scale], least.Int64())
		}
	}
	counts, err := tableCells(c, len(edges)-1, func(cell catalog.Cell) int {
		least, mantissa := reaches[cell.Extra], catalog.Unsign(cell.Main)
		return sort.Search(len(least), func(i int) bool { return least[i] > mantissa })
	})
	name := grammar.QuoteName(b.result.By)
	for i, users := range counts {
		from, to := decimal(edges[i]), decimal(edges[i+1])
		b.result.Groups = append(b.result.Groups,
			Group{Label: from + " to <" + to, Condition: strings.Join([]string{name, ">=", from, "AND", name, "<", to}, " "), Count: users})
	}
	b.result.Width = decimal(width)
	return err
}
