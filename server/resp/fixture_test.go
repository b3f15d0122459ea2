package resp_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/server"
	"github.com/throngdb/throng/server/auth"
	"github.com/throngdb/throng/server/resp"
	"github.com/throngdb/throng/server/resp/frame"
	"github.com/throngdb/throng/server/resp/redistest"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// throng is a server on loopback, with a database of its own.
type throng struct {
	db       *engine.DB
	accounts *auth.Accounts
	address  string
	server   *resp.Server
}

func startThrong(t testing.TB) throng { return startBehind(t, auth.Door{}, engine.Options{}) }

func startBehind(t testing.TB, door auth.Door, options engine.Options) throng {
	dir := t.TempDir()
	options.Create = true
	db, err := engine.Open(dir, options)
	check(t, err)
	door.Accounts, err = auth.Open(dir)
	check(t, err)
	listener, err := door.Listen("127.0.0.1:0")
	check(t, err)
	beside := server.New(db, server.Options{Accounts: door.Accounts})
	s, served := resp.New(beside), make(chan error)
	go func() { served <- s.Serve(listener) }()
	t.Cleanup(func() {
		check(t, errors.Join(s.Shutdown(context.Background()), <-served))
		beside.Shutdown(context.Background())
		check(t, db.Close())
	})
	return throng{db, door.Accounts, listener.Addr().String(), s}
}

// startRedis returns a client of the Redis whose replies these are.
func startRedis(t testing.TB) *client {
	c := throng{address: redistest.Start(t, "--databases", "1").Address}.dial(t)
	if !strings.Contains(c.do("INFO server"), "redis_version:8.8.") {
		redistest.Lacking(t, "Redis 8.8")
	}
	return c
}

// client shows each reply as text that keeps its exact types.
type client struct {
	t      testing.TB
	socket net.Conn
	in     *bufio.Reader
}

func newClient(t testing.TB, socket net.Conn) *client {
	t.Cleanup(func() { _ = socket.Close() })
	check(t, socket.SetDeadline(time.Now().Add(5*time.Minute)))
	return &client{t, socket, bufio.NewReader(socket)}
}

func (s throng) dial(t testing.TB) *client {
	socket, err := net.Dial("tcp", s.address)
	check(t, err)
	return newClient(t, socket)
}

func (c *client) send(commands ...[]string) {
	var w frame.Replies
	for _, args := range commands {
		w.Texts(args...)
	}
	c.write(string(w.Bytes))
}

func (c *client) write(text string) {
	_, err := io.WriteString(c.socket, text)
	check(c.t, err)
}

// reply is a line, or a type with its items.
type reply struct {
	text  string
	items []reply
}

func (r reply) String() string {
	if r.items == nil {
		return r.text
	}
	return r.text + fmt.Sprint(r.items)
}

func (c *client) read() reply {
	c.t.Helper()
	line, err := c.in.ReadString('\n')
	if errors.Is(err, io.EOF) {
		return reply{text: "closed"}
	}
	check(c.t, err)
	line = strings.TrimSuffix(line, "\r\n")
	n, err := strconv.Atoi(line[1:])
	switch {
	case err != nil || n < 0 || line[0] == ':' || line[0] == ',':
		return reply{text: line}
	case line[0] == '$' || line[0] == '=':
		data := make([]byte, n+2)
		_, err := io.ReadFull(c.in, data)
		check(c.t, err)
		return reply{text: string(frame.AppendWord(nil, data[:n]))}
	case line[0] == '%':
		n *= 2
	}
	r := reply{line[:1], make([]reply, n)}
	for i := range r.items {
		r.items[i] = c.read()
	}
	return r
}

// do sends a line as an inline command.
func (c *client) do(line string) string {
	c.t.Helper()
	c.write(line + "\r\n")
	return c.read().String()
}

// script runs lines of a command, an arrow and its reply, which may end in dots.
func (c *client) script(script string) {
	c.t.Helper()
	for line := range strings.Lines(strings.TrimSpace(script)) {
		command, want, _ := strings.Cut(strings.TrimSpace(line), " -> ")
		got := c.do(command)
		if start, open := strings.CutSuffix(want, "..."); got != want && (!open || !strings.HasPrefix(got, start)) {
			c.t.Errorf("%s\n got %s\nwant %s", command, got, want)
		}
	}
}
