package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/engine/value"
)

// On each day, one user of every group has the event, and a tenth of those have
// it twice. A visit is one group on one day.
const (
	eventDays     = 30
	eventGroup    = 20
	firstEventDay = 20_000 // counted from 1970
	maxAmount     = 200
)

type eventLog struct {
	groups      int
	user, twice draw
	amounts     [2]draw
}

func (l eventLog) stage(ctx context.Context, im *engine.Import) (total int, err error) {
	for day := range eventDays {
		rows := engine.EventRows{Events: []string{"e"}}
		for group := range l.groups {
			visit, amounts := group*eventDays+day, l.amounts[:1]
			if l.twice.at(visit)%10 == 0 {
				amounts = l.amounts[:]
			}
			for _, amount := range amounts {
				rows.IDs.Integers = append(rows.IDs.Integers, uint32(group*eventGroup)+uint32(l.user.at(visit)%eventGroup))
				rows.Times = append(rows.Times, value.DayStart(firstEventDay+day))
				rows.Amounts = append(rows.Amounts, value.Number{Mantissa: 1 + int64(amount.at(visit)%maxAmount)})
			}
			if len(rows.Times) >= 1<<16 || group == l.groups-1 {
				if err := im.AddEvents(ctx, rows); err != nil {
					return 0, err
				}
				total += len(rows.Times)
				rows.IDs.Integers, rows.Times, rows.Amounts = rows.IDs.Integers[:0], rows.Times[:0], rows.Amounts[:0]
			}
		}
	}
	return total, nil
}

// tables gives ClickHouse the events nearly in order of user, with a table for
// each range of users. Both keep its hash tables in the CPU's cache.
func (l eventLog) tables() (names, statements []string) {
	const groupsPerTable = 1_000_000 / eventGroup
	for first := 0; first < l.groups; first += groupsPerTable {
		name := fmt.Sprint("events", len(names))
		names = append(names, name)
		statements = append(statements, fmt.Sprintf(`CREATE TABLE %s (user UInt32, day UInt8, amount UInt8) ENGINE = Memory AS
			SELECT intDiv(number, %[2]d) * %[3]d + %[4]v %% %[3]d AS user, number %% %[2]d AS day, 1 + drawn %% %[5]d AS amount
			FROM numbers(%d, %d) ARRAY JOIN arrayResize([%v, %v], 1 + (%v %% 10 = 0)) AS drawn`,
			name, eventDays, eventGroup, l.user, maxAmount,
			first*eventDays, min(groupsPerTable, l.groups-first)*eventDays, l.amounts[0], l.amounts[1], l.twice))
	}
	return names, statements
}

// groupBy returns ClickHouse's ways to count the users whose events pass a test:
// table by table, and all tables at once. One GROUP BY over all of the events is
// slower, and needs gigabytes.
func groupBy(tables []string, having string) []string {
	count := func(table string) string {
		return fmt.Sprintf("(SELECT count() AS n FROM (SELECT user FROM %s WHERE day < %d GROUP BY user HAVING %s))", table, eventDays, having)
	}
	var counts []string
	for _, table := range tables {
		counts = append(counts, count(table))
	}
	return []string{
		"SELECT arraySum(CAST([" + strings.Join(counts, ", ") + "], 'Array(UInt64)'))",
		"SELECT sum(n) FROM (" + strings.Join(counts, " UNION ALL ") + ")",
	}
}

func eventCampaign(ctx context.Context, b *bench) error {
	log := eventLog{b.users / eventGroup, b.draw("user"), b.draw("twice"), [2]draw{b.draw("amount"), b.draw("second amount")}}
	var events int
	dir, err := b.importDatabase(ctx, func(im *engine.Import) (err error) {
		events, err = log.stage(ctx, im)
		return err
	})
	if err != nil {
		return err
	}
	db, scanning, err := b.openBoth(dir)
	if err != nil {
		return err
	}
	names, statements := log.tables()
	return b.raceCampaign(ctx, db, campaign{
		title:    "Events",
		data:     fmt.Sprintf("%d events of %d users, with amounts from 1 to %d", events, b.users, maxAmount),
		asOf:     value.DayStart(firstEventDay + eventDays - 1).String(),
		tables:   statements,
		scanning: scanning,
		questions: []question{
			{"count(e IN LAST 30 DAYS) >= 3", groupBy(names, "count() >= 3")},
			{"sum(e IN LAST 30 DAYS) >= 300", groupBy(names, "sum(amount) >= 300")},
		},
	})
}
