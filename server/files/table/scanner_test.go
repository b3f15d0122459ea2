package table

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func TestDialectsRoundTrip(t *testing.T) {
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 0))
		want := [][]string{{"id", "a", "b"}}
		count := 1 + random.IntN(20)
		if seed%25 == 0 {
			count = headBytes / 8 // enough to cross the end of the buffer
		}
		for i := range count {
			cell := func() string {
				return pick(random, "", "x", "a b", "1,5", "a;b|c", `say "hi"`, "two\nlines", "会员", "x\ty")
			}
			want = append(want, []string{fmt.Sprint(i), cell(), cell()})
		}
		got, err := readAll(t, inRandomDialect(t, random, want), Options{Need: []string{"ID"}})
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: read %d of %d rows, or other rows: %v", seed, len(got), len(want), err)
		}
	}
}

func inRandomDialect(t *testing.T, random *rand.Rand, rows [][]string) []byte {
	delimiter, ending := pick(random, ",", ";", "\t", "|", "  "), pick(random, "\n", "\r\n", "\r")
	padding, quoteAll := pick(random, "", " "), random.IntN(3) == 0
	var b strings.Builder
	b.WriteString(pick(random, "", "Monthly report"+ending+ending))
	for _, row := range rows {
		var cells []string
		for _, cell := range row {
			if quoteAll || strings.ContainsAny(cell, delimiter+"\"\n\t") || cell == "" && delimiter == "  " {
				cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
			}
			cells = append(cells, padding+cell+padding)
		}
		b.WriteString(strings.Join(cells, delimiter) + ending + pick(random, "", "", "", ending))
	}
	encoding := pick(random, unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM))
	data, err := encoding.NewEncoder().Bytes([]byte(strings.TrimSuffix(b.String(), pick(random, "", ending))))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// scanAll reads the rows that are not empty, through a window of the given size.
func scanAll(text string, d Delimiter, window int) (rows [][]string, lines []int, err error) {
	s := scanner{reader: strings.NewReader(text), data: make([]byte, window+wordBytes), line: 1, delimiter: d, raw: true}
	var r record
	for err = s.fill(); err == nil; {
		if err = s.read(&r); err == nil && width(r.cells) > 0 {
			rows, lines = append(rows, texts(r.cells)), append(lines, r.line)
		}
	}
	if isEOF(err) {
		err = nil
	}
	return rows, lines, err
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{"id,a\r\n1,\"x\"\"\ny\"\n", "1;2\r3", " a  \"b c\" \n", "sep=|\n\"", `{"id":[1]}`, "\xff\xfea\x00"} {
		f.Add(seed, uint8(3))
	}
	f.Fuzz(func(t *testing.T, text string, window uint8) {
		for _, options := range []Options{{}, {List: true}, {Need: []string{"id"}}} {
			if rows, err := readAll(t, []byte(text), options); err == nil && len(rows) > 1 && len(rows[len(rows)-1]) != len(rows[0]) {
				t.Errorf("the last row does not fit the columns: %q", rows)
			}
		}
		for _, d := range []Delimiter{',', Spaces, None} {
			whole, wholeLines, wholeErr := scanAll(text, d, len(text)+1)
			pieces, pieceLines, pieceErr := scanAll(text, d, 1+int(window))
			if !reflect.DeepEqual(whole, pieces) || !reflect.DeepEqual(wholeLines, pieceLines) || (wholeErr == nil) != (pieceErr == nil) {
				t.Errorf("the window changed %q, %v into %q, %v", whole, wholeErr, pieces, pieceErr)
			}
		}
		if want, ok := byStandardLibrary(text); ok {
			if got, _, err := scanAll(text, ',', 1+int(window)); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %q, %v; encoding/csv gives %q", got, err, want)
			}
		}
	})
}

// byStandardLibrary reads text on which both readers should agree. They differ
// by design on carriage returns.
func byStandardLibrary(text string) (rows [][]string, ok bool) {
	r := csv.NewReader(strings.NewReader(text))
	r.FieldsPerRecord = -1
	all, err := r.ReadAll()
	for _, row := range all {
		for i, cell := range row {
			row[i] = string(Trim([]byte(cell)))
		}
		if width(row) > 0 {
			rows = append(rows, row)
		}
	}
	return rows, err == nil && utf8.ValidString(text) && !strings.Contains(text, "\r") && len(text) < MaxColumns
}
