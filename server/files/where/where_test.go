package where

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/throngdb/throng/server/files/cell"
)

var (
	kinds = map[string]cell.Kind{"n": cell.Number, "s": cell.Text, "d": cell.Date, "ok": cell.Text, "none": cell.Unknown}
	rows  = []map[string]string{
		{"n": "1", "s": "Straße", "d": "2026-03-13T23:30:00Z", "ok": "Yes"},
		{"n": "2.50", "s": "b", "d": "2026-03-01", "ok": "n"},
		{},
	}
	now = time.Date(2026, 3, 14, 12, 0, 0, 0, time.FixedZone("", 3600))
)

// passing returns the numbers of the rows that pass.
func passing(source string) (string, error) {
	filter, err := Parse(source)
	if err != nil {
		return "", err
	}
	var used []cell.Kind
	for _, name := range filter.Columns {
		used = append(used, kinds[name])
	}
	test, err := filter.Compile(used, now)
	if err != nil {
		return "", err
	}
	passed := ""
	for i, row := range rows {
		values := make([]cell.Value, len(used))
		for j, name := range filter.Columns {
			if err := (&cell.Reading{Kind: used[j]}).Read(&values[j], []byte(row[name]), cell.Untyped); err != nil {
				return "", err
			}
		}
		if ok, err := test(values); err != nil {
			return "", err
		} else if ok {
			passed += fmt.Sprint(i + 1)
		}
	}
	return passed, nil
}

func TestConditions(t *testing.T) {
	for source, want := range map[string]string{
		"n = 2.5": "2", "n != 1": "2", "NOT n = 1": "23", "n <= 2.5": "12", "n > 1": "2", "n NOT BETWEEN 2 AND 3": "1",
		"n IN (7, 1)": "1", "n NOT IN (7, 1)": "2", "n IS NULL": "3", "n IS NOT NULL": "12", "none > 1": "",
		"s = 'STRASSE'": "1", "s < 'C'": "2", "s LIKE 's%'": "1", "s NOT LIKE 's%'": "2", "ok": "1", "NOT ok": "23", "ok = false": "2",
		"d = TODAY": "1", "d IN LAST 13 DAYS": "1", "d IN LAST 2 WEEKS": "12", "d BEFORE 2026-03-14": "2", "d >= '2026-03-02'": "1",
		"n = 1 OR s = 'b'": "12", "n > 0 AND ok": "1", "n > 0 XOR ok": "2", "exactly(1, n > 0, ok)": "2",
	} {
		if got, err := passing(source); got != want || err != nil {
			t.Errorf("%s gave %q, %v; want %q", source, got, err, want)
		}
	}
}

func TestMistakes(t *testing.T) {
	for source, want := range map[string]string{
		"n = 'a'": "n is a number column", "s > 1": "s is a text column", "d = 5": "d is a date column", "n LIKE '1%'": "needs a text column",
		"s ON TODAY": "needs a date column", "s": "not a yes/no column", "n BETWEEN 3 AND 2": "lower bound first", "count(n) > 1": "its own columns",
	} {
		if _, err := passing(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v; want %q", source, err, want)
		}
	}
}
