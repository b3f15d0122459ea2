package sample

import (
	"math/rand/v2"

	"github.com/throngdb/throng/engine/value"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// The events, by their index in EventRows.
const (
	purchase uint32 = iota
	cart
	checkIn
)

const daysOfEvents = 365

// drawEvents gives the customers a year of purchases, carts and check-ins.
func drawEvents(random *rand.Rand, customers []uint32, today int64) *throngv1.EventRows {
	rows := &throngv1.EventRows{
		Ids:     &throngv1.Ids{},
		Events:  []string{purchase: "purchase", cart: "cart", checkIn: "check_in"},
		Times:   &throngv1.Times{Forms: []throngv1.TimeForm{throngv1.TimeForm_TIME_FORM_LOCAL}},
		Amounts: &throngv1.Numbers{},
	}
	for _, id := range customers {
		add := func(event uint32, daysAgo, hour, cents int) {
			rows.Ids.Integers = append(rows.Ids.Integers, id)
			rows.EventIndexes = append(rows.EventIndexes, event)
			rows.Times.Seconds = append(rows.Times.Seconds, (today-int64(daysAgo))*value.SecondsPerDay+int64(hour)*60*60)
			rows.Amounts.Mantissas = append(rows.Amounts.Mantissas, int64(cents))
			rows.Amounts.Scales = append(rows.Amounts.Scales, 2)
		}
		orders := 1
		if random.IntN(10) == 0 { // a regular
			orders += 1 + random.IntN(12)
		}
		for range orders {
			add(purchase, random.IntN(daysOfEvents), 8+random.IntN(14), 490+100*favourLow(random, 200))
		}
		if random.IntN(4) == 0 {
			add(cart, favourLow(random, daysOfEvents), 8+random.IntN(14), 0)
		}
		if random.IntN(20) == 0 { // a run of check-ins, which half of them are still on
			ended := random.IntN(2) * random.IntN(daysOfEvents-20)
			for day := range 1 + favourLow(random, 20) {
				add(checkIn, ended+day, 7, 0)
			}
		}
	}
	return rows
}
