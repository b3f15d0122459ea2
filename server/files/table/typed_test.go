package table

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
)

var noon = time.Date(2026, 3, 1, 12, 30, 15, 0, time.UTC)

func sampleParquet(t *testing.T) []byte {
	type row struct {
		ID    uint64    `parquet:"id"`
		Name  *string   `parquet:"name,optional"`
		Score float64   `parquet:"score"`
		Price int64     `parquet:"price,decimal(2:10)"`
		Day   int32     `parquet:"day,date"`
		At    time.Time `parquet:"at,timestamp(millisecond)"`
		Tags  []string  `parquet:"tags,list"`
	}
	var data bytes.Buffer
	rows := []row{{1<<64 - 1, new(" ann "), 17850, -1250, 1, noon, []string{"a", "b"}}, {2, nil, 1e17, 300, 0, noon, nil}}
	if err := parquet.Write(&data, rows, parquet.MaxRowsPerRowGroup(1)); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestParquet(t *testing.T) {
	data := sampleParquet(t)
	check(t, data, Options{}, "id/name/score/price/day/at/tags "+
		`18446744073709551615/ann/17850/-12.5/1970-01-02/2026-03-01T12:30:15Z/["a","b"] 2//1E+17/3/1970-01-01/2026-03-01T12:30:15Z/`)
	check(t, data[:len(data)-9], Options{}, "!valid parquet file")
}

func TestDamagedParquetIsRefusedOrWhole(t *testing.T) {
	data, random := sampleParquet(t), rand.New(rand.NewPCG(1, 1))
	for range 300 {
		damaged := bytes.Clone(data)
		at := 5 + random.IntN(len(data)/3)
		damaged[at] ^= 1 << random.IntN(8)
		if rows, err := readAll(t, damaged, Options{}); err == nil && len(rows) != 3 {
			t.Fatalf("a flipped bit in byte %d gave %q", at, rows)
		}
	}
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	save := func(errs ...error) []byte {
		data, err := book.WriteToBuffer()
		if err := errors.Join(append(errs, err)...); err != nil {
			t.Fatal(err)
		}
		return data.Bytes()
	}
	style := func(cell, code string) error {
		id, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
		return errors.Join(err, book.SetCellStyle("Sheet1", cell, cell, id))
	}
	data := save(
		book.SetSheetRow("Sheet1", "A1", &[]any{"Customers"}),
		book.SetSheetRow("Sheet1", "A3", &[]any{"ID", "seen", "spend"}),
		book.SetSheetRow("Sheet1", "A4", &[]any{123456789012, noon, 1234.567}), style("A4", "0.00E+00"), style("C4", `#,##0.00 "days"`),
		book.SetSheetRow("Sheet1", "A5", &[]any{42, noon.Truncate(24 * time.Hour)}), style("A5", "00000"), style("B5", "d/m/yy"),
		book.SetSheetRow("Sheet1", "A6", &[]any{1234567890123450, "1234567890123450", 1.25}), style("C6", "[h]:mm"),
	)
	const want = "ID/seen/spend 123456789012/2026-03-01T12:30:15/1234.567 00042/2026-03-01/ 1.23456789012345E+15/1234567890123450/30:00:00"
	check(t, data, Options{Need: []string{"id"}}, want)
	check(t, data[:len(data)/2], Options{}, "!valid xlsx file")

	_, err := book.NewSheet("Notes")
	check(t, save(err), Options{}, want)
	data = save(book.SetCellValue("Notes", "A1", "hello"))
	check(t, data, Options{}, `!--sheet: "Sheet1", "Notes"`)
	check(t, data, Options{Sheet: "sheet1"}, want)
	check(t, data, Options{Need: []string{"id"}}, want)
	check(t, save(book.SetCellValue("Notes", "A2", "id")), Options{Need: []string{"id"}}, "!--sheet")
}
