package export

import (
	"fmt"
	"io"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/parquet-go/parquet-go"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files"
)

func TestParquetTypesAreExact(t *testing.T) {
	const number, date = throngv1.Kind_KIND_NUMBER, throngv1.Kind_KIND_DATE
	cases := []struct {
		column        *throngv1.ExportColumn
		text          string
		logical, want string
	}{
		{&throngv1.ExportColumn{Name: "zip", Kind: throngv1.Kind_KIND_TEXT}, "01234", "STRING", "01234"},
		{&throngv1.ExportColumn{Name: "age", Kind: number, Digits: 5}, "-12e3", "INT(64,true)", "-12000"},
		{&throngv1.ExportColumn{Name: "score", Kind: number, Digits: 5, Decimals: 2}, "-2.5", "DECIMAL(18,2)", "-250"},
		{&throngv1.ExportColumn{Name: "wide", Kind: number, Digits: 25, Decimals: 20}, "-2.5", "DECIMAL(38,20)", "-250000000000000000000"},
		{&throngv1.ExportColumn{Name: "huge", Kind: number, Digits: 301}, "1e300", "STRING", "1e300"},
		{&throngv1.ExportColumn{Name: "day", Kind: date}, "1969-12-30", "DATE", "-2"},
		{&throngv1.ExportColumn{Name: "seen", Kind: date, HasTimes: true}, "1970-01-01 00:01:02", "TIMESTAMP(isAdjustedToUTC=false,unit=MILLIS)", "62000"},
	}
	message := &throngv1.ExportResponse{Ids: twoIDs}
	for _, c := range cases {
		c.column.Values, message.Columns = []string{c.text, ""}, append(message.Columns, c.column)
	}
	path := filepath.Join(t.TempDir(), "a.parquet")
	if _, err := writeMessage(t.Context(), Job{Path: path}, message); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	reader, rows := parquet.NewGenericReader[any](file), make([]parquet.Row, 2)
	if n, err := reader.ReadRows(rows); n != 2 {
		t.Fatal(err)
	}
	for i, c := range cases {
		f, cell := reader.Schema().Fields()[i+1], rows[0][i+1]
		got := cell.String()
		if cell.Kind() == parquet.FixedLenByteArray {
			unsigned := new(big.Int).SetBytes(cell.ByteArray())
			got = unsigned.Sub(unsigned, new(big.Int).Lsh(big.NewInt(1), 128)).String()
		}
		if logical := fmt.Sprint(f.Type().LogicalType()); f.Name() != c.column.GetName() || logical != c.logical || got != c.want || !rows[1][i+1].IsNull() {
			t.Errorf("%s came back as %s %s with %s and %v", c.column.GetName(), f.Name(), logical, got, rows[1][i+1])
		}
	}
}

func TestParquetKeepsRowsTogetherAcrossGroups(t *testing.T) {
	const count = (maxEncoders+1)*groupRows + 3
	column := &throngv1.ExportColumn{Name: "twice", Kind: throngv1.Kind_KIND_NUMBER, Digits: 7, Values: make([]string, count)}
	message := &throngv1.ExportResponse{Ids: &throngv1.Ids{Texts: []string{"ann"}}, Columns: []*throngv1.ExportColumn{column}}
	for i := range count - 1 {
		if message.Ids.Integers = append(message.Ids.Integers, uint32(i)); i%5 == 0 {
			column.Values[i] = strconv.Itoa(2 * i)
		}
	}
	path := filepath.Join(t.TempDir(), "a.parquet")
	if _, err := writeMessage(t.Context(), Job{Path: path}, message); err != nil {
		t.Fatal(err)
	}
	type user struct {
		ID    string `parquet:"id"`
		Twice *int   `parquet:"twice"`
	}
	users, err := parquet.ReadFile[user](path)
	if err != nil || len(users) != count || users[count-1] != (user{ID: "ann"}) {
		t.Fatalf("got %d users, %v", len(users), err)
	}
	for i, u := range users[:count-1] {
		if u.ID != strconv.Itoa(i) || (u.Twice != nil) != (i%5 == 0) || u.Twice != nil && *u.Twice != 2*i {
			t.Fatalf("row %d is %+v", i, u)
		}
	}
}

func BenchmarkParquet(b *testing.B) {
	ids, random := &throngv1.Ids{}, rand.New(rand.NewPCG(1, 2))
	for id := uint32(0); len(ids.Integers) < 15_000_000; id += 1 + random.Uint32N(12) {
		ids.Integers = append(ids.Integers, id)
	}
	for b.Loop() {
		if _, err := writeIDs(b.Context(), Job{Path: "-", Format: files.Parquet, Stdout: io.Discard}, ids); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(ids.Integers)), "ns/ID")
}
