package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

// terminal is a command running on a real pseudo-terminal.
type terminal struct {
	t      *testing.T
	cmd    *exec.Cmd
	keys   *os.File
	output chan []byte
	unread []byte
}

func (w workspace) terminal(args ...string) *terminal { return w.terminalWith("NO_COLOR=1", args...) }

func (w workspace) terminalWith(variable string, args ...string) *terminal {
	cmd := w.command("throng", args...)
	cmd.Env = append(cmd.Environ(), "TERM=xterm-256color", variable)
	keys, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 120})
	check(w.t, err)
	w.t.Cleanup(func() { keys.Close() })
	term := &terminal{t: w.t, cmd: cmd, keys: keys, output: make(chan []byte, 1<<16)}
	go func() {
		defer close(term.output)
		for {
			buffer := make([]byte, 1<<16)
			n, err := keys.Read(buffer)
			if err != nil {
				return
			}
			term.output <- buffer[:n]
		}
	}()
	return term
}

// expect passes over the output up to a match, and returns the last group of it.
func (term *terminal) expect(pattern string) string {
	term.t.Helper()
	for wanted := regexp.MustCompile(pattern); ; {
		if at := wanted.FindSubmatchIndex(term.unread); at != nil {
			group := string(term.unread[at[len(at)-2]:at[len(at)-1]])
			term.unread = term.unread[at[1]:]
			return group
		}
		var more []byte
		select {
		case more = <-term.output:
		case <-time.After(time.Minute):
		}
		if more == nil {
			term.t.Fatalf("no %q in %q", pattern, term.unread)
		}
		term.unread = append(term.unread, more...)
	}
}

func (term *terminal) press(keys string) {
	term.t.Helper()
	_, err := term.keys.WriteString(keys)
	check(term.t, err)
}

// enter types at the next prompt.
func (term *terminal) enter(keys string) {
	term.t.Helper()
	term.expect("throng> ")
	term.press(keys)
}

func (term *terminal) leave() {
	term.t.Helper()
	term.enter("\x04")
	check(term.t, term.cmd.Wait())
}

func TestREPLOnATerminal(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.shell("seq 1200 | throng import - --tag member")

	term := w.terminal("repl")
	term.enter("membr\r")
	term.expect(`did you mean "member"`)
	term.enter(".ids member\r")
	term.expect(`1  2  3  .*20  \.\.\.`)
	term.enter(".more\r")
	term.expect(`21  22  `)
	term.enter(".explain member\r")
	term.expect(`users: +1,200`)
	term.enter("member\r")
	term.expect(`1,200  \(100% of all, [0-9.]+ ms\)`)
	term.leave()

	history, err := os.Stat(filepath.Join(w.dir, "db", "history"))
	check(t, err)
	if history.Mode().Perm() != 0o600 {
		t.Errorf("the history has mode %v", history.Mode())
	}
	term = w.terminal("repl")
	term.enter("\x1b[A\r") // up
	term.expect(`1,200  \(`)
	term.enter("\x12membr") // Ctrl-R
	term.press("\r")
	term.expect(`membr`)
	term.press("\r")
	term.expect(`did you mean "member"`)
	term.enter("\\q\r")
	check(t, term.cmd.Wait())
}

func TestCtrlCCancelsOnlyTheQuery(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	serving, address := w.serve()
	w.shell("throng add --create a 1")
	term := w.terminal("repl", "--server", address)

	check(t, serving.Process.Signal(syscall.SIGSTOP)) // so that the query cannot finish
	term.enter("a\r")
	// The key only edits the line until the query has started, so it is repeated.
	for !bytes.Contains(term.unread, []byte("Cancelled")) {
		select {
		case more, open := <-term.output:
			if !open {
				t.Fatalf("the REPL ended after %q", term.unread)
			}
			term.unread = append(term.unread, more...)
		case <-time.After(500 * time.Millisecond):
			term.press("\x03")
		}
	}
	term.expect("Cancelled")
	check(t, serving.Process.Signal(syscall.SIGCONT))
	term.enter("a\r")
	term.expect(`1  \(`)
	term.leave()
}

func TestDemoServesItsSampleThenRemovesIt(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	term := w.terminal("demo", "--users", "100003")
	address := term.expect(`--server (127\.0\.0\.1:\d+) `)
	w.want("throng --server "+address+" count 'all()'", "100003")
	term.enter("registered\r")
	term.expect(`100,003  \(`)
	term.leave()
	w.want("ls -A", "")
}
