package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	sessionBlock = regexp.MustCompile("(?ms)^```shell-session\n(.*?)^```$")
	programBlock = regexp.MustCompile("(?ms)^```(go|js)\n(.*?// prints (.*?)\n.*?)^```$")
)

// TestHTTPManual runs the page's commands, and then its programs.
func TestHTTPManual(t *testing.T) {
	t.Parallel()
	program(t, "curl")
	text, err := os.ReadFile("../../docs/http.md")
	check(t, err)
	w := newWorkspace(t)
	page := strings.ReplaceAll(string(text), "127.0.0.1:7071", w.serveHTTP().HTTP)
	blocks, programs := sessionBlock.FindAllStringSubmatch(page, -1), programBlock.FindAllStringSubmatch(page, -1)
	if len(blocks) == 0 || len(programs) != 2 {
		t.Fatalf("found %d sessions and %d programs", len(blocks), len(programs))
	}
	// JSON's spacing varies, and an indented line of output is no part of its command.
	space := regexp.MustCompile(`\s`)
	for _, block := range blocks {
		for _, example := range consoleExample.FindAllStringSubmatch(block[1], -1) {
			command, shown := example[1], example[2]
			if strings.Contains(shown, "{") {
				command, shown = command+` | tr -d ' \n'`, space.ReplaceAllString(shown, "")
			}
			w.runExample(command, shown)
		}
	}
	for _, example := range programs {
		t.Run(example[1], func(t *testing.T) {
			command := map[string][]string{"go": {"go", "run", "main.go"}, "js": {"node", "main.mjs"}}[example[1]]
			check(t, os.WriteFile(filepath.Join(w.dir, command[len(command)-1]), []byte(example[2]), 0o600))
			cmd := w.command(program(t, command[0]), command[1:]...)
			cmd.Env = nil // Go finds its cache through HOME.
			if output, err := cmd.CombinedOutput(); err != nil || string(output) != example[3]+"\n" {
				t.Errorf("printed %q (error: %v), want %q", output, err, example[3])
			}
		})
	}
}

// exchange is a request, and what its reply must have.
type exchange struct {
	request, body, header string
	status                int
	reply                 string
}

func (e exchange) send(t *testing.T, at addresses, body io.Reader) *http.Response {
	t.Helper()
	method, path, _ := strings.Cut(e.request, " ")
	request, err := http.NewRequestWithContext(t.Context(), method, "http://"+at.HTTP+path, body)
	check(t, err)
	if name, value, ok := strings.Cut(e.header, ": "); name == "Host" {
		request.Host = value
	} else if ok {
		request.Header.Set(name, value)
	}
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	t.Cleanup(func() { response.Body.Close() })
	return response
}

func exchangeAll(t *testing.T, at addresses, exchanges []exchange) {
	t.Helper()
	for _, e := range exchanges {
		response := e.send(t, at, strings.NewReader(e.body))
		reply, err := io.ReadAll(response.Body)
		// The JSON encoder puts spaces at random.
		got := strings.NewReplacer(`, "`, `,"`).Replace(string(reply))
		if err != nil || response.StatusCode != e.status || !strings.Contains(got, e.reply) {
			t.Errorf("%s (%s): %s %.600s (%v)\nwant %d with %s", e.request, e.header, response.Status, got, err, e.status, e.reply)
		}
	}
}

