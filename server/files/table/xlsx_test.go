package table

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

func save(t *testing.T, book *excelize.File, errs ...error) []byte {
	t.Helper()
	data, err := book.WriteToBuffer()
	if err := errors.Join(append(errs, err)...); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

// workbook has rows of cells with "/" between them, from A1 on.
func workbook(t *testing.T, rows ...string) *excelize.File {
	book := excelize.NewFile()
	for y, row := range rows {
		for x, text := range strings.Split(row, "/") {
			name, _ := excelize.CoordinatesToCellName(x+1, y+1)
			if err := book.SetCellDefault("Sheet1", name, text); err != nil {
				t.Fatal(err)
			}
		}
	}
	return book
}

func setFormat(book *excelize.File, cell, code string) error {
	id, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
	return errors.Join(err, book.SetCellStyle("Sheet1", cell, cell, id))
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	data := save(t, book,
		book.SetSheetRow("Sheet1", "A1", &[]any{"Customers"}),
		book.SetSheetRow("Sheet1", "A3", &[]any{"ID", "last\nseen", "spend"}),
		book.SetSheetRow("Sheet1", "A4", &[]any{123456789012, noon, 1234.567}),
		book.SetSheetRow("Sheet1", "A5", &[]any{true, noon.Truncate(24 * time.Hour)}),
		book.SetSheetRow("Sheet1", "A7", &[]any{1234567890123450, "1234567890123450", nil, nil, "note"}),
	)
	const want = "ID/last seen/spend// 123456789012/2026-03-01T12:30:15/1234.567 TRUE/2026-03-01/ 1.23456789012345E+15/1234567890123450///note"
	check(t, data, Options{Need: []string{"id"}}, want)
	check(t, data[:len(data)/2], Options{}, "!valid xlsx file")

	_, err := book.NewSheet("Notes")
	check(t, save(t, book, err), Options{Need: []string{"id"}}, want)
	data = save(t, book, book.SetCellValue("Notes", "A1", "hello"))
	check(t, data, Options{}, `!--sheet: "Sheet1", "Notes"`)
	check(t, data, Options{Sheet: "notes"}, "hello")
	check(t, data, Options{Need: []string{"id"}}, want)
	check(t, save(t, book, book.SetCellValue("Notes", "A2", "id")), Options{Need: []string{"id"}}, "!--sheet")
}

func TestNumberFormats(t *testing.T) {
	for _, c := range []struct{ format, stored, want string }{
		{"General", "0.30000000000000004", "0.3"},
		{"General", "1E-5", "0.00001"},
		{"General", "4111111111111111", "4111111111111111"},
		{"General", "9007199254740993", "9.007199254740992E+15"},
		{"0.00E+00", "123456789012", "123456789012"},
		{`#,##0.00 "days"`, "1234.567", "1234.567"},
		{`#,##0.00 [$€-407];[Red]-#,##0.00`, "-5", "-5"},
		{`0\ \k\m`, "5", "5"},
		{"0 €", "5", "5"},
		{"00.0", "5", "5"},
		{"00000", "42", "00042"},
		{"00000", "1234567", "1234567"},
		{"00000", "4.5", "4.5"},
		{"00000;@", "2134", "02134"},
		{`"C"00000`, "42", "C00042"},
		{"000-00-0000", "12345678", "012-34-5678"},
		{"0#########", "171234567", "0171234567"},
		{"[<=99999]00000;00000-0000", "99999", "99999"},
		{"[<=99999]00000;00000-0000", "21340001", "02134-0001"},
		{`\+0`, "4915112345678", "+4915112345678"},
		{`"+"General`, "4915112345678", "+4915112345678"},
		{`[$-407]\+#;@`, "4915112345678", "+4915112345678"},
		{`"+49"#`, "15112345678", "+4915112345678"},
		{`"0"#`, "15112345678", "015112345678"},
		{`+#\ (###)\ ###-####`, "16502530000", "+1 (650) 253-0000"},
		{`\+0;\-0;0`, "5", "5"},
		{`+0;[Red]-0`, "5", "5"},
		{`+0%`, "1", "1"},
		{`General" days"`, "1.5", "1.5"},
		{`"WAHR";"WAHR";"FALSCH"`, "1", "TRUE"},
		{`"UP";"DOWN";"FLAT"`, "1", "1"},
		{"d/m/yy", "46082", "2026-03-01"},
		{"d/m/yy;General", "46082", "2026-03-01"},
		{"mmm", "46082.5", "2026-03-01T12:00:00"},
		{"[$-F800]dddd, mmmm dd, yyyy", "59", "1900-02-28"},
		{"yyyy-mm-dd hh:mm:ss.000", "46082.999999999", "2026-03-02"},
		{"h:mm", "46082.5", "2026-03-01T12:00:00"},
		{"h:mm AM/PM", "0.75", "18:00:00"},
		{"[h]:mm", "1.25", "30:00:00"},
	} {
		book := workbook(t, "n", c.stored)
		check(t, save(t, book, setFormat(book, "A2", c.format)), Options{}, "n "+c.want)
	}
	book := workbook(t, "n", "44620")
	check(t, save(t, book, setFormat(book, "A2", "d/m/yy"), book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)})), Options{}, "n 2026-03-01")
}

