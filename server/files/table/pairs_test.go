package table

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/throngdb/throng/server/files"
)

// readPairs describes every row and fault, taking pairs wherever it can if short.
func readPairs(t *testing.T, text string, short bool) (seen []string) {
	in, err := files.Source{Path: "-", Stdin: strings.NewReader(text), Format: files.CSV}.Open(t.Context())
	if err != nil {
		return nil
	}
	defer in.Close()
	r, err := NewReader(in, Options{Delimiter: ',', Header: []string{"id", "tag"}, Raw: true})
	for err == nil {
		if short {
			r.TakePairs(func(text []byte, rows []Pair) int {
				for i, row := range rows {
					if row[0].Start == row[0].End || text[row[0].Start] == '7' {
						return i
					}
					seen = append(seen, fmt.Sprintf("%q", [][]byte{text[row[0].Start:row[0].End], text[row[1].Start:row[1].End]}))
				}
				return len(rows)
			})
		}
		var cells [][]byte
		if cells, err = r.Next(); err == nil {
			seen = append(seen, fmt.Sprintf("%q", cells))
		} else if seen = append(seen, err.Error()); errors.As(err, new(*RowError)) {
			err = nil
		}
	}
	return seen
}

func FuzzPairsAgreeWithNext(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, rows := range []int{30, 300, 30_000} {
		for _, ending := range []string{"\n", "\r\n", "\r"} {
			var text strings.Builder
			for range rows {
				odd := []string{" ", "\"q,\n\"", "é", ",", ending, "\t", "(", "'", "\x7f", ""}[min(9, random.IntN(rows))]
				fmt.Fprint(&text, 8*random.IntN(1<<random.IntN(30)), ",", odd, "t", random.IntN(99), ending)
			}
			f.Add(text.String())
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got, want := readPairs(t, text, true), readPairs(t, text, false); !slices.Equal(got, want) {
			t.Errorf("the short way gives %d rows and faults that are not the %d of Next", len(got), len(want))
		}
	})
}
