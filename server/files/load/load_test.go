package load

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"
	"google.golang.org/protobuf/proto"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/table"
)

// staged reads a job's input, and returns what its messages hold, as sorted
// "id:tag" pairs, and the summary as JSON.
func staged(t *testing.T, job Job, input string) (pairs []string, summary string, err error) {
	t.Helper()
	if job.Paths == nil {
		job.Paths, job.Stdin = []string{"-"}, strings.NewReader(input)
	}
	l, err := newLoader(job, database{}, func(message *throngv1.ImportRequest) error {
		if size := proto.Size(message); size > 2*messageBytes {
			t.Errorf("a message has %d bytes", size)
		}
		pairs = append(pairs, pairsIn(t, message)...)
		return nil
	})
	if err == nil {
		err = l.readAll(t.Context())
		text, _ := json.Marshal(l.summary)
		summary = string(text)
	}
	slices.Sort(pairs)
	return pairs, summary, err
}

func pairsIn(t *testing.T, message *throngv1.ImportRequest) (pairs []string) {
	rows := message.GetTagRows()
	integers, tags := rows.GetIds().GetIntegers(), strings.Join(rows.GetTags(), "+")
	if piece := message.GetTagBitmap(); piece != nil {
		bitmap := roaring.New()
		if _, err := bitmap.MustReadFrom(bytes.NewReader(piece.GetRoaring())); err != nil {
			t.Error(err)
		}
		integers, tags = bitmap.ToArray(), piece.GetTag()
	}
	for _, n := range integers {
		pairs = append(pairs, strconv.FormatUint(uint64(n), 10))
	}
	pairs = append(pairs, rows.GetIds().GetTexts()...)
	for i := range pairs {
		if indexes := rows.GetTagIndexes(); len(indexes) > 0 {
			tags = rows.GetTags()[indexes[i]]
		}
		pairs[i] += ":" + tags
	}
	return pairs
}

func TestRows(t *testing.T) {
	list, pairs := Job{Tags: []string{"t"}}, Job{IDColumn: "id", TagColumn: "tag"}
	with := func(job Job, change func(*Job)) Job { change(&job); return job }
	for _, c := range []struct {
		name  string
		job   Job
		input string
		// want is the pairs, or "!" for an error. says is in the summary or the error.
		want, says string
	}{
		{"word above numbers", list, "Nr\n1\n007\nNr\n", "007:t 1:t", `"columns":["Nr"],"header_line":1`},
		{"word above more than numbers", list, "ann\n1\nbob\n", "1:t ann:t bob:t", `"rows":3`},
		{"nulls among numbers", pairs, "id,tag\nNaN,a\n1,a\nNULL,b\n,c\n", "1:a", `"without_id":3`},
		{"nulls among words", pairs, "id,tag\nNA,a\nEU,a\nnan,b\n", "EU:a NA:a nan:b", `"rows":3`},
		{"footer", list, "1\n2\nend\n", "1:t 2:t end:t", `"first_text_id":"end"`},
		{"no tag", pairs, "id,tag\n1,\nx,a\n2,b\n", "1: 2:b x:a", `"without_tag":1`},
		{"split", with(pairs, func(j *Job) { j.Split, j.Prefix = "|", "p:" }), "id,tag\n1,a| b|\n", "1:p:a 1:p:b", `"rows":1`},
		{"array", pairs, `{"id":1,"tag":["a","b"]}` + "\n" + `{"id":2,"tag":"[x]"}`, "1:a 1:b 2:[x]", "jsonl"},
		{"decomposed accent", pairs, "id,tag\n1,cafe\u0301\n", "1:café", `"rows":1`},
		{"row IDs", Job{RowIDs: true, TagColumn: "tag"}, "tag\na\n\nb\n", "1:a 2:b", `"rows":2`},
		{"raw", with(list, func(j *Job) { j.Table.Raw = true }), "id\n1.0\nNULL\n", "1.0:t NULL:t", `"rows":2`},
		{"skip bad", with(pairs, func(j *Job) { j.SkipBad, j.Split = true, "|" }), "id,tag\n1,a|\x1b\n2\n3,b\n", "3:b", `"bad_rows":2`},
		{"bad ID", pairs, "id,tag\n1,a\n1.23457E+11,b\n", "!", `standard input: line 3, column "id": "1.23457E+11"`},
		{"tag before ID", pairs, "tag,id\r\na,1\r\nb c,2\r\n\"d\",3\r\ne,4\r\n", "1:a 2:b c 3:d 4:e", `"rows":4`},
		{"long row after plain ones", pairs, "id,tag\n1,a\r\n2,b\n3,c,d\n4,e\n", "!", "line 4, column 3"},
		{"array in a text file", with(list, func(j *Job) { j.Format = files.Text }), "[1, 2, 3]", "!", `"[1": this is markup`},
		{"no --id", list, "a,b\n1,2\n", "!", `2 columns: "a", "b"`},
		{"no such column", pairs, "id,label\n1,2\n", "!", `no column "tag"; the columns are "id", "label"`},
		{"replace with nothing", with(list, func(j *Job) { j.Replace = true }), "id\n", "!", "no rows"},
	} {
		t.Run(c.name, func(t *testing.T) { wantStaged(t, c.job, c.input, c.want, c.says) })
	}
}

// wantStaged checks an input's pairs, or "!" for a failure, and a part of what is said of it.
func wantStaged(t *testing.T, job Job, input, want, wantSaid string) {
	t.Helper()
	pairs, says, err := staged(t, job, input)
	got := strings.Join(pairs, " ")
	if err != nil {
		got, says = "!", err.Error()
	}
	if got != want || !strings.Contains(says, wantSaid) {
		t.Errorf("got %q and %q; want %q and %q", got, says, want, wantSaid)
	}
}