// LibreOffice Calc 7.4 saved this made-up sheet, with German number formats.
func TestWorkbookFromLibreOffice(t *testing.T) {
	data, err := os.ReadFile("testdata/libreoffice.xlsx")
	if err != nil {
		t.Fatal(err)
	}
	check(t, data, Options{Need: []string{"id"}}, "id/zip/phone/spend/cur/share/joined/long/seen/at/ok/calc/fok/big/f0/fs "+
		"1/02134/+4915112345678/1234.5/1234.5/0.125/2026-03-14/2026-03-14/2026-03-14T21:05:30/21:05:30/TRUE/0.3/TRUE/123456789012345/0/ab "+
		"123456789012/90210/+16502530000/-7.25/-7.25/1/1899-12-25/1955-01-02/1900-01-15T00:00:01/00:00:00/FALSE/2.5/FALSE/12/2/")
}

func TestMergedCells(t *testing.T) {
	book := workbook(t, "Report", "", "id/spend", "/2025/2026", "1/5/6", "/7/", "2/8/9")
	var errs []error
	for _, area := range [][2]string{{"A1", "C2"}, {"A3", "A4"}, {"B3", "C3"}, {"A5", "A6"}, {"C5", "C6"}} {
		errs = append(errs, book.MergeCell("Sheet1", area[0], area[1]))
	}
	check(t, save(t, book, errs...), Options{Need: []string{"id"}}, "id/2025/2026 1/5/6 1/7/6 2/8/9")
}

func TestRowsThatAFilterHides(t *testing.T) {
	book := workbook(t, "id/plan", "1/a", "2/b", "3/a")
	check(t, save(t, book, book.SetRowVisible("Sheet1", 3, false)), Options{}, "id/plan 1/a 2/b 3/a")
	data := save(t, book, book.AutoFilter("Sheet1", "A1:B4", []excelize.AutoFilterOptions{{Column: "B", Expression: "x == a"}}))
	check(t, data, Options{}, "!row 3 is hidden by a filter")
	check(t, data, Options{Hidden: SkipHidden}, "id/plan 1/a 3/a")
	check(t, data, Options{Hidden: TakeHidden}, "id/plan 1/a 2/b 3/a")
}

// rewritten returns a workbook with some of its parts edited.
func rewritten(t testing.TB, data []byte, edit func(name, part string) string) []byte {
	old, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, file := range old.File {
		r, openErr := file.Open()
		part, readErr := io.ReadAll(r)
		w, createErr := archive.CreateHeader(&zip.FileHeader{Name: file.Name})
		_, writeErr := io.WriteString(w, edit(file.Name, string(part)))
		err = errors.Join(err, openErr, readErr, createErr, writeErr)
	}
	if err := errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func withSheet(t testing.TB, sheet string) []byte {
	data, err := excelize.NewFile().WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return rewritten(t, data.Bytes(), func(name, part string) string {
		if name == "xl/worksheets/sheet1.xml" {
			return sheet
		}
		return part
	})
}

func TestTotalsOfATableAreSkipped(t *testing.T) {
	book := workbook(t, "id/spend", "101/5", "102/6", "2/11")
	data := save(t, book, book.AddTable("Sheet1", &excelize.Table{Range: "A1:B4"}))
	check(t, data, Options{}, "id/spend 101/5 102/6 2/11")
	check(t, rewritten(t, data, func(_, part string) string {
		return strings.Replace(part, "<table ", `<table totalsRowCount="1" `, 1)
	}), Options{}, "id/spend 101/5 102/6")
}

const terseSheet = `<?xml version="1.0"?><x:worksheet xmlns:x="x"><x:cols><x:col/></x:cols><x:sheetData>
<x:row><x:c t="str"><x:v>id</x:v></x:c><x:c t="inlineStr"><x:is><x:t>name</x:t></x:is></x:c></x:row>
<x:row><x:c><x:f>1+1</x:f><x:v>2</x:v></x:c><x:c t="inlineStr"><x:is><x:r><x:rPr><x:b/></x:rPr><x:t>A&amp;</x:t></x:r>
<x:r><x:t>B_x005F_x0031_</x:t></x:r><x:rPh><x:t>reading</x:t></x:rPh></x:is></x:c></x:row>
<x:row r="3"><x:c r="B3" t="d"><x:v>2026-03-01T00:00:00</x:v></x:c></x:row>
</x:sheetData><x:mergeCells><x:mergeCell ref='A2:A3'/></x:mergeCells></x:worksheet>`

func TestSheetsOfOtherWriters(t *testing.T) {
	check(t, withSheet(t, terseSheet), Options{}, "id/name 2/A&B_x0031_ 2/2026-03-01")
	for end := range strings.Index(terseSheet, "</x:sheetData>") {
		if end%7 == 0 {
			check(t, withSheet(t, terseSheet[:end]), Options{}, "!valid xlsx file")
		}
	}
}

func FuzzSheet(f *testing.F) {
	f.Add(terseSheet, `[<=99999]00000;"C"0#-0\.0`)
	f.Fuzz(func(t *testing.T, sheet, format string) {
		data := rewritten(t, withSheet(t, strings.ReplaceAll(sheet, "<x:c>", `<x:c s="1">`)), func(name, part string) string {
			if name == "xl/styles.xml" {
				return `<s><numFmts><numFmt numFmtId="1" formatCode='` + format + `'/></numFmts><cellXfs><xf/><xf numFmtId="1"/></cellXfs></s>`
			}
			return part
		})
		if rows, err := readAll(t, data, Options{}); err == nil {
			for _, row := range rows[1:] {
				if len(row) == 0 || len(row) > len(rows[0]) {
					t.Fatalf("a row has %d cells for %d columns", len(row), len(rows[0]))
				}
			}
		}
	})
}
