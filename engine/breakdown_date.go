package engine

import (
	"maps"
	"slices"

	"github.com/throngdb/throng/engine/internal/catalog"
)

// byDate leaves out the periods that hold nobody, so that a placeholder such as
// 9999-12-31 costs one group and not thousands.
func (b *splitting) byDate(a *catalog.Attribute) (valued uint64, _ error) {
	c, err := b.cells(a, a.Fields[catalog.MainField], nil)
	if err != nil {
		return 0, err
	}
	days, err := countCells(c, func(cell catalog.Cell) (int, bool) { return int(catalog.Unsign(cell.Main)), true })
	if err != nil {
		return 0, err
	}
	since, err := sinceDay(b.Since)
	if err != nil {
		return 0, err
	}
	period, counts := max(b.Period, Daily), map[int]uint64{}
	for ; ; period++ {
		clear(counts)
		valued = 0
		for day, users := range days {
			if valued += users; day >= period.start(since, 0) {
				counts[period.start(day, 0)] += users
			}
		}
		if b.Period != 0 || len(counts) <= b.Limit || period == Yearly {
			break
		}
	}
	starts := slices.Sorted(maps.Keys(counts))
	if b.Since == "" {
		starts = starts[max(0, len(starts)-b.Limit):]
	}
	for _, start := range starts[:min(len(starts), b.Limit)] {
		b.result.Groups = append(b.result.Groups,
			Group{Label: period.label(start), Condition: period.condition(b.result.By, start), Count: counts[start]})
	}
	b.result.Period = period
	return valued, nil
}
