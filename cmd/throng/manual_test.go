package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```$")
	// A command goes on over indented lines, and its output follows.
	consoleExample = regexp.MustCompile(`(?m)^\$ (.*(?:\n .*)*)\n((?:(?:[^$\n].*)?\n)*)`)
)

const defaultAddress = "127.0.0.1:7070"

// TestManual runs the console examples of each page, in order, in an empty
// folder. A page whose examples name the default address gets a server.
func TestManual(t *testing.T) {
	t.Parallel()
	pages, err := filepath.Glob("../../docs/*.md")
	check(t, err)
	found := 0
	for _, page := range pages {
		text, err := os.ReadFile(page)
		check(t, err)
		session := ""
		for _, block := range consoleBlock.FindAllStringSubmatch(string(text), -1) {
			session += block[1]
		}
		if session != "" {
			found++
			t.Run(filepath.Base(page), func(t *testing.T) { runSession(t, session) })
		}
	}
	if found == 0 {
		t.Fatal("the manual has no examples")
	}
}

func runSession(t *testing.T, session string) {
	t.Parallel()
	if _, err := exec.LookPath("grpcurl"); err != nil && strings.Contains(session, "grpcurl") {
		if os.Getenv("CI") == "true" {
			t.Fatal(err)
		}
		t.Skip("grpcurl is not installed")
	}
	w := newWorkspace(t)
	if strings.Contains(session, defaultAddress) {
		_, address := w.serve()
		session = strings.ReplaceAll(session, defaultAddress, address)
	}
	for _, example := range consoleExample.FindAllStringSubmatch(session, -1) {
		w.runExample(example[1], example[2])
	}
}

// runExample compares what a command prints with what the manual shows.
//
//   - "cat FILE" of a file that is not there yet supplies that file.
//   - An import's summary may be left out, and … stands for any text.
//   - A command must fail if, and only if, it is shown with an error.
func (w workspace) runExample(command, shown string) {
	if name, ok := strings.CutPrefix(command, "cat "); ok && !strings.ContainsAny(name, " *") {
		path := filepath.Join(w.dir, name)
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			check(w.t, os.WriteFile(path, []byte(shown), 0o600))
			return
		}
	}
	output, err := w.command("sh", "-ec", command).CombinedOutput()
	got, want := string(output), shown
	switch {
	case strings.Contains(command, "throng import") && shown == "":
		got = ""
	case strings.HasPrefix(command, "grpcurl"): // which spreads JSON over many lines
		got, want = strings.Join(strings.Fields(got), ""), strings.Join(strings.Fields(want), "")
	}
	pattern := "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(want), "…", ".*") + "$"
	if (err != nil) != strings.HasPrefix(shown, "throng: ") || !regexp.MustCompile(pattern).MatchString(got) {
		w.t.Errorf("$ %s\nprinted (error: %v):\n%s\nbut the manual shows:\n%s", command, err, output, shown)
	}
}
