// Package clustertest runs NATS servers and the nodes of a cluster on loopback, for tests.
package clustertest

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// program builds nats-server from the module that the project's tools pin.
var program = sync.OnceValues(func() (string, error) {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", err
	}
	path, err := exec.Command("go", "-C", filepath.Join(filepath.Dir(string(module)), "tools"), "tool", "-n", "nats-server").Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("cannot build nats-server: %s", failure.Stderr)
	}
	return strings.TrimSpace(string(path)), err
})

// Program returns the path of nats-server.
func Program(t testing.TB) string {
	t.Helper()
	path, err := program()
	must(t, err)
	return path
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Server is a nats-server process.
type Server struct {
	// Name is what a Network knows it by.
	Name             string
	Dir              string
	Address, Monitor string
	Process          *os.Process
	t                testing.TB
	route            string
	reserved         []net.Listener // on its ports, until it starts
}

// URL returns the server's own, which goes through no Network.
func (s *Server) URL() string { return "nats://" + s.Address }

func (s *Server) reserve() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(s.t, err)
	s.reserved = append(s.reserved, listener)
	return listener.Addr().String()
}

func newServer(t testing.TB, name string) *Server {
	s := &Server{t: t, Name: name, Dir: t.TempDir()}
	s.Address, s.Monitor, s.route = s.reserve(), "http://"+s.reserve(), s.reserve()
	return s
}

func (s *Server) configure(syncInterval, more string) {
	settings := fmt.Sprintf("server_name: %s\nlisten: %q\nhttp: %q\nlog_file: nats.log\njetstream {store_dir: \".\", sync_interval: %s}\n%s\n",
		s.Name, s.Address, strings.TrimPrefix(s.Monitor, "http://"), syncInterval, more)
	must(s.t, os.WriteFile(filepath.Join(s.Dir, "nats.conf"), []byte(settings), 0o600))
}

// StartServer starts one that stands alone, with a sync_interval and more settings.
func StartServer(t testing.TB, syncInterval, more string) *Server {
	s := newServer(t, "nats")
	s.configure(syncInterval, more)
	s.Start()
	return s
}

// StartServers starts three that form a cluster, and reach each other through a network.
func StartServers(t testing.TB, network *Network) []*Server {
	servers := []*Server{newServer(t, "nats1"), newServer(t, "nats2"), newServer(t, "nats3")}
	// A server tells the others where it is, and they would go there directly.
	network.Cut("nowhere")
	for _, s := range servers {
		var routes []string
		for _, other := range servers {
			if other != s {
				routes = append(routes, fmt.Sprintf("%q", "nats://"+network.Link(s.Name, other.Name, other.route)))
			}
		}
		s.configure("always", fmt.Sprintf("cluster {name: test, no_advertise: true, listen: %q, advertise: %q, routes: [%s]}",
			s.route, network.Link("nowhere", s.Name, s.route), strings.Join(routes, ",")))
	}
	for _, s := range servers {
		s.Start()
	}
	return servers
}

// Start starts the process, or starts it again. It is killed when the test ends.
func (s *Server) Start() {
	Program(s.t) // which may take long, so the ports stay reserved meanwhile
	for _, listener := range s.reserved {
		listener.Close()
	}
	// A process that another test is just starting may hold the ports a little longer.
	for start, ended := time.Now(), s.launch(); !s.greets(); {
		select {
		case <-ended:
			ended = s.launch()
		case <-time.After(5 * time.Millisecond):
		}
		if time.Since(start) > 30*time.Second {
			log, _ := os.ReadFile(filepath.Join(s.Dir, "nats.log"))
			s.t.Fatalf("NATS does not start:\n%s", log)
		}
	}
}

func (s *Server) launch() (ended chan struct{}) {
	cmd := exec.Command(Program(s.t), "--config", "nats.conf")
	cmd.Dir = s.Dir
	must(s.t, cmd.Start())
	s.Process, ended = cmd.Process, make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(ended)
	}()
	s.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		<-ended
	})
	return ended
}

func (s *Server) greets() bool {
	conn, err := net.Dial("tcp", s.Address)
	if err != nil {
		return false
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(time.Second))
	line, _ := bufio.NewReader(conn).ReadString('\n')
	return strings.HasPrefix(line, "INFO ")
}
