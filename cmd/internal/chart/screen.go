// Package chart draws tables, bars and shades as text. It measures text in
// terminal cells, so that columns line up in any script, and lets no text that
// it is given control the terminal.
package chart

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// Screen is where a drawing goes. The zero value is a file or a pipe, which
// gets whole texts and no decoration.
type Screen struct {
	// Width is the terminal's, in cells.
	Width int
	Color bool
}

// Style is the parameters of a terminal's "select graphic rendition".
type Style string

// The styles. All are legible on a dark and on a light background.
const (
	Bold    Style = "1"
	Faint   Style = "2"
	Red     Style = "31"
	Green   Style = "32"
	Magenta Style = "35"
	Cyan    Style = "36"
	Keyword Style = "1;34"
)

// Paint styles a text, if the screen has colors.
func (s Screen) Paint(style Style, text string) string {
	if !s.Color || style == "" || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// Shade returns a style that is the deeper, the nearer a part is to 1.
func Shade(part float64) Style {
	blues := []int{255, 195, 153, 117, 75, 33, 26, 19}
	level := level(part, len(blues))
	ink := "38;5;16"
	if level > 4 {
		ink = "38;5;231"
	}
	return Style(ink + ";48;5;" + strconv.Itoa(blues[level]))
}

// level keeps the lowest of so many for nothing at all.
func level(part float64, levels int) int {
	return max(0, min(levels-1, int(math.Ceil(part*float64(levels-1)))))
}

// Bar fills a part of so many cells, to an eighth of one. Only nothing is blank.
func Bar(part float64, cells int) string {
	eighths := level(part, 8*cells+1)
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// Printable replaces whatever a terminal would obey, rather than show.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// Fit shortens a text to so many cells, and marks the cut.
func Fit(text string, cells int) string {
	if uniseg.StringWidth(text) <= cells {
		return text
	}
	return head(text, cells-1) + "…"
}

// head returns as much of a text as fits in so many cells.
func head(text string, cells int) string {
	end := 0
	for g := uniseg.NewGraphemes(text); g.Next() && g.Width() <= cells; cells -= g.Width() {
		_, end = g.Positions()
	}
	return text[:end]
}

// wrap breaks a text into lines of so many cells, at spaces where it can. All
// keep the first one's indent, if that leaves room.
func wrap(text string, cells int) (lines []string) {
	if uniseg.StringWidth(text) <= cells {
		return []string{text}
	}
	rest := strings.TrimLeft(text, " ")
	indent := text[:min(len(text)-len(rest), cells/2)]
	for rest != "" {
		line := cmp.Or(head(rest, cells-len(indent)), rest)
		if space := strings.LastIndexByte(line, ' '); space > 0 && line != rest && rest[len(line)] != ' ' {
			line = line[:space]
		}
		lines, rest = append(lines, indent+line), strings.TrimLeft(rest[len(line):], " ")
	}
	return lines
}
