package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"

	"github.com/throngdb/throng/cmd/internal/chart"
)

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
func printable(s string) string { return chart.Printable(s) }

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

// screen describes standard output as it is now.
func (a *app) screen() chart.Screen {
	if !isTerminal(a.stdout) {
		return chart.Screen{}
	}
	width, _, _ := term.GetSize(int(a.stdout.(*os.File).Fd())) // zero if the terminal does not say
	return chart.Screen{Width: cmp.Or(width, 80), Color: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// percent spells a part of a whole. Only none shows as 0%, and only all as 100%.
func percent(part, whole uint64) string {
	switch share := 100 * fraction(part, whole); {
	case part == 0 || part == whole:
		return fmt.Sprintf("%.0f%%", share)
	case share < 0.05:
		return "<0.1%"
	case share >= 99.95:
		return ">99.9%"
	default:
		return fmt.Sprintf("%.1f%%", share)
	}
}

func fraction(part, whole uint64) float64 { return float64(part) / float64(max(1, whole)) }
