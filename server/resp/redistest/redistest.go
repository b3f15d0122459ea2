// Package redistest runs a real Redis on loopback for a test.
package redistest

import (
	"bufio"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/gomodule/redigo/redis"
)

// Lacking ends a test that needs something which is not installed.
func Lacking(t testing.TB, what string) {
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is not installed", what)
	}
	t.Skipf("%s is not installed", what)
}

// Program returns the path of a program that the test needs.
func Program(t testing.TB, name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		Lacking(t, name)
	}
	return path
}

// FreePort returns a port of loopback that nothing listens on just now.
func FreePort(t testing.TB) string {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer free.Close()
	_, port, _ := net.SplitHostPort(free.Addr().String())
	return port
}

// Server lasts until the end of its test.
type Server struct {
	Address string

	t       testing.TB
	args    []string
	process *exec.Cmd
}

// Start returns a server that is ready. The flags are those of redis-server.
func Start(t testing.TB, flags ...string) *Server {
	port := FreePort(t)
	args := []string{"--bind", "127.0.0.1", "--port", port, "--dir", t.TempDir(), "--save", ""}
	s := &Server{Address: "127.0.0.1:" + port, t: t, args: append(args, flags...)}
	s.start()
	t.Cleanup(s.kill)
	return s
}

// start waits for the process's own word, so that no other server can be mistaken for it.
func (s *Server) start() {
	s.process = exec.Command(Program(s.t, "redis-server"), s.args...)
	log, err := s.process.StdoutPipe()
	if err == nil {
		err = s.process.Start()
	}
	if err != nil {
		s.t.Fatal(err)
	}
	var said []string
	for lines := bufio.NewScanner(log); lines.Scan(); said = append(said, lines.Text()) {
		if strings.Contains(lines.Text(), "Ready to accept connections") {
			go func() {
				for lines.Scan() { // a full pipe would stall the server
				}
			}()
			return
		}
	}
	s.t.Fatalf("redis-server ended (%v):\n%s", s.process.Wait(), strings.Join(said, "\n"))
}

func (s *Server) kill() { _, _ = s.process.Process.Kill(), s.process.Wait() }

// Crash kills the server and starts it again on the same port and files.
func (s *Server) Crash() {
	s.kill()
	s.start()
}

// URL returns the server's address with its scheme.
func (s *Server) URL() string { return "redis://" + s.Address }

// Client fails its test at any error.
type Client struct {
	redis.Conn
	t testing.TB
}

// Dial connects to a server that the test has started, Redis or not.
func Dial(t testing.TB, address string, options ...redis.DialOption) Client {
	conn, err := redis.Dial("tcp", address, options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return Client{conn, t}
}

// Must runs a command, after any that were queued with Send.
func (c Client) Must(command string, args ...any) any {
	c.t.Helper()
	reply, err := c.Do(command, args...)
	if err != nil {
		c.t.Fatalf("%s: %v", command, err)
	}
	return reply
}

// Lines runs a command for each line of words.
func (c Client) Lines(script string) {
	c.t.Helper()
	for line := range strings.Lines(strings.TrimSpace(script)) {
		words := strings.Fields(line)
		c.Must(words[0], redis.Args{}.AddFlat(words[1:])...)
	}
}
