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
	var listed []leader[int]
	for _, day := range slices.Sorted(maps.Keys(days)) {
		listed, valued = append(listed, leader[int]{day, days[day]}), valued+days[day]
	}
	period := max(b.Period, Daily)
	starts := inPeriods(listed, period, since)
	for b.Period == 0 && len(starts) > b.Limit && period < Yearly {
		period++
		starts = inPeriods(listed, period, since)
	}
	if b.Since == "" {
		starts = starts[max(0, len(starts)-b.Limit):]
	}
	for _, start := range starts[:min(len(starts), b.Limit)] {
		b.result.Groups = append(b.result.Groups,
			Group{Label: period.label(start.key), Condition: period.condition(b.result.By, start.key), Count: start.count})
	}
	b.result.Period = period
	return valued, nil
}

// inPeriods adds up the counts of ascending days by the first day of their period,
// from the period of the day since on.
func inPeriods(days []leader[int], period Period, since int) (starts []leader[int]) {
	next := period.start(since, 0)
	for _, day := range days {
		if day.key >= next {
			starts, next = append(starts, leader[int]{key: period.start(day.key, 0)}), period.start(day.key, 1)
		}
		if len(starts) > 0 {
			starts[len(starts)-1].count += day.count
		}
	}
	return starts
}