func TestCleanID(t *testing.T) {
	for id, want := range map[string]string{
		"17850.0": "17850", "17850,00": "17850", "0.0": "0", "-5.0": "-5", `="007"`: "007", "9007199254740991.0": "9007199254740991",
		"12e45678": "12e45678", "12E4": "12E4", "007.0": "007.0", "1.5": "1.5", "10.100.200.250": "10.100.200.250",
		"+4915112345": "+4915112345", "{6F96-19FF}": "{6F96-19FF}", "#1001": "#1001", "1234567890.1234567890": "1234567890.1234567890",
		"1.23457E+11": "", "1,23457E+11": "", "1.2E11": "", "1e+05": "", "9007199254740992.0": "",
		"1,200": "", "1.000": "", "#N/A": "", "Total": "", "----": "", "(2 rows)": "", `{"a":1}`: "", "caf\ufffd": "",
	} {
		if got, err := cleanID([]byte(id)); string(got) != want || (err != nil) != (want == "") {
			t.Errorf("cleanID(%q) = %q, %v", id, got, err)
		}
	}
}

func TestShortIntegerAgreesWithTheEngine(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 100000 {
		text := fmt.Appendf(nil, "%012d", random.Uint64N(1e12))
		if random.IntN(2) == 0 {
			text[random.IntN(len(text))] = byte(random.Uint32())
		}
		id := text[:1+random.IntN(9)]
		got, ok := shortInteger(id)
		if want, valid := engine.IntegerID(id); string(id) != "0" && (ok != valid || ok && got != want) {
			t.Fatalf("%q gave %d, %t", id, got, ok)
		}
	}
}

func TestPairsAcrossMessages(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var input strings.Builder
	var want []string
	for range 150000 {
		id := fmt.Sprintf([]string{"%d", "user-%d"}[random.IntN(2)], random.Uint32())
		tag := fmt.Sprintf([]string{"%d", "tag%d", "the same start %d and end as others"}[random.IntN(3)], random.IntN(3000))
		input.WriteString(id + "," + tag + "\n")
		want = append(want, id+":"+tag)
	}
	slices.Sort(want)
	job := Job{IDColumn: "id", TagColumn: "tag", Table: table.Options{Header: []string{"id", "tag"}}}
	if got, _, err := staged(t, job, input.String()); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %d other pairs, %v", len(got), err)
	}
}

func TestTablesAndEventsAcrossMessages(t *testing.T) {
	const rows = 100_000
	input := []byte("id,twice,country,mail,at\n")
	for i := range rows {
		input = fmt.Appendf(input, "%s%d,%d,c%d,%d@example.com,%d\n", []string{"", "u"}[i%2], i, 2*i, i%3, i, 1_000_000_000+i)
	}
	for _, job := range []Job{{}, {Event: "e", By: "country", Time: []string{"at"}, Amount: []string{"twice"}}} {
		job.Paths, job.Stdin, job.IDColumn = []string{"-"}, bytes.NewReader(input), "id"
		seen := 0
		l, err := newLoader(job, database{}, func(message *throngv1.ImportRequest) error {
			if size := proto.Size(message); size > messageBytes*5/4 {
				t.Errorf("a message has %d bytes", size)
			}
			seen += checkRows(t, message)
			return nil
		})
		if err == nil {
			err = l.readAll(t.Context())
		}
		if want := rows * (1 + len(job.Time)); err != nil || seen != want {
			t.Errorf("got %d of %d rows, %v", seen, want, err)
		}
	}
}

// checkRows requires that each row's values are those of its ID, and counts the rows.
func checkRows(t *testing.T, message *throngv1.ImportRequest) int {
	table, events := message.GetTableRows(), message.GetEventRows()
	ids := cmp.Or(table.GetIds(), events.GetIds())
	var users []int64
	for _, n := range ids.GetIntegers() {
		users = append(users, int64(n))
	}
	for _, text := range ids.GetTexts() {
		n, _ := strconv.ParseInt(text[1:], 10, 64)
		users = append(users, n)
	}
	for row, n := range users {
		country, right := fmt.Sprint("c", n%3), false
		if columns := table.GetColumns(); table != nil {
			countries := columns[1].GetTexts()
			right = columns[0].GetNumbers().GetMantissas()[row] == 2*n && len(countries.GetValues()) == 3 &&
				countries.GetValues()[countries.GetIndexes()[row]] == country && columns[2].GetTexts().GetValues()[row] == fmt.Sprint(n, "@example.com")
		} else {
			right = events.GetAmounts().GetMantissas()[row] == 2*n && events.GetTimes().GetSeconds()[row] == 1_000_000_000+n &&
				events.GetEvents()[events.GetEventIndexes()[row]] == []string{"e:" + country, "e"}[row%2]
		}
		if !right {
			t.Errorf("user %d has another's values", n)
			break
		}
	}
	return len(users)
}

func BenchmarkPairs(b *testing.B) {
	const rows = 2_000_000
	random, input := rand.New(rand.NewPCG(1, 1)), []byte("id,tag\n")
	for range rows {
		input = fmt.Appendf(input, "%d,tag%d\n", random.IntN(100_000_000), random.IntN(100))
	}
	path := filepath.Join(b.TempDir(), "pairs.csv")
	if err := os.WriteFile(path, input, 0o600); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		job := Job{Paths: []string{path}, IDColumn: "id", TagColumn: "tag", DryRun: true}
		if _, err := job.Run(b.Context(), nil); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/row")
}
