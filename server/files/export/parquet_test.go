package export

import (
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"testing"

	"github.com/parquet-go/parquet-go"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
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