func TestHTTP(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	at := w.serveHTTP()
	w.shell(`throng add --create shop:a 1 2; throng add --create staff 2; throng add --create a:shop 3
		throng save shop:b shop:a; throng save boss '@shop:b AND staff'; throng export @shop:b --changes daily -o delta.csv`)
	const count = `{"expression": "shop:a"}`
	exchangeAll(t, at, []exchange{
		{"POST /v1/count", `{"expression": "staff AND NOT staff"}`, "", 200, `"count":"0"`},
		{"POST /v1/count", `{"expression": "staff", "asof": "2026-01-01"}`, "", 400, `"reason":"INVALID"`},
		{"POST /v1/count?as_of=2026-01-01", count, "", 400, "no query parameters"},
		{"POST /v1/count", strings.Repeat(" ", 64<<20+1), "", 400, "over 64 MiB"},
		{"GET /v1/count", "", "", 405, "each is a POST"},
		{"POST /v1/backup", "{}", "", 404, "there is no call"},
		{"POST /v1/export", count, "", 200, `"texts":["1","2"]`},
		{"POST /v1/import", `{"tag_rows": {"ids": {"integers": [7]}, "tags": ["half"]}} {"nonsense": 1} {"commit": {}}`, "", 400, "nonsense"},
		{"POST /v1/count", `{"expression": "half"}`, "", 400, "unknown name"},
		{"GET /openapi.json", "", "", 200, `"/v1/find-names"`},

		{"POST /v1/find-names", `{"text": "SHOP", "offset": 2}`, "", 200, `{"names":[{"info":{"name":"a:shop"`},
		{"POST /v1/find-names", `{"text": "shop", "kinds": ["KIND_TAG"], "offset": 9}`, "", 200, `"names":[],"matches":"2"`},
		{"POST /v1/find-names", `{"names": ["SHOP:B", "shop:b", "no"], "with_uses": true}`, "", 200, `"segments":["boss"],"feeds":["daily"]}],"matches":"1"`},

		{"POST /v1/count", count, "Host: elsewhere.example", 421, ""},
		{"GET /", "", "Host: elsewhere.example", 421, ""},
		{"POST /v1/count", count, "Origin: http://elsewhere.example", 403, ""},
		{"GET /v1/download?expression=staff", "", "Origin: http://elsewhere.example", 403, "another site"},
		{"GET /v1/download?expression=staff", "", "Sec-Fetch-Site: same-site", 403, "another site"},
		{"GET /", "", "Sec-Fetch-Site: cross-site", 200, "<title>"},

		{"GET /v1/download?expression=staf", "", "", 400, `"reason":"EXPRESSION"`},
		{"GET /v1/download?expression=staff&output=x.csv", "", "", 400, "unknown parameter"},
		{"GET /v1/download?expression=staff&format=csv&format=txt", "", "", 400, "one value"},
		{"GET /v1/download?expression=staff&format=google", "", "", 400, "needs --email or --phone"},
		{"GET /v1/download?expression=staff+AND+a:shop&format=txt", "", "", 200, ""},
		{"POST /v1/upload?tag=t&name=a.jsonl&id=u", `{"u": 5}`, "", 200, `"name":"a.jsonl","format":"jsonl"`},
		{"POST /v1/upload?id=id&type=n=number&name=b.csv", "id,n\n1,2\n2,x\n", "", 400, `b.csv: line 3`},
		{"POST /v1/upload?id=id", "id,n\n1,2\n1,3\n", "", 400, `"reason":"REPEATED_ID"`},
		{"POST /v1/upload?id=id", "id,n\n1,2\n1,3\n", "Accept: application/jsonl", 200, `{"error":{"code":3`},
		{"POST /v1/count", `{"expression": "n > 0"}`, "", 400, "unknown name"},
		{"POST /v1/upload?tag=t&event=e", "1\n", "", 400, "use only one of"},
		{"POST /v1/upload?tag=t", "1\n", "Content-Type: multipart/form-data; boundary=x", 400, "not a form"},
		{"POST /v1/upload?tag=t", "123", "Content-Type: application/x-www-form-urlencoded", 400, "--data-binary"},
		{"POST /v1/upload?tag=t", "1\n2\n3", "Content-Type: application/x-www-form-urlencoded", 200, `"rows":3`},
	})

	token := w.shell("throng access add shop --rights read --names 'shop:*' 2>/dev/null")
	reader, writer := "Authorization: Bearer "+token, "Authorization: Bearer "+w.shell("throng access add w --rights write --names 'shop:*' 2>/dev/null")
	exchangeAll(t, at, []exchange{
		{"POST /v1/count", count, "", 401, `"reason":"TOKEN"`},
		{"POST /v1/count", count, "Grpc-Metadata-" + reader, 401, `"reason":"TOKEN"`},
		{"POST /v1/count", count, reader, 200, `"count":"2"`},
		{"POST /v1/count", `{"expression": "staff"}`, reader, 400, "unknown name"},
		{"POST /v1/write", `{"changes": [{"drop": {"name": "shop:b"}}]}`, reader, 403, `"reason":"DENIED"`},
		{"POST /v1/find-names", `{"text": ":b", "with_uses": true}`, reader, 200, `"segments":[],"feeds":[]}]`},
		{"POST /v1/find-names", `{"names": ["staff"]}`, reader, 200, `"matches":"0"`},
		{"GET /v1/download?expression=shop:a", "", "", 401, ""},
		{"GET /v1/download?expression=shop:a&token=" + token, "", "", 401, ""},
		{"GET /v1/download?expression=shop:a", "", writer, 403, ""},
		{"GET /v1/download?expression=staff", "", reader, 400, "unknown name"},
		{"POST /v1/download", "expression=shop:a&token=" + token, "Content-Type: application/x-www-form-urlencoded", 200, "id\n1\n2\n"},
		{"POST /v1/preview", "1\n", reader, 403, ""},
		{"POST /v1/upload?tag=staff", "1\n", writer, 403, "may not use the name"},
		{"POST /v1/upload?tag=shop:c", "1\n", writer, 200, `"rows":1`},
	})
}

func TestHTTPTransfersAreWholeOrFail(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	at := w.serveHTTP("--stall-timeout", "2s")
	const users = 8 << 20 // more rows than the buffers on the way can hold
	exchangeAll(t, at, []exchange{{"POST /v1/upload?tag=many&format=redis", strings.Repeat("\xff", users/8), "", 200, fmt.Sprint(`"rows":`, users)}})

	response := exchange{request: "GET /v1/download?expression=many"}.send(t, at, nil)
	_, err := io.Copy(io.Discard, response.Body)
	check(t, err)
	var summary struct{ Rows int }
	check(t, json.Unmarshal([]byte(response.Trailer.Get("Throng-Summary")), &summary))
	if summary.Rows != users {
		t.Errorf("the summary has %d rows", summary.Rows)
	}

	body, silent := io.Pipe()
	defer silent.Close()
	go func() { _, _ = io.WriteString(silent, "1\n2\n") }()
	if stalled := (exchange{request: "POST /v1/upload?tag=stalled"}).send(t, at, body); stalled.StatusCode == http.StatusOK {
		t.Error("a stalled upload was accepted")
	}
	exchangeAll(t, at, []exchange{{"POST /v1/count", `{"expression": "stalled"}`, "", 400, "unknown name"}})

	response = exchange{request: "GET /v1/download?expression=many&columns=id"}.send(t, at, nil)
	w.shell("throng access add a --rights read") // which ends the streams of those without a token
	if _, err := io.Copy(io.Discard, response.Body); err == nil {
		t.Error("a download that was cut off looks whole")
	}
}
