package cli

import (
	"cmp"
	"math"
	"strconv"

	"google.golang.org/protobuf/proto"

	"github.com/throngdb/throng/cmd/internal/chart"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// A heat map is drawn from up to mapCells, and only the fullest are listed below it.
const mapCells, listedCells = 10_000, 10

// wholeGrid asks again for a grid, with as many cells as a reply may have.
func wholeGrid(request *throngv1.BreakdownRequest, width string) *throngv1.BreakdownRequest {
	whole := proto.CloneOf(request)
	whole.Limit, whole.Width = mapCells, width
	return whole
}

// drawGrid maps all the cells of a reply, and lists up to limit of them.
func drawGrid(screen chart.Screen, reply *throngv1.BreakdownResponse, limit int) string {
	width, _ := strconv.ParseFloat(reply.GetWidth(), 64)
	users := map[chart.Square]uint64{}
	for _, g := range reply.GetGroups() {
		users[chart.Square{North: int(math.Round(g.GetLatitude() / width)), East: int(math.Round(g.GetLongitude() / width))}] = g.GetCount()
	}
	listed := min(len(reply.GetGroups()), cmp.Or(limit, listedCells))
	for _, g := range reply.GetGroups()[listed:] {
		reply.Other += g.GetCount()
	}
	reply.Groups = reply.GetGroups()[:listed]
	return screen.HeatMap(users) + "\n" + screen.Draw(breakdownTable(reply))
}
