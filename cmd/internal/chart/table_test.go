package chart

import (
	"strings"
	"testing"

	"github.com/rivo/uniseg"
)

func TestColumnsLineUpInAnyScript(t *testing.T) {
	table := Table{Header: []string{"CITY", "USERS"}, Texts: 1, Bars: []float64{4, 1, 0}}
	table.Add("北京", "400")
	table.Add("Zu\u0308rich", "100")
	table.Add("a\x1b[2J\tb", "0")
	want := "CITY     USERS\n北京       400  ████████\nZu\u0308rich     100  ██\na\ufffd[2J b      0\n"
	if got := (Screen{Width: 24}).Draw(table); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestATableFitsAndKeepsEveryFigure(t *testing.T) {
	table := Table{Header: []string{"NAME"}, Texts: 1}
	row := []string{strings.Repeat("会员", 40)}
	for range 30 {
		table.Header, row = append(table.Header, "N"), append(row, "12.5%")
	}
	table.Add(row...)
	for width := 20; width < 320; width++ {
		drawn := Screen{Width: width}.Draw(table)
		for line := range strings.Lines(drawn) {
			if uniseg.StringWidth(line) > width {
				t.Fatalf("%q is wider than %d", line, width)
			}
		}
		if strings.Count(drawn, "12.5%") != 30 {
			t.Fatalf("figures are missing at width %d:\n%s", width, drawn)
		}
	}
}

func TestAWrappedTableFitsAndLosesNothing(t *testing.T) {
	table := Table{Header: []string{"A", "B", "C", "D"}, Texts: 4, Wrap: true}
	table.Add("key", "    "+strings.Repeat("会", 40), strings.Repeat("xx ", 30), strings.Repeat("z", 50))
	for width := 20; width < 250; width++ {
		drawn := Screen{Width: width}.Draw(table)
		for line := range strings.Lines(drawn) {
			if uniseg.StringWidth(line) > width {
				t.Fatalf("%q is wider than %d", line, width)
			}
		}
		if strings.Count(drawn, "会") != 40 || strings.Count(drawn, "xx") != 30 || strings.Count(drawn, "z") != 50 {
			t.Fatalf("text is missing at width %d:\n%s", width, drawn)
		}
	}
}

func TestAHeatMapShrinksToFit(t *testing.T) {
	users := map[Square]uint64{{-1, -20}: 4, {0, 19}: 2, {0, 20}: 2}
	for width, want := range map[int]string{
		0:  "",
		82: strings.Repeat(" ", 78) + "▓▓▓▓\n██\n",
		6:  "██  ██\n",
	} {
		if got := (Screen{Width: width}).HeatMap(users); got != want {
			t.Errorf("at width %d, got\n%swant\n%s", width, got, want)
		}
	}
}
