package frame

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

// readAll returns the commands of a stream that arrives in pieces, and its mistake.
func readAll(stream []byte, piece int, limits Limits) (commands [][]string, mistake error) {
	r, source := Reader{Limits: limits}, bytes.NewReader(stream)
	for r.Fill(io.LimitReader(source, int64(piece))) == nil {
		for {
			args, err := r.Next()
			if err != nil {
				return commands, err
			} else if args == nil {
				break
			}
			var command []string
			for _, arg := range args {
				command = append(command, string(arg))
			}
			commands = append(commands, command)
		}
	}
	return commands, nil
}

var streams = map[string]string{
	"*2\r\n$3\r\nGET\r\n$4\r\na\r\nb\r\n*1\r\n$0\r\n\r\n": `[["GET" "a\r\nb"] [""]] <nil>`,
	"*0\r\n*-1\r\n\r\n  \nPING\n":                         `[["PING"]] <nil>`,
	`SET a"b c" 'it\'s\n' "\x41\xzz\n\""` + "\r\n":        `[["SET" "ab c" "it's\\n" "Axzz\n\""]] <nil>`,
	"PING\r\n*2\r\n$3\r\nGET\r\n$1\r\n":                   `[["PING"]] <nil>`,
	"PING\r\n*x\r\n":                                      `[["PING"]] Protocol error: invalid multibulk length`,
	"*99999999\r\n":                                       `[] Protocol error: invalid multibulk length`,
	"*1\r\n:1\r\n":                                        `[] Protocol error: expected '$', got ':'`,
	"*1\r\n$-1\r\n":                                       `[] Protocol error: invalid bulk length`,
	"*1\r\n$536870913\r\n":                                `[] Protocol error: invalid bulk length`,
	"*1\r\n$1\r\nab\r\n":                                  `[] Protocol error: an argument is longer than its stated length`,
	"GET \"a\r\n":                                         `[] Protocol error: unbalanced quotes in request`,
	"GET \"a\"b\r\n":                                      `[] Protocol error: unbalanced quotes in request`,
}

func TestStreams(t *testing.T) {
	for stream, want := range streams {
		for _, piece := range []int{1, 3, 1000} {
			commands, mistake := readAll([]byte(stream), piece, Member)
			if got := fmt.Sprintf("%q %v", commands, mistake); got != want {
				t.Errorf("%q in pieces of %d is %s, want %s", stream, piece, got, want)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	long := strings.Repeat("1", 70_000)
	for stream, want := range map[string]string{
		long: "too big inline request", "*" + long: "too big mbulk count string", "*1\r\n$" + long: "too big bulk count string",
		"*11\r\n": "unauthenticated multibulk length", "*1\r\n$16385\r\n": "unauthenticated bulk length",
	} {
		if _, mistake := readAll([]byte(stream), 5000, Stranger); !errors.Is(mistake, Error(want)) {
			t.Errorf("%.20q gives %v, want %s", stream, mistake, want)
		}
	}
}

func TestAnAnnouncedLengthTakesNoMemory(t *testing.T) {
	r, source := Reader{Limits: Member}, strings.NewReader("*4000000\r\n$500000000\r\nabc")
	for r.Fill(source) == nil {
		if args, err := r.Next(); args != nil || err != nil {
			t.Fatal(args, err)
		}
	}
	if cap(r.data) > firstBuffer || cap(r.spans) > 0 {
		t.Errorf("the reader holds %d bytes and room for %d arguments", cap(r.data), cap(r.spans))
	}
}

// FuzzReader checks that the way a stream is cut does not matter, and that its
// commands survive being spelled again in either form.
func FuzzReader(f *testing.F) {
	for stream := range streams {
		f.Add([]byte(stream), uint8(2))
	}
	f.Fuzz(func(t *testing.T, stream []byte, piece uint8) {
		commands, mistake := readAll(stream, len(stream), Member)
		want := fmt.Sprintf("%q", commands)
		if cut, other := readAll(stream, int(piece)+1, Member); fmt.Sprintf("%q", cut) != want || fmt.Sprint(other) != fmt.Sprint(mistake) {
			t.Fatalf("in pieces it is %q (%v), and whole %s (%v)", cut, other, want, mistake)
		}
		var arrays Replies
		var lines []byte
		for _, command := range commands {
			arrays.Texts(command...)
			for _, arg := range command {
				lines = append(AppendWord(lines, []byte(arg)), ' ')
			}
			lines = append(lines, '\n')
		}
		for _, spelled := range [][]byte{arrays.Bytes, lines} {
			if again, err := readAll(spelled, 100, Member); len(lines) < maxLine && (err != nil || fmt.Sprintf("%q", again) != want) {
				t.Fatalf("%q is read as %q (%v), not %s", spelled, again, err, want)
			}
		}
	})
}
