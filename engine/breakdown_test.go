package engine

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/throngdb/throng/engine/value"
)

// The model has too few texts for several pages of counts, or several goroutines.
func TestBreakdownOfTextsThatNearlyAllDiffer(t *testing.T) {
	const users = 150_000
	random := rand.New(rand.NewPCG(1, 2))
	mail, age := Column{Name: "mail", Kind: TextAttribute}, Column{Name: "age", Kind: NumberAttribute}
	inside, all := map[string]uint64{}, map[string]uint64{}
	for i := range users {
		text := fmt.Sprintf("%x.%d@example.com", random.Uint32(), i)
		if i%1000 == 999 {
			text = mail.Texts[random.IntN(i)]
		} else if i%500 == 250 {
			text = fmt.Sprint("shared", random.IntN(25))
		}
		mail.Texts, age.Numbers = append(mail.Texts, text), append(age.Numbers, value.Number{Mantissa: random.Int64N(100)})
		if all[text]++; age.Numbers[i].Mantissa < 40 {
			inside[text]++
		}
	}
	// The rarer spelling has its code in a later page.
	mail.Texts, age.Numbers = append(mail.Texts, "SHARED1"), append(age.Numbers, value.Number{})
	inside["shared1"]++
	all["shared1"]++
	db := openWith(t)
	importColumns(t, db, users+1, mail, age)
	ranked := slices.SortedFunc(maps.Keys(inside), func(a, b string) int { return cmp.Or(cmp.Compare(inside[b], inside[a]), strings.Compare(a, b)) })
	counter, err := NewScope([]string{"*"}, true)
	must(t, err)
	for _, v := range []*Version{db.Current(), db.Current().Within(counter)} {
		shown := slices.DeleteFunc(slices.Clone(ranked), func(text string) bool { return all[text] < v.fewest() })
		for _, limit := range []int{1, 5, 100, 3000} {
			b := breakdownOf(t, v, "age < 40", BreakdownOptions{By: "mail", Limit: limit})
			if !slices.EqualFunc(b.Groups, shown[:min(limit, len(shown))], func(g Group, text string) bool {
				return g.Label == text && g.Count == inside[text] && g.All == all[text]
			}) || b.Distinct != uint64(len(inside)) || b.Missing != 0 {
				t.Errorf("the first %d of %d texts are wrong: %.300s", limit, b.Distinct, fmt.Sprint(b))
			}
		}
	}
}

func TestBreakdownOfTheGlobe(t *testing.T) {
	const users = 140_000
	random := rand.New(rand.NewPCG(3, 4))
	home, zone := Column{Name: "home", Kind: LocationAttribute}, Column{Name: "zone", Kind: NumberAttribute}
	zones := [][2]value.Point{
		{{Lat: -90, Lon: -180}, {Lat: 90, Lon: 180}},
		{{Lat: -0.4, Lon: -0.1}, {Lat: 0.4, Lon: 0.1}},
		{{Lat: 89, Lon: -180}, {Lat: 89.5, Lon: -177.9999999}},
		{{Lat: 12.5, Lon: 7}, {Lat: 12.5, Lon: 7}},
	}
	for i := range users {
		low, high := zones[i%len(zones)][0], zones[i%len(zones)][1]
		// Some lie on the zone's edges.
		between := func(low, high float64) float64 {
			return math.Round(1e7*(low+(high-low)*min(1, max(0, 1.001*random.Float64()-0.0005)))) / 1e7
		}
		home.Points = append(home.Points, value.Point{Lat: between(low.Lat, high.Lat), Lon: between(low.Lon, high.Lon)})
		zone.Numbers = append(zone.Numbers, value.Number{Mantissa: int64(i % len(zones))})
	}
	db := openWith(t)
	importColumns(t, db, users, home, zone)
	// Nobody is in the last zone.
	for z, fitting := range []string{"10", "0.02", "0.1", "0.001", "0.001"} {
		for _, width := range []string{"", "0.0001", "0.1234567", "7", "90"} {
			b := breakdownOf(t, db.Current(), fmt.Sprint("zone = ", z), BreakdownOptions{By: "home", Width: width, Limit: 50})
			side, _ := value.ParseNumber(b.Width)
			side, _ = side.Rescale(7)
			edge := func(degrees float64) float64 {
				return float64(int64(math.Floor(math.Round(degrees*1e7)/float64(side.Mantissa)))*side.Mantissa) / 1e7
			}
			counts := map[value.Point]uint64{}
			for i, p := range home.Points {
				if i%len(zones) == z {
					counts[value.Point{Lat: edge(p.Lat), Lon: edge(p.Lon)}]++
				}
			}
			want := slices.SortedFunc(maps.Keys(counts), func(p, q value.Point) int {
				return cmp.Or(cmp.Compare(counts[q], counts[p]), cmp.Compare(p.Lat, q.Lat), cmp.Compare(p.Lon, q.Lon))
			})
			if !slices.EqualFunc(b.Groups, want[:min(50, len(want))], func(g Group, p value.Point) bool { return g.Corner == p && g.Count == counts[p] }) ||
				b.Width != cmp.Or(width, fitting) || b.Distinct != uint64(len(want)) {
				t.Errorf("zone %d by %q has %d cells of %s, want %d: %.300s", z, width, b.Distinct, b.Width, len(want), fmt.Sprint(b.Groups))
			}
		}
	}
}

// These differ only in digits that their keys for sorting leave out.
func TestBreakdownOrdersCloseNumbers(t *testing.T) {
	const users, base = 2000, 1 << 50
	large := Column{Name: "large", Kind: NumberAttribute}
	for i := range int64(users) {
		large.Numbers = append(large.Numbers, value.Number{Mantissa: -base - i})
	}
	db := openWith(t)
	importColumns(t, db, users, large)
	for i, g := range breakdownOf(t, db.Current(), "all()", BreakdownOptions{By: "large", Limit: users}).Groups {
		if want := large.Numbers[users-1-i].String(); g.Label != want {
			t.Fatalf("group %d is %s, want %s", i, g.Label, want)
		}
	}
}
