package table

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/throngdb/throng/server/files"
)

// readAll returns the columns and then the rows.
func readAll(t testing.TB, data []byte, options Options) ([][]string, error) {
	in, err := files.Source{Path: "-", Stdin: bytes.NewReader(data)}.Open(t.Context())
	if err != nil {
		return nil, err
	}
	defer in.Close()
	r, err := NewReader(in, options)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	var rows [][]string
	for {
		cells, err := r.Next()
		if isEOF(err) {
			if r.Lead != "" {
				r.Columns = []string{r.Lead + "?"}
			}
			return append([][]string{r.Columns}, rows...), nil
		} else if err != nil {
			return nil, err
		}
		rows = append(rows, texts(cells))
	}
}

func texts(cells [][]byte) (row []string) {
	for _, cell := range cells {
		row = append(row, string(cell))
	}
	return row
}

// check compares with cells joined by "/" and rows by " ", or with "!" and a
// part of the error.
func check(t *testing.T, data []byte, options Options, want string) {
	t.Helper()
	rows, err := readAll(t, data, options)
	if message, refused := strings.CutPrefix(want, "!"); refused {
		if err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got %q, %v; want an error with %q", rows, err, message)
		}
		return
	}
	var lines []string
	for _, row := range rows {
		lines = append(lines, strings.Join(row, "/"))
	}
	if got := strings.Join(lines, " "); err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestText(t *testing.T) {
	need, list := Options{Need: []string{"id"}}, Options{List: true}
	for _, c := range []struct {
		name, text string
		options    Options
		want       string
	}{
		{"title", "\ufeffCustomer list;;\r\n;;\r\nID;Land;Umsatz\r\n1;DE;1,50\r\n\r\n2; de ;\r\n", need, "ID/Land/Umsatz 1/DE/1,50 2/de/"},
		{"title with no known column", "Report\n\na,b\n1,2\n", Options{}, "a/b 1/2"},
		{"notes that hold the name", "id,77\nid,a,b\n1,x,y\n", need, "id/a/b 1/x/y"},
		{"more commas than semicolons", "n;id\n1,5,5;1\n2,5,5;2\n", need, "n/id 1,5,5/1 2,5,5/2"},
		{"sep line", "sep=:\nid:a\n1:x,y\n", need, "id/a 1/x,y"},
		{"spaces", " id  a\r\n 01 \t\"x y\"  \r\n", need, "id/a 01/x y"},
		{"tabs keep empty cells", "a\tb\tid\n\t\t1\n", need, "a/b/id //1"},
		{"trailing delimiter", "id,a,\n1,x,\n", need, "id/a 1/x"},
		{"unnamed index", ",id\n0,7\n", need, "/id 0/7"},
		{"joined files", "id,a\n1,x\n\ufeff\"ID\",A\n2,y\n", need, "id/a 1/x 2/y"},
		{"quote inside a cell", "id,a\n1,5\" disk\n", need, `id/a 1/5" disk`},
		{"guard", "id\n'=x\n''=y\n'z\n", need, "id =x '=y 'z"},
		{"raw", "id\n'=x\nid\n", Options{List: true, Raw: true}, "id '=x id"},
		{"nulls", "id,a\n1,?\n", Options{Nulls: []string{"?"}}, "id/a 1/"},
		{"given header", "1;x\n2;y\n", Options{Header: []string{"id", "a"}}, "id/a 1/x 2/y"},
		{"UTF-16", "\xff\xfei\x00d\x00\n\x00\xe9\x00", need, "id é"},
		{"encoding", "id\n\xe9\n", Options{Encoding: "windows-1252"}, "id é"},
		{"empty", "\n \n", need, ""},

		{"list", "1\r2\r\n3", list, " 1 2 3"},
		{"list with a header", "User ID\nann\n", list, "User ID ann"},
		{"list with a title", "Our best customers\n\nemail\na@x\n", list, "email a@x"},
		{"word above numbers", "Kundennr\n1\n2\n", list, "Kundennr? 1 2"},
		{"code above numbers", "U1\n1\n", list, " U1 1"},
		{"names", "ann\nbob\nuser\n1\n", list, " ann bob user 1"},
		{"one line", "1, 2,3,\n", list, " 1 2 3"},
		{"one line with spaces", "1 2 3\n", list, " 1 2 3"},
		{"one name", "Ann Lee\n", list, " Ann Lee"},
		{"only a header", "id,name\n", list, "id/name"},
		{"pipes below a header", "id\nauth|1\nauth|2\n", list, "id auth|1 auth|2"},
		{"whole lines", "a,b\n\"c\n", Options{List: true, Delimiter: None}, ` a,b "c`},

		{"long row", "id,a\n1,\"x\ny\"\n2,x,z\n", need, `!line 4, column 3: "z"`},
		{"short row", "id,a\n1,x\n2", need, "!line 3, column \"id\": \"2\": the row ends"},
		{"open quote", "id,a\n1,\"x\n2,y\n", need, "!line 2"},
		{"text after a quote", "id,a\n1,\"x\"y\n", need, "!line 2, column 2"},
		{"Latin-1", "id,a\n1,x\n2,caf\xe9\n", need, `!line 3: "2,caf\xe9" is not UTF-8: name the file's encoding, as in --encoding`},
		{"binary", ":0\x00\x00\x01", list, "!--format roaring"},
		{"too long", "id,a\n1,\"" + strings.Repeat("x", MaxRowBytes), need, "!line 2: the row is longer"},
		{"too wide", "id" + strings.Repeat(",a", MaxColumns) + "\n", need, "!more than 16384 columns"},

		{"JSON", "{\"id\":1,\"a\":\" x\\u00e9\"}\r\n\n{\"A\":[1],\"id\":1e3}\n{\"id\":null,\"a\":1e20}", need, "id/a 1/xé 1000/[1] /1E+20"},
		{"JSON with a late key", strings.Repeat("{\"a\":null}\n", headBytes/8) + `{"ID":4}`, need, "a/id /4"},
		{"JSON without the key", `{"a":1}`, need, `!no column "id"; the columns are "a"`},
		{"JSON cut off", "{\"id\":1}\n{\"id\":2", need, "!line 2"},
		{"JSON key twice", `{"id":1,"id":2}`, need, "!twice"},
		{"JSON array", `[{"id":1}]`, need, "!JSON array"},
	} {
		t.Run(c.name, func(t *testing.T) { check(t, []byte(c.text), c.options, c.want) })
	}
}

func TestListOnOneLongLine(t *testing.T) {
	for _, n := range []int{MaxColumns + 1, MaxRowBytes / 30} {
		var text []byte
		for i := range n {
			text = fmt.Appendf(text, "%032d;", i)
		}
		rows, err := readAll(t, text, Options{List: true})
		if err != nil || len(rows) != n+1 || rows[n][0] != fmt.Sprintf("%032d", n-1) {
			t.Errorf("%d IDs gave %d rows, %v", n, len(rows)-1, err)
		}
	}
}

func TestColumn(t *testing.T) {
	layout := Layout{Columns: []string{"Customer ID", "tag", "TAG"}}
	for name, want := range map[string]int{"customer_id": 0, "tag": 1, "TAG": 2, "Tag": -1, "id": -1} {
		if got, err := layout.Column(name); (err != nil) != (want < 0) || err == nil && got != want {
			t.Errorf("Column(%q) = %d, %v", name, got, err)
		}
	}
}
