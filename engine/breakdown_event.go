package engine

import (
	"cmp"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/plan"
)

func (b *splitting) byEvent(e *catalog.Event) error {
	period := cmp.Or(b.Period, Daily)
	first, last := reach(e, b.day)
	starts, err := period.starts(b.Since, b.Limit, first, last)
	if err != nil {
		return err
	}
	terms := make([]plan.Term, len(starts))
	for i, start := range starts {
		terms[i] = b.graph.AnyDay(period.days(e, start, b.day))
	}
	inside, all, err := b.sift(terms)
	if err != nil {
		return err
	}
	for i, start := range starts {
		b.result.Groups = append(b.result.Groups, Group{
			Label: period.label(start), Condition: period.condition(b.result.By, start),
			Count: inside[i], All: all[i], Through: b.through(period, start, last),
		})
	}
	if b.Since != "" && len(starts) > 0 {
		first = starts[0]
	}
	if len(starts) > 0 {
		b.result.Distinct = uint64(period.count(first, last))
	}
	b.result.Period = period
	return nil
}
