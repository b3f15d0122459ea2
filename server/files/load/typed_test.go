package load

import (
	"bytes"
	"errors"
	"fmt"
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
