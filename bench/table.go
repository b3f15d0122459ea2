package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// A ratio is the best time among some peers over one of Throng's times, so
// above 1 Throng is faster.
type ratio struct {
	title  string
	peers  []string
	throng string
}

// ratio returns a function from a query to its ratio.
func (r *race) ratio(of ratio) func(query string) float64 {
	return func(query string) float64 { return r.seconds(query, of.peers...) / r.seconds(query, of.throng) }
}

func (r *race) geometricMean(of func(query string) float64) float64 {
	var sum float64
	for _, query := range r.queries {
		sum += math.Log(of(query))
	}
	return math.Exp(sum / float64(len(r.queries)))
}

// printRace prints a row of times and ratios for each query.
func (b *bench) printRace(r *race, unit time.Duration, ratios ...ratio) {
	header := slices.Concat([]string{"Query"}, r.contenders)
	means := make([]string, len(header))
	means[0] = "**geometric mean**"
	for _, of := range ratios {
		header = append(header, of.title)
		means = append(means, "**"+figure(r.geometricMean(r.ratio(of)))+"**")
	}
	rows := [][]string{header}
	for _, query := range r.queries {
		row := []string{query}
		for _, contender := range r.contenders {
			row = append(row, figure(r.seconds(query, contender)/unit.Seconds()))
		}
		for _, of := range ratios {
			row = append(row, figure(r.ratio(of)(query)))
		}
		rows = append(rows, row)
	}
	if len(ratios) > 0 && len(r.queries) > 1 {
		rows = append(rows, means)
	}
	b.printTable(rows)
	for _, of := range ratios {
		b.printAbsent(r, of)
	}
}

func (b *bench) printAbsent(r *race, of ratio) {
	absent := slices.DeleteFunc(slices.Concat(of.peers, []string{of.throng}), func(name string) bool {
		return slices.Contains(r.contenders, name)
	})
	if len(absent) > 0 {
		b.printf("\nAbsent from %q: %s.\n", of.title, strings.Join(absent, ", "))
	}
}

// printTable prints Markdown that also lines up in a terminal. The first row
// is the header.
func (b *bench) printTable(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	rule := []string{strings.Repeat("-", widths[0])}
	for _, width := range widths[1:] {
		rule = append(rule, strings.Repeat("-", width-1)+":")
	}
	b.printf("\n")
	for _, row := range slices.Insert(rows, 1, rule) {
		b.printf("| %-*s |", widths[0], row[0])
		for i := 1; i < len(row); i++ {
			b.printf(" %*s |", widths[i], row[i])
		}
		b.printf("\n")
	}
}

func (b *bench) printf(format string, args ...any) { _, _ = fmt.Fprintf(b.out, format, args...) }

// figure shows at least three significant digits, without an exponent.
func figure(x float64) string {
	if math.IsNaN(x) {
		return "absent"
	}
	decimals := 0
	for limit := 100.0; x > 0 && x < limit; limit /= 10 {
		decimals++
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}
