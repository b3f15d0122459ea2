package main

import (
	"context"
	"fmt"
	"math/bits"
	"strings"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/engine/value"
)

// side is how many cohorts the table has, and for how many days each is followed.
const side = 30

// Every user signs up on one of the first days, and visits on a sixteenth of the
// days from then on.
type signups struct {
	day    draw
	visits [4]draw
}

func (s signups) stage(ctx context.Context, im *engine.Import, users int) error {
	rows := engine.EventRows{Events: []string{"signup", "visit"}}
	add := func(id, event uint32, day int) {
		rows.IDs.Integers, rows.EventIndexes = append(rows.IDs.Integers, id), append(rows.EventIndexes, event)
		rows.Times = append(rows.Times, value.DayStart(firstEventDay+day))
	}
	return inBatches(newAudience(users).known, func(ids []uint32) error {
		rows.IDs.Integers, rows.EventIndexes, rows.Times = rows.IDs.Integers[:0], rows.EventIndexes[:0], rows.Times[:0]
		for _, id := range ids {
			day, visits := int(s.day.at(int(id))%side), uint64(1<<side-1)
			for _, d := range s.visits {
				visits &= d.at(int(id))
			}
			for add(id, 0, day); visits != 0; visits &= visits - 1 {
				add(id, 1, day+bits.TrailingZeros64(visits))
			}
		}
		return im.AddEvents(ctx, rows)
	})
}

// tables spares ClickHouse the events. It gets a row for each user, with their
// cohort and a bit for each day after it, and also a bitmap for each day.
func (s signups) tables(users int) []string {
	return []string{
		fmt.Sprintf(`CREATE TABLE users (user UInt32, cohort UInt8, visits UInt32) ENGINE = Memory AS SELECT number AS user, %v %% %d AS cohort,
			bitAnd(bitAnd(bitAnd(%v, %v), bitAnd(%v, %v)), %d) AS visits FROM numbers(%d)`,
			s.day, side, s.visits[0], s.visits[1], s.visits[2], s.visits[3], 1<<side-1, users),
		`CREATE TABLE cohorts ENGINE = Memory AS SELECT cohort, groupBitmapState(user) AS members FROM users GROUP BY cohort`,
		`CREATE TABLE days ENGINE = Memory AS SELECT toUInt8(cohort + k) AS day, groupBitmapState(user) AS visitors
			FROM users ARRAY JOIN bitPositionsToArray(visits) AS k GROUP BY day`,
	}
}

func retentionForms() []string {
	var sums, pieces []string
	for k := range side {
		sums = append(sums, fmt.Sprintf("sum(bitTest(visits, %d)) * (cohort * %d + %d)", k, side, k+1))
	}
	// Ten days and the cohort make a key of 16 bits, for which it needs no hashing.
	for first := 0; first < side; first += 10 {
		pieces = append(pieces, fmt.Sprintf(`SELECT intDiv(key, 1024) AS c, arrayJoin(bitPositionsToArray(key %% 1024)) + %d AS k, n FROM
			(SELECT toUInt16(toUInt32(cohort) * 1024 + bitAnd(bitShiftRight(visits, %[1]d), 1023)) AS key, count() AS n FROM users GROUP BY key)`, first))
	}
	weighed := func(counts string) string {
		return fmt.Sprintf("SELECT sum(n * (c * %d + k + 1)) FROM (%s)", side, counts)
	}
	return []string{
		"SELECT sum(n) FROM (SELECT " + strings.Join(sums, " + ") + " AS n FROM users GROUP BY cohort)",
		weighed(strings.Join(pieces, " UNION ALL ")),
		weighed(`SELECT intDiv(key, 32) AS c, key % 32 AS k, n FROM
			(SELECT toUInt16(cohort * 32 + bit) AS key, count() AS n FROM users ARRAY JOIN bitPositionsToArray(visits) AS bit GROUP BY key)`),
		weighed(fmt.Sprintf(`SELECT cohort AS c, day - cohort AS k, bitmapAndCardinality(members, visitors) AS n
			FROM cohorts CROSS JOIN days WHERE day >= cohort AND day < cohort + %d`, side)),
	}
}

func retentionRace(ctx context.Context, b *bench) error {
	s := signups{b.draw("signup"), [4]draw{b.draw("visit 1"), b.draw("visit 2"), b.draw("visit 3"), b.draw("visit 4")}}
	db, err := b.openImported(ctx, func(im *engine.Import) error { return s.stage(ctx, im, b.users) })
	if err != nil {
		return err
	}
	return b.raceInsight(ctx, db, campaign{
		title:     "Retention",
		data:      fmt.Sprintf("%d users who sign up within %d days, and then visit on a sixteenth of the next %[2]d", b.users, side),
		asOf:      value.DayStart(firstEventDay + 2*side).String(),
		tables:    s.tables(b.users),
		questions: []question{{"all()", retentionForms()}},
	}, "30 cohorts by 30 days", func(segment *engine.Segment) (sum uint64, _ error) {
		cohorts, err := segment.Retention(ctx, engine.RetentionOptions{Event: "signup", Returning: "visit", Period: engine.Daily, Cohorts: side})
		for c, cohort := range cohorts {
			for k, n := range cohort.Returned {
				sum += n * uint64(c*side+k+1)
			}
		}
		return sum, err
	})
}
