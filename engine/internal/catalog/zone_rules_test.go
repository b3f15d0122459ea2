package catalog

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestAZoneIsTheSameAfterItsRulesHaveTravelled(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{
		"Europe/Berlin", "Europe/Dublin", "America/Nuuk", "America/Santiago", "Africa/Casablanca", "Asia/Gaza", "Asia/Kolkata",
		"Australia/Lord_Howe", "Pacific/Apia", "Etc/GMT+5",
	} {
		own, err := LoadZone(name)
		if err != nil {
			t.Fatal(err)
		}
		rules := own.Rules()
		sent, err := ZoneWith(name, rules)
		if err != nil || len(rules) > 2<<10 {
			t.Fatalf("%s: %d bytes, %v", name, len(rules), err)
		}
		for i := range 4000 {
			at := time.Unix([]int64{year1 + random.Int64N(year10000-year1), random.Int64N(2 * year2100)}[i%2], 0)
			_, end := at.In(own.Location).ZoneBounds()
			for _, at := range []time.Time{at, end.Add(-time.Second), end} {
				_, want := at.In(own.Location).Zone()
				if _, got := at.In(sent.Location).Zone(); got != want {
					t.Fatalf("%s has the offset %d at %v, want %d", name, got, at.UTC(), want)
				}
			}
		}
	}
}
