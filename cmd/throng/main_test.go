package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts this test binary on the PATH as throng.
func TestMain(m *testing.M) {
	// A binary built with -race otherwise sleeps for a second as it exits.
	os.Setenv("GORACE", "atexit_sleep_ms=0")
	// Hundreds of short commands otherwise each collect garbage as they start.
	os.Setenv("GOGC", "400")
	testscript.Main(m, map[string]func(){"throng": main})
}

func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{Dir: "testdata", RequireExplicitExec: true, Setup: func(env *testscript.Env) error {
		env.Setenv("GOGC", os.Getenv("GOGC"))
		return nil
	}})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// workspace is a folder in which commands find one database.
type workspace struct {
	t   *testing.T
	dir string
}

func newWorkspace(t *testing.T) workspace { return workspace{t, t.TempDir()} }

// command is killed at the end of the test, if it still runs.
func (w workspace) command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(w.t.Context(), name, args...)
	cmd.Dir = w.dir
	cmd.Env = append(os.Environ(), "THRONG_DB="+filepath.Join(w.dir, "db"), "TMPDIR="+w.dir, "HOME="+w.dir, "TERM=xterm")
	return cmd
}

// shell runs a script that must succeed, and returns its output.
func (w workspace) shell(script string) string {
	w.t.Helper()
	output, err := w.command("sh", "-ec", script).CombinedOutput()
	if err != nil {
		w.t.Fatalf("%s\n%v: %s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (w workspace) want(script, want string) {
	w.t.Helper()
	if got := w.shell(script); got != want {
		w.t.Fatalf("%s\nprinted %q, want %q", script, got, want)
	}
}

// serve starts a server on a free port, and returns it with its address.
func (w workspace) serve(flags ...string) (*exec.Cmd, string) {
	w.t.Helper()
	cmd, at := w.start("off", flags)
	return cmd, at.Address
}

// serveHTTP starts a server with HTTP too.
func (w workspace) serveHTTP(flags ...string) addresses {
	w.t.Helper()
	_, at := w.start("127.0.0.1:0", flags)
	return at
}

type addresses struct{ Address, HTTP, Console, Redis string }

func (w workspace) start(http string, flags []string) (*exec.Cmd, addresses) {
	w.t.Helper()
	cmd := w.command("throng", append([]string{"serve", "--json", "--listen", "127.0.0.1:0", "--http", http}, flags...)...)
	stdout, err := cmd.StdoutPipe()
	check(w.t, err)
	check(w.t, cmd.Start())
	w.t.Cleanup(func() { _ = cmd.Wait() })
	var ready addresses
	check(w.t, json.NewDecoder(stdout).Decode(&ready))
	return cmd, ready
}

// program returns the path of a program that the test cannot do without.
func program(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(name, "is not installed")
	}
	return path
}
