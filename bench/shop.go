package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/engine/value"
)

// A shop's users all have each kind of attribute, with values as uneven as real
// ones, and some have events on each of the days up to today.
type shop struct {
	*rand.Rand
	users, today int
}

const shopDays = 90

func (b *bench) newShop(users int) shop {
	return shop{b.random(), users, int(time.Now().Unix() / (24 * 60 * 60))}
}

func (s shop) stage(ctx context.Context, im *engine.Import) error {
	err := inBatches(newAudience(s.users).known, func(ids []uint32) error {
		var members []uint32
		for _, id := range ids {
			if s.IntN(10) < 4 {
				members = append(members, id)
			}
		}
		if err := im.Add(ctx, engine.IDs{Integers: members}, "member"); err != nil {
			return err
		}
		return im.AddTable(ctx, engine.IDs{Integers: ids}, s.columns(ids), nil)
	})
	for day := s.today - shopDays + 1; day <= s.today && err == nil; day++ {
		if err = im.AddEvents(ctx, s.events("visit", day, s.users/20)); err == nil {
			purchases := s.events("purchase", day, s.users/200)
			for range purchases.Times {
				purchases.Amounts = append(purchases.Amounts, s.money())
			}
			err = im.AddEvents(ctx, purchases)
		}
	}
	return err
}

func (s shop) columns(ids []uint32) []engine.Column {
	age, spend := engine.Column{Name: "age", Kind: engine.NumberAttribute}, engine.Column{Name: "spend", Kind: engine.NumberAttribute}
	born, joined := engine.Column{Name: "born", Kind: engine.DateAttribute}, engine.Column{Name: "joined", Kind: engine.DateAttribute}
	city, email := engine.Column{Name: "city", Kind: engine.TextAttribute}, engine.Column{Name: "email", Kind: engine.TextAttribute}
	home := engine.Column{Name: "home", Kind: engine.LocationAttribute}
	for _, id := range ids {
		days, town := 18*365+s.IntN(30*365)+s.IntN(30*365), s.IntN(1+s.IntN(200))
		age.Numbers, spend.Numbers = append(age.Numbers, value.Number{Mantissa: int64(days / 365)}), append(spend.Numbers, s.money())
		born.Times = append(born.Times, value.DayStart(s.today-days))
		joined.Times = append(joined.Times, value.DayStart(s.today-(s.users-int(id))*2000/s.users))
		city.Texts = append(city.Texts, fmt.Sprint("city ", town))
		email.Texts = append(email.Texts, fmt.Sprintf("%x.%d@mail%d.example", s.Uint32(), id, s.IntN(1+s.IntN(50))))
		home.Points = append(home.Points, value.Point{Lat: 48 + float64(town%14)/2 + s.NormFloat64()/20, Lon: 6 + float64(town/14)/2 + s.NormFloat64()/20})
	}
	return []engine.Column{age, spend, born, joined, city, email, home}
}

// money returns an amount around 30, without trailing zeros.
func (s shop) money() value.Number {
	n := value.Number{Mantissa: 1 + int64(3000*math.Exp(s.NormFloat64())), Scale: 2}
	for n.Scale > 0 && n.Mantissa%10 == 0 {
		n = value.Number{Mantissa: n.Mantissa / 10, Scale: n.Scale - 1}
	}
	return n
}

// events returns a day's occurrences, which favour the newer users.
func (s shop) events(name string, day, count int) engine.EventRows {
	rows := engine.EventRows{Events: []string{name}}
	for range count {
		rows.IDs.Integers = append(rows.IDs.Integers, uint32(max(s.IntN(s.users), s.IntN(s.users))))
		rows.Times = append(rows.Times, value.Time{Seconds: value.DayStart(day).Seconds + s.Int64N(24*60*60), Form: value.LocalTime})
	}
	return rows
}
