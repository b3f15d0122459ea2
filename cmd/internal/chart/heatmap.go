package chart

import (
	"math"
	"strings"
)

const mapRows = 45

// Square is a place in a grid.
type Square struct{ North, East int }

// HeatMap draws a grid on a terminal, with north up. It joins neighbouring
// squares until the map fits.
func (s Screen) HeatMap(users map[Square]uint64) string {
	if s.Width < 2 || len(users) < 2 {
		return ""
	}
	south, north, west, east := math.MaxInt, math.MinInt, math.MaxInt, math.MinInt
	for at := range users {
		south, north, west, east = min(south, at.North), max(north, at.North), min(west, at.East), max(east, at.East)
	}
	side := 1 + max((east-west)/(s.Width/2), (north-south)/mapRows)
	joined, most := map[Square]uint64{}, uint64(1)
	for at, n := range users {
		at = Square{(at.North - south) / side, (at.East - west) / side}
		joined[at] += n
		most = max(most, joined[at])
	}
	var out strings.Builder
	for y := (north - south) / side; y >= 0; y-- {
		var line strings.Builder
		for x := range (east-west)/side + 1 { // the root keeps towns visible beside a city
			line.WriteString(patch(math.Sqrt(float64(joined[Square{y, x}]) / float64(most))))
		}
		out.WriteString(s.Paint(Cyan, strings.TrimRight(line.String(), " ")) + "\n")
	}
	return out.String()
}

// patch returns two cells, which are about square, as dark as a part is large.
func patch(part float64) string {
	patches := []string{"  ", "··", "░░", "▒▒", "▓▓", "██"}
	return patches[level(part, len(patches))]
}
