package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestCommandsShareADirectory(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.shell("seq 50000 | throng import - --tag a; throng add --create b")
	w.want("throng ids a | xargs throng add b; throng count b", "50000")
	w.want("seq 60001 60020 | xargs -P 20 -n 1 throng add b; throng count b", "50020")
	// The import's input stays open while other commands start and must exit.
	w.want("(throng ids a; throng ids b) | throng import - --tag c 2>/dev/null; throng count c", "50020")
}

func TestAClosedPipeEndsACommandQuietly(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.shell("seq 300000 | throng import - --tag a")
	w.want("(throng ids a; echo exit $? >&2) | head -n 1 >first; cat first", "exit 0\n1")
}

// piped is a REPL whose input stays open.
type piped struct {
	t       *testing.T
	input   *os.File
	answers *bufio.Reader
}

func (p piped) want(expression, want string) {
	p.t.Helper()
	fmt.Fprintln(p.input, expression)
	if got, err := p.answers.ReadString('\n'); got != want+"\n" {
		p.t.Fatalf("%.40s: got %q, %v; want %s", expression, got, err, want)
	}
}

func TestAPipedREPLOutlivesOwnersAndEndsAtCtrlC(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	serving, _ := w.serve()
	w.shell("throng add --create a 1")

	repl := w.command("throng", "repl")
	stdin, input, err := os.Pipe()
	check(t, err)
	defer input.Close()
	var stderr strings.Builder
	repl.Stdin, repl.Stderr = stdin, &stderr
	stdout, err := repl.StdoutPipe()
	check(t, err)
	check(t, repl.Start())
	p := piped{t, input, bufio.NewReader(stdout)}
	p.want("a", "1")

	check(t, serving.Process.Signal(os.Interrupt))
	check(t, serving.Wait())
	p.want("a"+strings.Repeat(" ", 1<<20-1), "1")
	w.shell("throng add a 2")
	fmt.Fprintln(input, "a"+strings.Repeat(" ", 3<<20)+"OR a")
	p.want("NOT NOT a", "2")

	check(t, repl.Process.Signal(os.Interrupt))
	_ = repl.Wait()
	want := "throng: input line 3: an expression may have at most 1 MiB\nthrong: interrupted\n"
	if code := repl.ProcessState.ExitCode(); code != 1 || stderr.String() != want {
		t.Fatalf("exit code %d, with %q", code, stderr.String())
	}
}
