package server_test

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc/codes"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
	"github.com/throngdb/throng/server/auth"
)

func TestHTTP(t *testing.T) {
	f := startGuarded(t, server.Options{Metrics: prometheus.NewRegistry()})
	web := httptest.NewServer(f.server.HTTP([]string{"throng.example"}, http.NotFoundHandler()).Handler)
	defer web.Close()
	get := func(path, host, token string, code int, texts ...string) {
		t.Helper()
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, web.URL+path, nil)
		check(t, err)
		if request.Host = host; token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		reply, err := web.Client().Do(request)
		check(t, err)
		defer reply.Body.Close()
		body, err := io.ReadAll(reply.Body)
		check(t, err)
		if reply.StatusCode != code {
			t.Errorf("%s for %q gave %s", path, host, reply.Status)
		}
		for _, text := range texts {
			if !bytes.Contains(body, []byte(text)) {
				t.Errorf("%s lacks %s", path, text)
			}
		}
	}
	f.write(add("a", "1", "2"))
	_, err := f.count("b")
	refused(t, err, codes.InvalidArgument, server.ReasonExpression)
	get("/metrics", "", "", http.StatusOK, "throng_known_users 2", `throng_call_seconds_count{method="Write"} 1`,
		`throng_call_failures_total{code="InvalidArgument",method="Count",reason="EXPRESSION"} 1`)
	get("/metrics", "elsewhere.example:7071", "", http.StatusMisdirectedRequest)

	token := f.newToken("monitor", only(auth.Count))
	get("/metrics", "", "", http.StatusUnauthorized)
	get("/metrics", "Throng.example:7071", token, http.StatusOK)
	get("/ready", "localhost", "", http.StatusOK)
	f.server.Shutdown(t.Context())
	get("/ready", "[::1]:7071", "", http.StatusServiceUnavailable)
}

func TestTheLogHoldsNoIDsOrTokens(t *testing.T) {
	var log bytes.Buffer
	f := startGuarded(t, server.Options{Log: slog.New(slog.NewTextHandler(&log, nil)), SlowTime: time.Nanosecond})
	f.write(add("a", "zoe"), add("follows:987654321"), add("zoe@example.com"), set("zoe", "name", "zoe", 0))
	reader := f.as(only(auth.Admin))
	_, err := reader.count(`a OR users(987654321, 'zoe', "it's zoe") OR follows:987654321 OR name = 'o''zoe' OR ` + "`zoe@example.com` # zoe")
	check(t, err)
	_, err = reader.count("zoe")
	refused(t, err, codes.InvalidArgument, server.ReasonExpression)
	_, err = reader.BatchCount(t.Context(), &throngv1.BatchCountRequest{Expressions: []string{"users(zoe)"}})
	check(t, err)
	_, err = throngv1.NewAccessServiceClient(reader.conn).RotateToken(t.Context(), &throngv1.RotateTokenRequest{Name: "admin"})
	check(t, err)
	f.server.Shutdown(t.Context())

	text := log.String()
	if !strings.Contains(text, `shape="a OR users(?, ?, ?) OR follows:? OR name = ?? OR ? ?"`) || !strings.Contains(text, "rotated") {
		t.Errorf("the log lacks an entry:\n%s", text)
	}
	for _, secret := range []string{"zoe", "987654321", "throng_"} {
		if strings.Contains(text, secret) {
			t.Errorf("the log holds %s:\n%s", secret, text)
		}
	}
}

func TestAQueryWithoutADeadlineGetsOne(t *testing.T) {
	f := startWith(t, server.Options{QueryTime: time.Nanosecond})
	f.write(add("a", "1"))
	_, err := f.Contains(t.Context(), &throngv1.ContainsRequest{Expressions: []string{"a"}, Ids: []string{"1"}})
	refused(t, err, codes.DeadlineExceeded, "")
	if !strings.Contains(err.Error(), "this server's limit") {
		t.Errorf("the error does not name its cause: %v", err)
	}
}

func TestStreamsAreBounded(t *testing.T) {
	f := startWith(t, server.Options{Streams: 1})
	ended := make(chan error, 2)
	for range cap(ended) {
		stream, err := f.Import(t.Context())
		check(t, err)
		go func() { ended <- stream.RecvMsg(&throngv1.ImportResponse{}) }()
	}
	refused(t, <-ended, codes.ResourceExhausted, server.ReasonOverloaded)
	f.write(add("a", "1"))
}

func TestAStalledImportEnds(t *testing.T) {
	f := startWith(t, server.Options{StallTime: 100 * time.Millisecond})
	refused(t, f.startImport(t.Context()).RecvMsg(&throngv1.ImportResponse{}), codes.DeadlineExceeded, server.ReasonStalled)
	f.wantIDs("all()")
}

func TestPlanningRefusesMonstersAndStaysExact(t *testing.T) {
	f := start(t)
	const users = 20_000
	changes := make([]engine.Change, users)
	for i := range changes {
		changes[i] = engine.Set{ID: strconv.Itoa(i), Attribute: "email", Value: fmt.Sprintf("u%d@example.com", i), Create: true}
	}
	_, err := f.db.Write(t.Context(), changes...)
	check(t, err)
	likes := func(n int) string {
		terms := make([]string, n)
		for i := range terms {
			terms[i] = fmt.Sprintf("email LIKE '%%u%d@%%'", i)
		}
		return strings.Join(terms, " OR ")
	}
	if n, err := f.count(likes(30)); n != 30 { // enough to be planned twice
		t.Errorf("got %d, %v", n, err)
	}
	if _, err := f.count(likes(10_001)); err == nil || !strings.Contains(err.Error(), "texts") {
		t.Errorf("got %v", err)
	}
}
