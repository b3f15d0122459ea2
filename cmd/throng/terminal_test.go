package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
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

func TestREPLCompletesAndRemembers(t *testing.T) {
	t.Parallel()
	for _, remote := range []bool{false, true} {
		w, args := newWorkspace(t), []string{"repl"}
		if remote {
			_, address := w.serve()
			args = append(args, "--server", address)
		}
		w.shell("throng add --create 会员卡 1 2 3; throng add --create vip 3 4; throng set --create 1 city=北京; throng set 2 city=Oslo")
		term := w.terminal(args...)
		for _, step := range [][2]string{
			{"vip AND 会员\t\r", `1  \(25\.0% of all`},
			{"ci\t= 'o\tOR vi\t\r", `3  \(75\.0% of all`},
			{"both := (vip\rOR\r会员卡)\r", `4  \(100% of all`},
			{"bo\tAND NOT vip\r", `2  \(50\.0% of all`},
			{"\x1b[200~one := vip\r  AND 会员卡 # both\r\r.count one\rone\r  OR vip\x1b[201~\r", `(?s)1  \(25\.0% of all.*2  \(50\.0% of all`},
			{"both AND NOT vip\r", `2  \(50\.0% of all`},
			{".brea\t--b\tci\t\r", `Oslo +1  50\.0%  2\.00  █+\r\n北京 {7}1  50\.0%`},
			{".overlap both, vip\r", `#2 vip +2 +0 +2 +-`},
			{".why 4 both\r", `4 matches`},
			{".export -o out.txt\r", `out\.txt`},
			{".count --db elsewhere\r", `cannot change within a session`},
		} {
			term.enter(step[0])
			term.expect(step[1])
		}
		term.enter("city = \t")
		term.expect(`'Oslo'  '北京'`)
		term.press("\x03")
		term.enter(".asof 2026-01-02\r")
		term.expect("throng 2026-01-02> ")
		term.press(".quit\r")
		check(t, term.cmd.Wait())
		w.want("cat out.txt", "1\n2")
	}
}

func TestOnlyTheREPLItselfSendsEscapeCodes(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.shell(`throng set --create 1 "note=$(printf 'a\033]0;x\007b')"; throng set 2 note=plain`)
	term := w.terminalWith("NO_COLOR=", "repl")
	term.enter("note = 'x' OR")
	term.expect("\x1b\\[32m'x'.*\x1b\\[1;34mOR")
	term.press("\x03")
	for _, command := range []string{".user 1", ".why 1 note = 'x'", ".breakdown --by note"} {
		term.enter(command + "\r")
		term.expect("a\ufffd\\]0;x\ufffdb")
	}
	w.shell(`throng set 3 "note=$(printf '\302\23331m')"`)
	term.enter(".user 3 --json\r")
	term.expect(`"\\u009b31m"`)
	term.enter("note = \t\r")
	term.expect(`33\.3% of all`)
	term.leave()

	term = w.terminal("breakdown", "--by", "note")
	if table := term.expect(`(?s)^.*\(all\)`); strings.Contains(table, "\x1b") {
		t.Errorf("NO_COLOR left escape codes in %q", table)
	}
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
	term.enter(".explain @vip\r")
	term.expect(`CLAUSE(?:.*\n){1,25}\([\d,]+ more lines`)
	term.enter("registered\r")
	term.expect(`100,003  \(`)
	term.leave()
	w.want("ls -A", "")
}
