package load

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files/cell"
)

func TestTypedCellsAreNotReinterpreted(t *testing.T) {
	type row struct {
		ID     int64
		Number float64
		Text   string
	}
	var columnar, workbook bytes.Buffer
	book := excelize.NewFile()
	if err := errors.Join(
		parquet.Write(&columnar, []row{{1, 1.234, "1.234"}}),
		book.SetSheetRow("Sheet1", "A1", &[]any{"ID", "Number", "Text"}),
		book.SetSheetRow("Sheet1", "A2", &[]any{1, 1.234, "1.234"}),
		book.Write(&workbook),
	); err != nil {
		t.Fatal(err)
	}
	lines := bytes.NewBufferString(`{"ID": 1, "Number": 1.234, "Text": "1.234"}`)
	for format, input := range map[string]*bytes.Buffer{"parquet": &columnar, "xlsx": &workbook, "jsonl": lines} {
		got := ""
		job := Job{Paths: []string{"-"}, Stdin: input, IDColumn: "id", Decimal: cell.Comma}
		l, err := newLoader(job, database{}, func(message *throngv1.ImportRequest) error {
			if rows := message.GetTableRows(); len(rows.GetIds().GetIntegers()) > 0 {
				number, text := rows.GetColumns()[0].GetNumbers(), rows.GetColumns()[1]
				got = fmt.Sprint(number.GetMantissas(), number.GetScales(), text.GetTexts().GetValues(), text.GetNumbers().GetMantissas())
			}
			return nil
		})
		if err == nil {
			err = l.readAll(t.Context())
		}
		want := "[1234] [3] [1.234] []"
		if format == "xlsx" { // whose text is read as in CSV
			want = "[1234] [3] [] [1234]"
		}
		if got != want || err != nil {
			t.Errorf("%s gave %s, %v; want %s", format, got, err, want)
		}
	}
}

func TestFormulasWithoutResultsSpoilOnlyRowsThatNeedThem(t *testing.T) {
	book := excelize.NewFile()
	var data bytes.Buffer
	if err := errors.Join(
		book.SetSheetRow("Sheet1", "A1", &[]any{"id", "tag", "sum"}), book.SetSheetRow("Sheet1", "A2", &[]any{1, "a"}),
		book.SetCellFormula("Sheet1", "C2", "A2*2"), book.SetCellFormula("Sheet1", "B3", "COUNTA(B2:B2)"), book.Write(&data),
	); err != nil {
		t.Fatal(err)
	}
	if got, _, err := staged(t, Job{IDColumn: "id", TagColumn: "tag"}, data.String()); err != nil || !slices.Equal(got, []string{"1:a"}) {
		t.Errorf("got %q, %v", got, err)
	}
	for _, job := range []Job{{IDColumn: "sum", Tags: []string{"t"}}, {IDColumn: "id", TagColumn: "sum"}, {IDColumn: "id"}} {
		if _, _, err := staged(t, job, data.String()); err == nil || !strings.Contains(err.Error(), `row 2, column "sum": "": this formula was saved without`) {
			t.Errorf("%+v gave %v", job, err)
		}
	}
}

func TestColumnsOutsideAParquetFile(t *testing.T) {
	type row struct{ Gap int64 }
	const note = `{"index_columns": [{"kind": "range", "name": "id", "start": 30, "stop": 10, "step": -10}],
		"columns": [{"field_name": "Gap", "numpy_type": "timedelta64[ns]"}]}`
	path := filepath.Join(t.TempDir(), "year=2026", "city=San%20Jos%C3%A9", "part.parquet")
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), parquet.WriteFile(path, []row{{1}, {2}}, parquet.KeyValueMetadata("pandas", note))); err != nil {
		t.Fatal(err)
	}
	got, _, err := staged(t, Job{Paths: []string{path}, IDColumn: "id", TagColumn: "city"}, "")
	if err != nil || !slices.Equal(got, []string{"20:San José", "30:San José"}) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, _, err := staged(t, Job{Paths: []string{path}, IDColumn: "id"}, ""); err == nil || !strings.Contains(err.Error(), "as counts") {
		t.Errorf("a length of time gave %v", err)
	}
}
