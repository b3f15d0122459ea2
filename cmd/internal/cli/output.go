package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"
)

// printJSON writes v to standard output as one line.
func (a *app) printJSON(v any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// notef writes a line for people, such as a summary, to standard error.
func (a *app) notef(format string, args ...any) {
	fmt.Fprintln(a.stderr, printableLines(fmt.Sprintf(format, args...)))
}

// warn reports what the server found odd about a query.
func (a *app) warn(warnings []string) {
	for _, warning := range warnings {
		a.notef("Warning: %s", warning)
	}
}

// printable replaces whatever a terminal would obey, rather than show.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// printableLines is printable for text whose line breaks are meant.
func printableLines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return strings.Join(lines, "\n")
}

// isTerminal reports whether one of the app's streams is a terminal.
func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// grouped spells n for people: 1,234,567.
func grouped(n uint64) string { return humanize.Comma(int64(n)) }

// milliseconds spells how long a query took.
func milliseconds(d time.Duration) string {
	return fmt.Sprintf("%.2f ms", d.Seconds()*1000)
}
